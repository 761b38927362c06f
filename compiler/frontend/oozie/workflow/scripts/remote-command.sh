#!/bin/sh
# remote-command.sh NAME LINE [VALUE...]: runs an `ssh` action's command line, on the remote host.
#
# A server lets a command outlive its connection. So this ends the command when the connection goes,
# and holds a lock on NAME meanwhile, for which the next copy waits.

name=$1
line=$2
shift 2

server=$PPID
lock=$HOME/.pwc-ssh-$(printf %s "$name" | cksum | tr ' ' -).lock

# Once the server's process has gone, this one has another parent.
is_connected() {
  read -r _ _ _ parent _ <"/proc/$$/stat" && [ "$parent" = "$server" ]
}

# Its last holder may have removed the file since it was opened here.
take_lock() {
  exec 9>>"$lock"
  # shellcheck disable=SC3013
  flock -n 9 && [ "$lock" -ef /proc/self/fd/9 ]
}

end_command() {
  kill -s TERM -- "-$command" 2>/dev/null

  tenths=0
  while [ "$tenths" -lt 100 ] && kill -s 0 -- "-$command" 2>/dev/null; do
    sleep 0.1
    tenths=$((tenths + 1))
  done
  kill -s KILL -- "-$command" 2>/dev/null

  # A process that has left the group still holds the lock, and is then waited for.
  exec 9>&-
  flock -n "$lock" rm -f "$lock"
  exit 143
}

relay_output() {
  cat <&5
  cat <&6 >&2
}

for program in flock setsid; do
  if ! command -v "$program" >/dev/null; then
    echo "the ssh action needs \`$program\` on this host" >&2
    exit 127
  fi
done

if ! take_lock; then
  echo "waiting for an earlier copy of the command, which holds $lock" >&2
  until take_lock; do
    is_connected || exit 143
    sleep 0.2
  done
fi

# With files for its output, what the command leaves in the background holds no connection open.
folder=$(mktemp -d) || exit
# shellcheck disable=SC2094
exec 3>"$folder/output" 4>"$folder/errors" 5<"$folder/output" 6<"$folder/errors"
rm -r "$folder"

setsid "${SHELL:-sh}" -c "$line" "${SHELL:-sh}" "$@" </dev/null >&3 2>&4 3>&- 4>&- 5<&- 6<&- &
command=$!
trap end_command HUP INT PIPE TERM

looks=0
while kill -s 0 "$command" 2>/dev/null; do
  is_connected || end_command
  relay_output

  looks=$((looks + 1))
  if [ "$looks" -lt 20 ]; then sleep 0.1; else sleep 1; fi
done

wait "$command"
status=$?

rm -f "$lock"
relay_output
exit "$status"
