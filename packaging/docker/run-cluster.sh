#!/usr/bin/env bash
# Runs both daemons in the foreground, until either ends or the container is stopped.
set -u

trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT
trap 'exit 0' INT TERM
hdfs namenode &
hdfs datanode &
wait -n
