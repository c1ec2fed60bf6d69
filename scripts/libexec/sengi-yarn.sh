# shellcheck shell=bash
# Starts and stops Apache's ResourceManager and NodeManager. Sourced by yarn and the YARN scripts.

# shellcheck source=scripts/libexec/sengi-java.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/sengi-java.sh"

declare -A daemon_class=([resourcemanager]=ResourceManager [nodemanager]=NodeManager)

yarn_setting() { "$home/bin/hdfs" getconf -conf "$java_conf/yarn-site.xml" -confKey "$1"; }

# YARN leaves loopback only when yarn-site.xml gives this host's NodeManager a name that others can reach.
stays_on_loopback() { [[ $(yarn_setting yarn.nodemanager.hostname) =~ ^(127\.|localhost$|0\.0\.0\.0$) ]]; }

# exec_daemon NAME [ARGUMENT...]: becomes the daemon.
exec_daemon() {
  local file options=YARN_${1^^}_OPTS preload=
  [[ -n ${class_path:-} ]] || prepare_java
  if stays_on_loopback; then
    preload=$home/lib/libsengi-loopback.so
    [[ -f $preload && $preload != *[\ :,]* ]] ||
      fail "YARN is kept on loopback by $preload, which must exist and have no space, colon or comma in its path."
    export LD_PRELOAD=$preload${LD_PRELOAD:+:$LD_PRELOAD}
  fi
  file=$(pid_file "$1")
  mkdir -p "${file%/*}"
  exec 9>>"$file"
  flock --timeout 1 9 || fail "$1 is running as process $(<"$file"). Stop it first."
  echo $BASHPID >"$file"
  exec_java "${!options:-}" "-Dproc_$1" "-Dsengi.yarn.preload=$preload" \
    "org.apache.hadoop.yarn.server.$1.${daemon_class[$1]}" "${@:2}"
}

# Returns once the daemon runs, which is before it serves.
start_daemon() {
  local log
  if is_running "$1"; then return; fi
  log=$(log_file "$1")
  mkdir -p "${log%/*}"
  if [[ -f $log ]]; then mv -f "$log" "$log.1"; fi
  setsid "$home/bin/yarn" "$@" </dev/null >"$log" 2>&1 &
  until is_running "$1"; do
    kill -0 $! 2>/dev/null || is_running "$1" || fail "$(why_it_ended "$1")"
    sleep 0.05
  done
}

why_it_ended() {
  local log
  log=$(log_file "$1")
  echo "The ${daemon_class[$1]} did not start. Its log is $log."
  grep -m 1 -o 'Problem binding to [^;]*\|Port in use: .*' "$log" || grep -m 1 'Exception' "$log" || tail -1 "$log"
}

# Returns once the daemon has exited.
stop_daemon() {
  local file
  is_running "$1" || return 0
  file=$(pid_file "$1")
  kill "$(<"$file")"
  # A NodeManager that is still looking for its ResourceManager ignores SIGTERM.
  if ! flock --timeout "${HADOOP_STOP_TIMEOUT:-15}" "$file" true; then
    kill -KILL "$(<"$file")"
    flock "$file" true
  fi
  rm -f "$file"
}
