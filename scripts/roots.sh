# Shared by the scripts that work in clean Debian roots. They need to be run as root.
# shellcheck shell=bash

# make_root RELEASE FOLDER. The root fetches packages as this machine does.
make_root() {
  local settings
  install_packages debootstrap
  debootstrap --variant=minbase --include=ca-certificates "$1" "$2" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
  for settings in /etc/{hosts,pip.conf,apt/apt.conf.d,ssl/certs} /usr/local/share/ca-certificates; do
    [[ ! -e $settings ]] || cp -a --parents "$settings" "$2"
  done
}

# in_root FOLDER COMMAND... It also sees the folders listed in $shared_folders. The mounts, and the
# processes that it starts, end with it.
in_root() {
  # shellcheck disable=SC2016
  shared_folders=${shared_folders:-} unshare --mount --pid --fork bash -ec '
    mount -t proc proc "$0/proc" && mount --rbind /sys "$0/sys" && mount --rbind /dev "$0/dev"
    IFS=:
    for folder in $shared_folders; do mkdir -p "$0$folder" && mount --bind "$folder" "$0$folder"; done
    chroot "$0" env HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"' "$@"
}
