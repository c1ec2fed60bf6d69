#!/usr/bin/env bash
# Usage: start-yarn.sh
#
# Starts Apache's ResourceManager and NodeManager on this host, and returns when they serve. It is harmless to repeat.
set -euo pipefail
# shellcheck source=scripts/libexec/sengi-yarn.sh
source "$(dirname "$(readlink -f "$0")")/../libexec/sengi-yarn.sh"

(($# == 0)) || usage 2
read_environment
prepare_java
web_key=yarn.resourcemanager.webapp.address
web=$(yarn_setting $web_key)
web=${web/#0.0.0.0/127.0.0.1}

# Fails only if nothing listens.
cluster_metrics() (
  exec 3<>"/dev/tcp/${web%:*}/${web##*:}" || exit
  printf 'GET /ws/v1/cluster/metrics HTTP/1.0\r\nAccept: application/json\r\n\r\n' >&3
  timeout 5 cat <&3 || true
) 2>/dev/null

if ! is_running resourcemanager && cluster_metrics >/dev/null; then
  fail "$web is in use by another program. Set $web_key in $HADOOP_CONF_DIR/yarn-site.xml to a free port."
fi

started=()
undo() { for daemon in "${started[@]}"; do HADOOP_STOP_TIMEOUT=1 stop_daemon "$daemon"; done; }
trap undo EXIT
for daemon in resourcemanager nodemanager; do
  if is_running $daemon; then continue; fi
  echo "Starting $daemon"
  started+=("$daemon")
  start_daemon $daemon
done

deadline=$((SECONDS + 180))
until [[ $(cluster_metrics) =~ \"activeNodes\":[1-9] ]]; do
  for daemon in resourcemanager nodemanager; do
    is_running $daemon || fail "$(why_it_ended $daemon)"
  done
  ((SECONDS < deadline)) || fail "YARN has no working node after three minutes. See $(log_file nodemanager)."
  sleep 0.2
done
trap - EXIT

if stays_on_loopback; then who="Every user of this host"; else who="Whoever can reach this host"; fi
echo "YARN is running: http://$web/"
echo "It checks no identity. $who can run programs through it as $(id -un), until stop-yarn.sh."
