#!/bin/sh
# Installs Debian into a disk image. Needs root.
# Usage: disk.sh IMAGE SUITE SOURCE_LINE PACKAGES MODULES_FOLDER
set -eu
image=$1 suite=$2 source=$3 packages=$4 modules=$5

root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

mmdebstrap --quiet --mode=root --variant=apt --include="$packages" \
    --aptopt="$(apt-config dump Acquire)" \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/locale/*' \
    "$suite" "$root" "$source"
cp -r "$modules" "$root/usr/lib/"

# Nothing starts that a test did not ask for. Without udev, a getty would wait for its device.
rm -f "$root"/etc/systemd/system/*.wants/* "$root"/etc/apt/sources.list "$root"/etc/apt/apt.conf.d/99mmdebstrap
for unit in getty.target ldconfig.service systemd-firstboot.service; do
    ln -s /dev/null "$root/etc/systemd/system/$unit"
done
rm -f "$root"/usr/lib/systemd/system-generators/* "$root/etc/resolv.conf"
echo 0123456789abcdef0123456789abcdef > "$root/etc/machine-id"

mke2fs -q -t ext4 -O ^has_journal -d "$root" "$image" 6G
