#!/bin/sh
# submit-workflow.sh PROPERTIES OOZIE...
# Submits a workflow to the Oozie server at $OOZIE_URL, and waits for its end.

properties=$1
shift

answer=$("$@" job -config "$properties" -run) || exit
echo "$answer"
id=$(echo "$answer" | sed -n 's/^job: //p')
[ -n "$id" ] || { echo "the client named no job" >&2; exit 1; }
trap '"$@" job -kill "$id"; exit 143' INT TERM

pause=0
unanswered=0
while [ "$unanswered" -lt 10 ]; do
  case $("$@" job -info "$id" | sed -n 's/^Status *: *//p') in
    SUCCEEDED) exit 0 ;;
    FAILED | KILLED) echo "the workflow $id did not succeed" >&2; exit 1 ;;
    "") unanswered=$((unanswered + 1)) ;;
    *) unanswered=0 ;;
  esac

  [ "$pause" -lt 30 ] && pause=$((pause + 1))
  sleep "$pause" &
  wait "$!"
done

echo "the state of the workflow $id cannot be found out; it may still be running" >&2
exit 1
