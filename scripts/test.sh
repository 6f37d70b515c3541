#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test. Arguments go to ctest.
source "$(dirname "$0")/common.sh"

scripts/setup.sh
build --target all
ctest --test-dir build --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"
