#!/usr/bin/env bash
# setup.sh [--ospray] [PACKAGE...]: installs what the benchmarks need beyond the build. They call it themselves.
source "$(dirname "$0")/../common.sh"

if [[ ${1:-} == --ospray ]]; then
    shift
    install_from_conda ospray ospray=3 || true
fi
install_packages python3-numpy python3-openimageio python3-yaml time "$@"
