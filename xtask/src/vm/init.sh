#!/bin/sh
# The guest's init: runs /job, sends its output and exit status to the host, and powers off.
export PATH=/usr/bin:/bin

mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
mkdir /dev/pts
mount -t devpts devpts /dev/pts
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
chmod 1777 /tmp
hostname guest

# The two layouts that systemd makes.
if grep -q lab.cgroups=hybrid /proc/cmdline; then
    mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
    for controller in cpu memory pids; do
        mkdir "/sys/fs/cgroup/$controller"
        mount -t cgroup -o "$controller" cgroup "/sys/fs/cgroup/$controller"
    done
    mkdir /sys/fs/cgroup/unified
    mount -t cgroup2 cgroup2 /sys/fs/cgroup/unified
else
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    echo "+cpu +memory +pids" > /sys/fs/cgroup/cgroup.subtree_control
fi

# A driver for a CPU feature that the guest lacks may fail, and nothing needs it.
for module in /modules/*.ko; do
    insmod "$module"
done

# Ports get their names a moment after their driver loads.
port() {
    for _ in $(seq 100); do
        for name in /sys/class/virtio-ports/*/name; do
            if [ "$(cat "$name")" = "$1" ]; then
                echo "/dev/$(basename "$(dirname "$name")")"
                return
            fi
        done
        sleep 0.1
    done
}

# Through a pipe, as a port can be open only once.
{
    /job < /dev/null 2>&1
    echo $? > /status
} | cat > "$(port output)"
cat /status > "$(port status)"
poweroff -f
