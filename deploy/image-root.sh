#!/bin/sh
# Lays out the container image's files, from those of the Debian system that built the binary.
# Usage: image-root.sh BINARY FOLDER
set -eu
binary=$1 root=$2
umask 022

install -D --strip "$binary" "$root/usr/bin/fetch-guard"
ldd "$binary" | grep -o '/[^ ]*' | while read -r library; do
    install -D "$library" "$root$library"
done

# Mozilla's roots alone: the system's bundle may hold private authorities of the build machine.
mkdir -p "$root/etc/ssl/certs"
awk 1 /usr/share/ca-certificates/mozilla/*.crt > "$root/etc/ssl/certs/ca-certificates.crt"

printf '%s\n' root:x:0:0::/:/nonexistent nobody:x:65534:65534::/:/nonexistent > "$root/etc/passwd"
printf '%s\n' root:x:0: nogroup:x:65534: > "$root/etc/group"

for package in libc6 libgcc-s1 ca-certificates; do
    install -D -m 644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/$package/copyright"
done
install -D -m 644 -t "$root/usr/share/doc/fetch-guard" "$(dirname "$0")"/../LICENSE-*
