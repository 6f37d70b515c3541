#!/usr/bin/env bash
# Runs every test under AddressSanitizer, UBSan and libstdc++'s assertions. Arguments go to ctest.
source "$(dirname "$0")/common.sh"

scripts/setup.sh
cmake --preset sanitize --log-level=WARNING
cmake --build --preset sanitize --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
ctest --preset sanitize --no-tests=error --parallel "$(nproc)" "$@"
