#!/usr/bin/env bash
# Installs what the build needs, builds Sengi, and installs it in a folder that you can write to.
#
#   scripts/install.sh FOLDER
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

[[ $# == 1 && $1 != -* ]] || { sed -n '2,4s/^# \?//p' "$0" >&2 && exit 2; }
prefix=$(realpath -m "$1")
build_targets all
cmake --install "$build" --prefix "$prefix" --strip >/dev/null
cat <<TEXT
Sengi is installed. To use it:

  export HADOOP_HOME=${prefix@Q}
  export PATH=\$HADOOP_HOME/bin:\$HADOOP_HOME/sbin:\$PATH
  start-dfs.sh
TEXT
