#!/usr/bin/env bash
# Installs what is missing, builds, and runs the C++ tests and the Python tests.
#
#   scripts/test.sh [--lint] [--interop] [PYTEST_ARGUMENT...]
#
# --lint runs scripts/lint.sh too. --interop adds the slow tests with other projects' programs.
# With further arguments, such as a test file or -k NAME, only those Python tests run.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

lint=false requirements=("$root/scripts/requirements.txt") options=() selection=()
for argument; do
  case $argument in
    --lint) lint=true ;;
    --interop)
      options+=(--interop)
      requirements+=("$root/tests/interop/requirements.txt")
      command -v go >/dev/null || test_packages+=(golang-go)
      test_packages+=(chromium chromium-driver fonts-dejavu-core)
      ;;
    -h | --help) sed -n '2,7s/^# \?//p' "$0" && exit ;;
    *) selection+=("$argument") ;;
  esac
done

install_packages "${build_packages[@]}" "${test_packages[@]}"
step "Building"
build_targets all tests benchmarks

if ((${#selection[@]} == 0)); then
  cd "$root"
  step "C++ tests"
  ctest --test-dir "$build" --output-on-failure --no-tests=error -j "$(nproc)"
fi
if $lint; then
  step "Lint"
  "$root/scripts/lint.sh"
fi
step "Python tests"
use_python "${requirements[@]}"
exec pytest "${options[@]}" "${selection[@]}"
