#!/usr/bin/env bash
# Boots a Debian 12 guest under qemu, and runs check.sh there on the units of the jobs in project/.
# It takes some ten minutes, and needs root, the network, and the packages qemu-system-x86,
# debootstrap and cpio. So it is not among the ordinary tests.
#
#     boot.sh [BIN [WORK]]     BIN holds pwc and pwc-run; WORK keeps the guest for the next time
set -euo pipefail

here=$(realpath "$(dirname "$0")")
bin=$(realpath "${1:-$here/../../../../../build/bin}")
work=$(realpath -m "${2:-$bin/../guest}")
root=$work/root

make_base_system() {
  local kernel
  kernel=$(apt-cache depends linux-image-cloud-amd64 | sed -n 's/.*Depends: //p')

  debootstrap --variant=minbase --include=systemd,tzdata,dbus,libpam-systemd bookworm "$root"
  ln -s /lib/systemd/systemd "$root/init"

  # Debian's own timers would all fire when check.sh moves the clock.
  rm -r "$root/etc/systemd/system/timers.target.wants"

  (cd "$work" && apt-get download "$kernel")
  dpkg-deb --fsys-tarfile "$work"/linux-image-*.deb |
    tar -xO --wildcards './boot/vmlinuz-*' >"$work/vmlinuz"
}

mkdir -p "$work"
[ -s "$work/vmlinuz" ] || make_base_system

"$bin/pwc" build "$here/project" --name guest --target systemd -o "$root/srv/units"
install -s "$bin/pwc-run" "$root/usr/local/bin/"
install "$here/check.sh" "$root/srv/"

cat >"$root/etc/systemd/system/check.service" <<'UNIT'
[Unit]
Wants=multi-user.target
After=multi-user.target

[Service]
ExecStart=/srv/check.sh
ExecStopPost=systemctl poweroff -ff
StandardOutput=file:/dev/ttyS1
UNIT

(cd "$root" && find . -path ./var/cache/apt -prune -o -print | cpio -o -H newc --quiet) \
  >"$work/initrd"

timeout 1500 qemu-system-x86_64 -accel tcg -m 1024 -nic none -display none -monitor none \
  -serial "file:$work/console.log" -serial "file:$work/check.log" -no-reboot \
  -rtc base=2027-01-11T12:00:00 -kernel "$work/vmlinuz" -initrd "$work/initrd" \
  -append 'console=ttyS0 quiet panic=-1 systemd.unit=check.service systemd.getty_auto=no'

cat "$work/check.log"
grep -q '^all checks passed' "$work/check.log"
