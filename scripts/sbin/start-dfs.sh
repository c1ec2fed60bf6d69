#!/bin/sh
# Starts the cluster and returns when it serves. It needs no configuration and is harmless to repeat. See --help.
hdfs=$(dirname "$(readlink -f "$0")")/../bin/hdfs
if [ "$1" = --config ] && [ $# -ge 2 ]; then
  config=$2
  shift 2
  exec "$hdfs" --config "$config" cluster start "$@"
fi
exec "$hdfs" cluster start "$@"
