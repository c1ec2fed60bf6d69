#!/usr/bin/env bash
# Installs what is missing, builds Sengi, and runs the Pig tutorials of examples/tutorials on a throwaway cluster.
#
#   scripts/demo.sh [--no-build] [join|schema|null-filter|cars...]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

must_build=true tutorials=()
for argument; do
  case $argument in
    --no-build) must_build=false ;;
    join | schema | null-filter | cars) tutorials+=("$argument") ;;
    *) sed -n '2,4s/^# \?//p' "$0" >&2 && exit 2 ;;
  esac
done
((${#tutorials[@]})) || tutorials=(join schema null-filter cars)

if $must_build; then
  step "Building Sengi. The first build takes some minutes."
  build_targets all
fi

# A port below the ephemeral range that is in no socket table of this host.
free_port() {
  local port
  while port=$((20000 + RANDOM % 10000)) && grep -qs "$(printf ':%04X ' $port)" /proc/net/tcp{,6}; do :; done
  echo $port
}

show() {
  if [[ -t 1 ]]; then printf '\n\e[1m$ %s\e[0m\n' "$1"; else printf '\n$ %s\n' "$1"; fi
  eval "$1" </dev/null 2>&1
}

# None of the user's settings may lead the demo to a real cluster or its files.
unset "${!HADOOP_@}" "${!PIG_@}"
scratch=$(mktemp -d)
export HADOOP_HOME=$build HADOOP_CONF_DIR=$scratch/conf XDG_DATA_HOME=$scratch/data PATH=$build/bin:$build/sbin:$PATH
trap 'stop-dfs.sh >/dev/null; rm -rf "$scratch"' EXIT

mkdir "$HADOOP_CONF_DIR"
cat >"$HADOOP_CONF_DIR/core-site.xml" <<XML
<configuration>
  <property name="fs.defaultFS" value="hdfs://localhost:$(free_port)"/>
  <property name="dfs.namenode.http-address" value="127.0.0.1:0"/>
  <property name="dfs.datanode.address" value="127.0.0.1:0"/>
  <property name="dfs.datanode.ipc.address" value="127.0.0.1:0"/>
  <property name="dfs.datanode.http.address" value="127.0.0.1:0"/>
</configuration>
XML
cp -r "$root/examples/tutorials" "$scratch/work"
cd "$scratch/work"

step "A throwaway cluster" 2>&1
show start-dfs.sh
for tutorial in "${tutorials[@]}"; do
  step "The $tutorial tutorial" 2>&1
  mapfile -t commands <"$tutorial.steps"
  for command in "${commands[@]}"; do show "$command"; done
done
step "The end" 2>&1
show stop-dfs.sh

cat <<TEXT

For a cluster that keeps its files:

  export PATH=$build/bin:$build/sbin:\$PATH
  start-dfs.sh
TEXT
