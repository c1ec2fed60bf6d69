#!/usr/bin/env bash
# Installs what the build needs, builds Sengi, and makes a .deb and a tarball in build/packages.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

install_packages "${build_packages[@]}" "${packaging_packages[@]}"
umask 022 # The packages' folders take their modes from it.
build_targets package
