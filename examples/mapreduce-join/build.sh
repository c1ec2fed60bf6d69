#!/usr/bin/env bash
# Builds MapReduceJoin.jar in the current folder. It needs a JDK, and `hadoop` on the path.
set -euo pipefail

classes=$(mktemp -d)
trap 'rm -rf "$classes"' EXIT
class_path=$(hadoop classpath)
javac --release 8 -Xlint:-options -proc:none -cp "$class_path" -d "$classes" "$(dirname "$0")"/*.java
jar --create --file MapReduceJoin.jar --main-class JoinDriver -C "$classes" .
