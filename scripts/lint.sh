#!/usr/bin/env bash
# Checks the code with clang-format, clang-tidy, shellcheck, ruff and mypy. Every warning is an error.
#
#   scripts/lint.sh [--fix] [--no-tidy] [PATH...]
#
# --fix reformats first. --no-tidy leaves out the slow part. Without a path it checks the whole tree.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

fix=false tidy=true paths=()
for argument; do
  case $argument in
    --fix) fix=true ;;
    --no-tidy) tidy=false ;;
    -*) sed -n '2,6s/^# \?//p' "$0" >&2 && exit 2 ;;
    *) paths+=("$(realpath -e "$argument")") ;;
  esac
done
cd "$root"
install_packages "${lint_packages[@]}"
use_python scripts/requirements.txt

cpp=() sources=() shell=() python=() typed=()
listing=$(git -c core.quotePath=false ls-files --cached --others --exclude-standard -- "${paths[@]}")
while IFS= read -r file; do
  [[ -f $file ]] || continue
  case $file in
    tests/conformance/*/data/* | tests/conformance/*/cases/*) ;; # The inputs of cases, kept as recorded.
    *.h) cpp+=("$file") ;;
    *.cc) cpp+=("$file") sources+=("$file") ;;
    tests/support/*.py | tests/conftest.py) python+=("$file") typed+=("$file") ;;
    tests/*.py | examples/*.py) python+=("$file") ;;
    *.py) python+=("$file") typed+=("$file") ;;
    *.sh) shell+=("$file") ;;
    *) if [[ -x $file ]] && head -1 "$file" | grep -q '^#!.*sh$'; then shell+=("$file"); fi ;;
  esac
done <<<"$listing"

failed=()
check() { "$@" || failed+=("$1"); }

clang_tidy() {
  local generated
  build_targets --quiet build.ninja
  mapfile -t generated < <(ninja -C "$build" -t targets all | sed -n 's/^\([^/].*\.pb\.h\):.*/\1/p')
  ((${#generated[@]} == 0)) || build_targets --quiet "${generated[@]}" || return
  python scripts/tidy.py "$build" "$@"
}

if ((${#cpp[@]})); then
  if $fix; then clang-format-19 -i "${cpp[@]}"; fi
  check clang-format-19 --dry-run --Werror "${cpp[@]}"
fi
if ((${#shell[@]})); then check shellcheck --external-sources "${shell[@]}"; fi
if ((${#python[@]})); then
  if $fix; then ruff check -q --fix-only "${python[@]}" && ruff format -q "${python[@]}"; fi
  check ruff format -q --diff "${python[@]}"
  check ruff check -q "${python[@]}"
fi
if ((${#typed[@]})); then check mypy --no-error-summary "${typed[@]}"; fi
if $tidy && ((${#sources[@]})); then check clang_tidy "${sources[@]}"; fi

if ((${#failed[@]})); then
  echo "Lint failed: ${failed[*]}" >&2
  exit 1
fi
echo "Lint passed."
