#!/usr/bin/env bash
# Fuzzes the scene reader, the glTF decoder and the shader compiler for SECONDS each (default 60).
# The corpus grows in build-fuzz/corpus/ from run to run, and an input that fails is saved in build-fuzz/.
source "$(dirname "$0")/common.sh"
seconds=${1:-60}

scripts/setup.sh
install_packages clang-22 libclang-rt-22-dev python3-numpy python3-openimageio
cmake --preset fuzz --log-level=WARNING
cmake --build --preset fuzz --parallel "$(nproc)"

corpus=build-fuzz/corpus
mkdir -p $corpus/scene $corpus/gltf $corpus/shader
cp scenes/*.yaml $corpus/scene/
cp tests/data/shaders/*.{gdshader,tres} materials/*.gdshader $corpus/shader/
scripts/make_assets.py --fuzz-seeds $corpus/gltf

for target in scene gltf shader; do
    build-fuzz/tests/fuzz/${target}_fuzzer $corpus/$target -max_total_time="$seconds" -max_len=16384 -timeout=10 \
        -artifact_prefix=build-fuzz/$target- -print_final_stats=1
done
