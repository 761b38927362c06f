#!/bin/sh

# await_job NOUN ANSWER ID_LABEL STATE_OPTION STATE_LABEL COMMAND...
# Waits for the job that a client's answer names, and exits as it ends. A signal kills the job.
await_job() {
  noun=$1 answer=$2 id_label=$3 state_option=$4 state_label=$5
  shift 5

  echo "$answer"
  id=$(echo "$answer" | sed -n "s/^$id_label //p")
  [ -n "$id" ] || { echo "the client named no job" >&2; exit 1; }
  trap '"$@" -kill "$id"; exit 143' INT TERM

  pause=0
  unanswered=0
  while [ "$unanswered" -lt 10 ]; do
    case $("$@" "$state_option" "$id" | sed -n "s/^$state_label *: *//p") in
      SUCCEEDED) exit 0 ;;
      FAILED | KILLED) echo "the $noun $id did not succeed" >&2; exit 1 ;;
      "") unanswered=$((unanswered + 1)) ;;
      *) unanswered=0 ;;
    esac

    [ "$pause" -lt 30 ] && pause=$((pause + 1))
    sleep "$pause" &
    wait "$!"
  done

  echo "the state of the $noun $id cannot be found out; it may still be running" >&2
  exit 1
}
