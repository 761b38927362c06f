#!/bin/sh
# submit-workflow.sh PROPERTIES OOZIE...
# Submits a workflow to the Oozie server at $OOZIE_URL, and waits for its end.

# shellcheck source=/dev/null
. ./pwc-await-job.sh

properties=$1
shift

answer=$("$@" job -config "$properties" -run) || exit
await_job workflow "$answer" 'job:' -info 'Status' "$@" job
