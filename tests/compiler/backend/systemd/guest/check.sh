#!/usr/bin/env bash
# Runs in the guest, whose clock starts at noon on 2027-01-11. So the runs of the 10th are due.
set -euo pipefail

daily=pwc-guest-daily-00h00
long=pwc-guest-daily-06h00
late=pwc-guest-daily-07h00
jobs=/var/lib/pwc/guest

# check WHAT COMMAND... waits for the command to succeed.
check() {
  local what=$1 deadline=$((SECONDS + 200))
  shift

  until "$@" >/dev/null 2>&1; do
    if [ "$SECONDS" -gt "$deadline" ]; then
      echo "FAILED: $what"
      journalctl --no-pager --lines 60
      exit 1
    fi
    sleep 1
  done
  echo "ok: $what"
}

has_state() {
  [ "$(systemctl show -P ActiveState "$1.service")" = "$2" ]
}

shows() {
  local text=$1
  shift
  [[ $("$@" || true) == *"$text"* ]]
}

as_batch() {
  (cd $jobs && runuser -u batch -- "$@")
}

# The README's own commands, for one of the two kinds of units.
deploying() {
  echo "set -e; cd /srv/units; export XDG_RUNTIME_DIR=/run/user/\$(id -u)"
  grep "^scope=$1 " /srv/units/README.md
  sed -n '/^units=/,/^systemctl .* enable/p' /srv/units/README.md
}

export PATH=$PATH:/usr/sbin
useradd --create-home batch
mkdir -p /etc/systemd/system/pwc-guest-.service.d /etc/pwc/guest
printf '[Service]\nUser=batch\n' >/etc/systemd/system/pwc-guest-.service.d/local.conf
echo 'PWC_OPTIONS=-j 2' >/etc/pwc/guest/environment
deploying --system | sh

check "the first wake catches up, in order" grep -qx 2027-01-10 $jobs/consumed
check "jobs run as the drop-in's user" test "$(stat -c %U $jobs/consumed)" = batch
check "text reaches the shell as it is" grep -qxF "%h \$HOME \${x} \\n \"日本語\"" $jobs/text
check "long jobs fill their service's slots" test -e $jobs/long_a -a -e $jobs/long_b
check "a consumer follows a producer of another schedule" grep -qx 2027-01-10 $jobs/followed
check "a failed job is tried again" test -e $jobs/retried

check "a failed job fails its service" has_state $late failed
check "systemctl status names it" shows sh_broken_2027-01-10 systemctl status $late.service
check "the journal has its output" shows 'out of order' journalctl -u $late.service
systemctl start $late.service 2>/dev/null || true
check "the service is still failed after the next wake" has_state $late failed
systemctl status --no-pager $late.service || true

test ! -e $jobs/fed
touch /run/feed-2027-01-10 $jobs/mended
as_batch pwc-run rerun sh_broken_2027-01-10
check "a run starts when its data arrives" test -e $jobs/fed
check "a rerun mends the service" has_state $late inactive

# After this wake, the next is a minute off. Only the calendar can fire before then.
systemctl start $daily.service
date --set '2027-01-11 23:59:55'
check "the next day's consumer follows its producer" grep -qx 2027-01-11 $jobs/consumed
check "the timer fired at midnight" \
  shows '2027-01-12 00:00:0' systemctl show -P LastTriggerUSec $daily.timer
check "the long jobs held nothing back" has_state $long activating

deploying --system | sh
check "an update leaves running jobs alone" has_state $long activating
systemctl stop pwc-guest.target $long.service
check "stopped jobs wait for the next start" shows 'is waiting' as_batch pwc-run why sh_long_a_2027-01-10

loginctl enable-linger batch
check "a user's manager starts" test -S "/run/user/$(id -u batch)/systemd/private"
deploying --user | runuser -u batch -- sh
check "the same units run as user units" grep -qx 2027-01-11 /home/batch/.config/pwc/guest/consumed

journalctl --no-pager -u $daily.service
echo "all checks passed"
