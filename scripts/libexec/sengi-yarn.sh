# shellcheck shell=bash
# Starts and stops the daemons of YARN and MapReduce. Sourced by yarn, mapred and the YARN scripts.

# shellcheck source=scripts/libexec/sengi-java.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/sengi-java.sh"

declare -A daemon_class=(
  [resourcemanager]=org.apache.hadoop.yarn.server.resourcemanager.ResourceManager
  [nodemanager]=org.apache.hadoop.yarn.server.nodemanager.NodeManager
  [historyserver]=org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer
)

yarn_setting() { "$home/bin/hdfs" getconf -conf "$java_conf/yarn-site.xml" -confKey "$1"; }

# YARN leaves loopback only when yarn-site.xml gives this host's NodeManager a name that others can reach.
stays_on_loopback() { [[ $(yarn_setting yarn.nodemanager.hostname) =~ ^(127\.|localhost$|0\.0\.0\.0$) ]]; }

# exec_daemon NAME [ARGUMENT...]: becomes the daemon.
exec_daemon() {
  local file options=YARN_${1^^}_OPTS preload=
  if [[ $1 == historyserver ]]; then options=MAPRED_HISTORYSERVER_OPTS; fi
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
  prepare_java # The defaults depend on which daemons run, and this one now does.
  exec_java "${!options:-}" "-Dproc_$1" "-Dsengi.yarn.preload=$preload" "${daemon_class[$1]}" "${@:2}"
}

# Returns once the daemon runs, which is before it serves.
start_daemon() {
  local log
  if is_running "$1"; then return; fi
  log=$(log_file "$1")
  mkdir -p "${log%/*}"
  if [[ -f $log ]]; then mv -f "$log" "$log.1"; fi
  setsid "$home/libexec/sengi-java-tools" daemon "$@" </dev/null >"$log" 2>&1 &
  until is_running "$1"; do
    kill -0 $! 2>/dev/null || is_running "$1" || fail "$(why_it_ended "$1")"
    sleep 0.05
  done
}

why_it_ended() {
  local log
  log=$(log_file "$1")
  echo "The ${daemon_class[$1]##*.} did not start. Its log is $log."
  grep -m 1 -o 'Problem binding to [^;]*\|Port in use: .*' "$log" || grep -m 1 'Exception' "$log" || tail -1 "$log"
}

# Returns once the daemon has exited.
stop_daemon() {
  local file
  is_running "$1" || return 0
  file=$(pid_file "$1")
  kill "$(<"$file")"
  # A NodeManager ends its containers at once, but then waits for timers, or for a ResourceManager that it never found.
  if ! flock --timeout "${HADOOP_STOP_TIMEOUT:-5}" "$file" true; then
    kill -KILL "$(<"$file")"
    flock "$file" true
  fi
  rm -f "$file"
}

# Reads --config and --daemon. Sets action, and arguments to what follows them.
read_options() {
  action=
  while (($# >= 2)); do
    case $1 in
      --config) HADOOP_CONF_DIR=$2 ;;
      --daemon) action=$2 ;;
      *) break ;;
    esac
    shift 2
  done
  # shellcheck disable=SC2034  # For the caller.
  arguments=("$@")
}

# control_daemon NAME [ARGUMENT...]: does what --daemon asked for.
control_daemon() {
  case $action in
    "") exec_daemon "$@" ;;
    start)
      prepare_java
      start_daemon "$@"
      ;;
    stop) stop_daemon "$1" ;;
    status) is_running "$1" || exit 3 ;;
    *) fail "--daemon takes start, stop or status." ;;
  esac
}
