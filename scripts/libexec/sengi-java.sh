# shellcheck shell=bash
# Runs Apache's Java programs against Sengi. Sourced by sengi-java-tools, mapred, yarn and the YARN scripts.

home=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
data_dir=${XDG_DATA_HOME:-$HOME/.local/share}/sengi

fail() {
  echo "$*" >&2
  exit 1
}

# Prints the comment at the head of the running script.
usage() {
  sed -n '2,/^[^#]/s/^# \?//p' "$0" >&2
  exit "$1"
}

read_environment() {
  HADOOP_CONF_DIR=$(realpath -m "${HADOOP_CONF_DIR:-$home/etc/hadoop}")
  export HADOOP_CONF_DIR
  local file
  for file in "$HADOOP_CONF_DIR"/{hadoop,mapred,yarn}-env.sh; do
    [[ -f $file ]] || continue
    set +eu # These are the user's, written for a lenient shell.
    # shellcheck source=/dev/null
    source "$file"
    set -eu
  done
}

# The names that Sengi's own daemons use too.
daemon_file() { echo "$1/hadoop-${HADOOP_IDENT_STRING:-$(id -un)}-$2"; }
log_dir() { realpath -m "${HADOOP_LOG_DIR:-$data_dir/logs}"; }
log_file() { daemon_file "$(log_dir)" "$1.log"; }
pid_file() { daemon_file "${HADOOP_PID_DIR:-$data_dir/run}" "$1.pid"; }

# A daemon locks its pid file for life, so a stale file is never mistaken for it.
is_running() {
  local file
  file=$(pid_file "$1")
  [[ -f $file ]] && ! flock --nonblock --shared "$file" true
}

find_java() {
  local java version
  if [[ -n ${JAVA_HOME:-} ]]; then
    [[ -x $JAVA_HOME/bin/java ]] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java."
  else
    java=$(command -v java) || fail "This command runs Apache's Java programs, and Java is not installed." \
      "On Debian: sudo apt-get install default-jre-headless maven"
    JAVA_HOME=$(dirname "$(dirname "$(readlink -f "$java")")")
  fi
  export JAVA_HOME # YARN's containers run $JAVA_HOME/bin/java.
  version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$JAVA_HOME/release" 2>/dev/null || true)
  ((${version:-0} < 23)) || fail "Apache Hadoop 3.4 does not run on Java $version. Set JAVA_HOME to Java 17 or 21."
}

xml_text() { sed 's/&/\&amp;/g; s/</\&lt;/g; s/"/\&quot;/g' <<<"$1"; }

# site_file NAME [key=value...]: the given values, then Sengi's fixed defaults, then the user's file. The last wins.
site_file() {
  local pair file
  echo '<configuration xmlns:xi="http://www.w3.org/2001/XInclude">'
  for pair in "${@:2}"; do
    echo "  <property><name>${pair%%=*}</name><value>$(xml_text "${pair#*=}")</value></property>"
  done
  for file in "$home/share/sengi/java/$1-defaults.xml" "$HADOOP_CONF_DIR/$1-site.xml"; do
    if [[ -s $file ]]; then echo "  <xi:include href=\"$(xml_text "$file")\"/>"; fi
  done
  echo '</configuration>'
}

# Sets java_conf to a folder of site files that put Sengi's defaults beneath the user's settings.
# It is named by its content, so a running program's files never change.
write_java_conf() {
  local file_system temporary framework=local history core mapred yarn digest draft
  file_system=$("$home/bin/hdfs" getconf -confKey fs.defaultFS)
  temporary=$("$home/bin/hdfs" getconf -confKey hadoop.tmp.dir)
  if is_running resourcemanager; then framework=yarn; fi
  # Without a history server a client must not wait for one. Hadoop ignores a value that is literally empty.
  # shellcheck disable=SC2016
  if is_running historyserver; then history=127.0.0.1:10020; else history='${env.SENGI_UNSET:-}'; fi
  core=$(site_file core "fs.defaultFS=$file_system" "hadoop.tmp.dir=$temporary")
  mapred=$(site_file mapred "mapreduce.framework.name=$framework" "mapreduce.application.classpath=$jars" \
    "mapreduce.jobhistory.address=$history")
  yarn=$(site_file yarn "yarn.application.classpath=$jars" "yarn.nodemanager.log-dirs=$(log_dir)/userlogs")
  digest=$(sha256sum <<<"$core$mapred$yarn")
  java_conf=$data_dir/java-conf/${digest:0:12}
  [[ ! -d $java_conf ]] || return 0
  mkdir -p "${java_conf%/*}"
  draft=$(mktemp -d "$java_conf.XXXXXX")
  echo "$core" >"$draft/core-site.xml"
  echo "$mapred" >"$draft/mapred-site.xml"
  echo "$yarn" >"$draft/yarn-site.xml"
  mv -T "$draft" "$java_conf" 2>/dev/null || rm -r "$draft" # Another command wrote the same files first.
}

# Sets jars, java_conf and class_path.
prepare_java() {
  find_java
  jars=$("$home/libexec/sengi-jars" hadoop)
  write_java_conf
  class_path=$java_conf:$HADOOP_CONF_DIR:$home/share/sengi/java
  if [[ -n ${HADOOP_USER_CLASSPATH_FIRST:-} ]]; then
    class_path+=${HADOOP_CLASSPATH:+:$HADOOP_CLASSPATH}:$jars
  else
    class_path+=:$jars${HADOOP_CLASSPATH:+:$HADOOP_CLASSPATH}
  fi
}

# exec_java OPTIONS [JVM_FLAG...] CLASS [ARGUMENT...]: OPTIONS is the value of a variable such as HADOOP_CLIENT_OPTS.
exec_java() {
  local heap=${HADOOP_HEAPSIZE_MAX:-${HADOOP_HEAPSIZE:-}} options
  [[ -n ${class_path:-} ]] || prepare_java
  if [[ $heap == *[0-9] ]]; then heap+=m; fi
  read -r -d '' -a options <<<"${heap:+-Xmx$heap} ${HADOOP_OPTS:-} $1" || true
  CLASSPATH=$class_path exec "$JAVA_HOME/bin/java" -Djava.net.preferIPv4Stack=true -XX:+IgnoreUnrecognizedVMOptions \
    --add-opens=java.base/{java.lang,java.io,java.net,java.util,sun.nio.ch}=ALL-UNNAMED "${options[@]}" "${@:2}"
}

exec_client() { exec_java "${HADOOP_CLIENT_OPTS:-}" "$@"; }

exec_jar() {
  local jar=${1:-} name
  [[ -n $jar ]] || fail "RunJar jarFile [mainClass] args..."
  prepare_java
  # Tutorials name these two by their place in Apache's download, under whatever version they were written for.
  for name in hadoop-mapreduce-examples hadoop-streaming; do
    if [[ ! -e $jar && ${jar##*/} == "$name"*.jar ]]; then jar=$(echo "${jars%/*}/$name"-*.jar); fi
  done
  exec_client org.apache.hadoop.util.RunJar "$jar" "${@:2}"
}

print_class_path() {
  (($# == 0)) || exec_client org.apache.hadoop.util.Classpath "$@"
  prepare_java
  echo "$class_path"
}
