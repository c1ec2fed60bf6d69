#!/bin/sh
# Stops the cluster and returns when its daemons have ended. See --help.
hdfs=$(dirname "$(readlink -f "$0")")/../bin/hdfs
if [ "$1" = --config ] && [ $# -ge 2 ]; then
  config=$2
  shift 2
  exec "$hdfs" --config "$config" cluster stop "$@"
fi
exec "$hdfs" cluster stop "$@"
