# shellcheck shell=bash disable=SC2034  # The scripts that source this file use its variables.
# Installs what the build, the linters and the tests need, and builds. Sourced by the scripts beside it.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build

build_packages=(
  ccache clang-19 cmake mold ninja-build pkg-config protobuf-compiler
  libabsl-dev libboost1.81-dev libbz2-dev libcli11-dev libedit-dev libfast-float-dev libfmt-dev
  libgmp-dev libhwy-dev libicu-dev libisal-dev liblz4-dev libpcre2-dev libprotobuf-dev libpugixml-dev librocksdb-dev
  libsnappy-dev libspdlog-dev libssl-dev libzstd-dev zlib1g-dev
  libboost-json1.81-dev libboost-url1.81-dev libfuse3-dev
  libbenchmark-dev libclang-rt-19-dev libgtest-dev librapidcheck-dev
)
packaging_packages=(dpkg-dev file)
lint_packages=(clang-format-19 clang-tidy-19 git shellcheck)
test_packages=("${packaging_packages[@]}" curl e2fsprogs iproute2 mount openssl procps strace time)
test_packages+=(fuse3 git python3-lib2to3 rsync sqlite3 vim-tiny)
command -v javac >/dev/null || test_packages+=(default-jdk-headless)
command -v mvn >/dev/null || test_packages+=(maven)

step() { printf '\n==> %s\n' "$*" >&2; }

install_packages() {
  local package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so these packages or their equivalents must be installed already: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  step "Installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "Install them as root with apt-get, then run this again." >&2 && return 1; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# build_targets TARGET...
build_targets() {
  install_packages "${build_packages[@]}"
  [[ -f $build/build.ninja ]] || cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING >&2
  ninja -C "$build" -j "$(nproc)" "$@" >&2
}

# use_python REQUIREMENTS...: puts first on the path a virtual environment with exactly these pinned packages.
use_python() {
  local file venv options=()
  venv=${XDG_CACHE_HOME:-$HOME/.cache}/sengi/python-$(cat "$@" | sha256sum | cut -c1-12)
  if [[ ! -f $venv/complete ]]; then
    install_packages python3-venv
    step "Installing Python packages into $venv"
    for file; do options+=(-r "$file"); done
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install -q --disable-pip-version-check "${options[@]}" >&2
    touch "$venv/complete"
  fi
  PATH=$venv/bin:$PATH
}
