#!/usr/bin/env bash
# Runs tests or fuzzers under clang's sanitizers, in a build folder of their own. Any report is a failure.
#
#   scripts/sanitize.sh address|thread [PYTEST_ARGUMENT...]
#   scripts/sanitize.sh fuzz [SECONDS [TARGET...]]
#
# `address` includes the checks for undefined behaviour. The C++ tests always run; the arguments choose Python tests.
# `fuzz` runs each target in tests/fuzz for 600 seconds, unless told otherwise.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

mode=${1-}
case $mode in
  address) sanitizers=address,undefined ;;
  thread) sanitizers=thread ;;
  fuzz) sanitizers=address,undefined,fuzzer-no-link ;;
  *) sed -n '2,8s/^# \?//p' "$0" >&2 && exit 2 ;;
esac
shift
cd "$root"
build=$root/build-$mode
# Debian's RocksDB and protobuf are not instrumented, and partly lack the type information that `vptr` needs.
export CXXFLAGS="-fsanitize=$sanitizers -fno-sanitize=vptr -fno-sanitize-recover=all -fno-omit-frame-pointer -g1"

if [[ $mode == fuzz ]]; then
  seconds=${1-600} targets=("${@:2}")
  ((${#targets[@]})) || mapfile -t targets < <(ls tests/fuzz/corpus)
  build_targets "${targets[@]/%/_fuzzer}"
  for target in "${targets[@]}"; do
    step "Fuzzing $target"
    mkdir -p "$build/corpus/$target"
    "$build/tests/${target}_fuzzer" -max_total_time="$seconds" -timeout=10 -close_fd_mask=2 -verbosity=0 \
      -print_final_stats=1 -artifact_prefix="$build/$target-" "$build/corpus/$target" "tests/fuzz/corpus/$target"
  done
  exit
fi

install_packages "${test_packages[@]}"
build_targets all tests
# A daemon's report would otherwise go unseen in its log.
reports=$build/reports
rm -rf "$reports" && mkdir "$reports"
export {ASAN,UBSAN,TSAN}_OPTIONS="log_path=$reports/report" SENGI_HOME=$build
status=0
ctest --test-dir "$build" --output-on-failure --no-tests=error -j "$(nproc)" || status=1
use_python scripts/requirements.txt
pytest "$@" || status=1
if compgen -G "$reports/*" >/dev/null; then
  cat "$reports"/* >&2
  status=1
fi
exit "$status"
