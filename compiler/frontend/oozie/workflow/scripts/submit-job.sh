#!/bin/sh
# submit-job.sh CONFIGURATION RESOURCE_MANAGER MAPRED...
# Submits a MapReduce job, and waits for its end. RESOURCE_MANAGER is empty for the host's own.

# shellcheck source=/dev/null
. ./pwc-await-job.sh

configuration=$1
manager=$2
shift 2

answer=$("$@" job -submit "$configuration") || exit
await_job job "$answer" 'Created job' -status 'Job state' \
  "$@" job ${manager:+-D "yarn.resourcemanager.address=$manager"}
