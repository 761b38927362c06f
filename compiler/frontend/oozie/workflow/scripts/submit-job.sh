#!/bin/sh
# submit-job.sh CONFIGURATION MAPRED...
# Submits a MapReduce job with the jars of this folder, and waits for its end.

configuration=$1
shift

JOB_JARS=
for jar in "$PWD"/*.jar; do
  [ -f "$jar" ] && JOB_JARS="${JOB_JARS:+$JOB_JARS,}file://$jar"
done
export JOB_JARS

answer=$("$@" job -submit "$configuration") || exit
echo "$answer"
id=$(echo "$answer" | sed -n 's/^Created job //p')
[ -n "$id" ] || { echo "the client named no job" >&2; exit 1; }
trap '"$@" job -kill "$id"; exit 143' INT TERM

pause=0
unanswered=0
while [ "$unanswered" -lt 10 ]; do
  case $("$@" job -status "$id" | sed -n 's/^Job state: *//p') in
    SUCCEEDED) exit 0 ;;
    FAILED | KILLED) echo "the job $id did not succeed" >&2; exit 1 ;;
    "") unanswered=$((unanswered + 1)) ;;
    *) unanswered=0 ;;
  esac

  [ "$pause" -lt 30 ] && pause=$((pause + 1))
  sleep "$pause" &
  wait "$!"
done

echo "the state of the job $id cannot be found out; it may still be running" >&2
exit 1
