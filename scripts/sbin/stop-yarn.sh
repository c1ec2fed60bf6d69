#!/usr/bin/env bash
# Usage: stop-yarn.sh
#
# Stops the NodeManager and the ResourceManager of this host, and returns when they have exited.
set -euo pipefail
# shellcheck source=scripts/libexec/sengi-yarn.sh
source "$(dirname "$(readlink -f "$0")")/../libexec/sengi-yarn.sh"

(($# == 0)) || usage 2
read_environment
for daemon in nodemanager resourcemanager; do
  if is_running $daemon; then
    echo "Stopping $daemon"
    stop_daemon $daemon
  else
    echo "No $daemon is running"
  fi
done
