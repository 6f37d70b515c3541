#!/usr/bin/env bash
# Installs what is missing, builds, and renders scenes/demo.yaml into out/. Arguments go to `hoarfrost render`.
source "$(dirname "$0")/common.sh"

scripts/setup.sh
build --target hoarfrost
build/hoarfrost render scenes/demo.yaml "$@"
echo "Open $PWD/out/demo.gif. Its frames are in out/demo/."
