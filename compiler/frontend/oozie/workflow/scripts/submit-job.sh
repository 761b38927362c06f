#!/bin/sh
# submit-job.sh CONFIGURATION MAPRED...
# Submits a MapReduce job with the jars of this folder, and waits for its end.

# shellcheck source=/dev/null
. ./await-job.sh

configuration=$1
shift

JOB_JARS=
for jar in "$PWD"/*.jar; do
  [ -f "$jar" ] && JOB_JARS="${JOB_JARS:+$JOB_JARS,}file://$jar"
done
export JOB_JARS

answer=$("$@" job -submit "$configuration") || exit
await_job job "$answer" 'Created job' -status 'Job state' "$@"
