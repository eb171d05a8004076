#!/bin/sh
# Mounts Debian's disk, with this run's files at /lab, and hands over to systemd.
set -eu
export PATH=/bin

mount -t devtmpfs dev /dev
for module in /modules/*.ko; do
    insmod "$module"
done
until [ -b /dev/vdb ]; do
    sleep 0.1
done
mkdir /debian
mount -t ext4 /dev/vda /debian
mkdir /debian/lab
mount -t ext4 -o ro /dev/vdb /debian/lab

units=/debian/etc/systemd/system
mv /lab.service $units/
mkdir -p $units/multi-user.target.wants
ln -s ../lab.service $units/multi-user.target.wants/
for chore in modprobe@.service systemd-journal-catalog-update.service systemd-update-done.service \
    systemd-sysusers.service systemd-random-seed.service systemd-journal-flush.service \
    systemd-binfmt.service systemd-modules-load.service kmod-static-nodes.service \
    systemd-tmpfiles-setup-dev.service systemd-tmpfiles-setup-dev-early.service \
    systemd-remount-fs.service dev-hugepages.mount sys-kernel-debug.mount sys-kernel-tracing.mount; do
    ln -s /dev/null $units/$chore
done
mv /etc/hosts /etc/hostname /etc/resolv.conf /debian/etc/
exec switch_root /debian /usr/lib/systemd/systemd --unit=multi-user.target
