#!/usr/bin/env bash
# as_a_user.sh CHECKOUT SET_UP SCRIPT: runs the shell code SET_UP as root and then SCRIPT as the user `nobody`.
#
# Run it in new mount, network and process namespaces. There it gives the system's folders a throwaway layer, so that a
# package can be installed, and hides the checkout, so that nothing installed can lean on it.
set -euo pipefail
checkout=$1 set_up=$2 script=$3

[[ $$ == 1 ]] || { echo "This must be the first process of its own namespaces." >&2 && exit 1; }
ip link set lo up
mount -t tmpfs tmpfs /mnt
for folder in /etc /usr /var; do
  mkdir -p "/mnt/upper$folder" "/mnt/work$folder"
  mount -t overlay overlay -o "lowerdir=$folder,upperdir=/mnt/upper$folder,workdir=/mnt/work$folder" "$folder"
done
mount -t tmpfs -o mode=755 tmpfs /run
install -d -o nobody /mnt/home

bash -euc "$set_up" >&2
mount -t tmpfs tmpfs "$checkout"
cd /mnt/home
setpriv --reuid nobody --regid nogroup --clear-groups env -i HOME=/mnt/home PATH=/usr/bin:/bin bash -euc "$script"
