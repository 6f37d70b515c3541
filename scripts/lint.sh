#!/usr/bin/env bash
# Runs the linters, installing those that are missing: all of them, or those named (format, layers, shell,
# python, includes, tidy).
source "$(dirname "$0")/common.sh"

sources() { git ls-files --cached --others --exclude-standard -z -- "$@"; }

lint_format() {
    install_packages clang-format-22
    sources '*.cpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
}

# refuse_includes PATTERN REASON PATHSPEC...
refuse_includes() {
    if git grep --untracked -nE "^#include $1" -- "${@:3}"; then echo "$2" >&2 && return 1; fi
}

lint_layers() {
    local layers
    read -ra layers < <(sed -n 's/^foreach(layer \(.*\))$/\1/p' CMakeLists.txt)
    while ((${#layers[@]} > 1)); do
        refuse_includes "\"($(IFS='|' && echo "${layers[*]:1}"))/" "A layer includes only those before it." \
            "renderer/${layers[0]}"
        layers=("${layers[@]:1}")
    done
    refuse_includes '"(kernel|world|effects)/|^#include "render/(build|quality|state|tracing)' "Go through render/frame_renderer.h." \
        renderer/{output,studio,batch,cli}
    refuse_includes '"effects/' "Only an effect knows its own code." renderer ':!renderer/effects'
    refuse_includes '<(sys/.*|(dlfcn|fcntl|fnmatch|link|malloc|poll|semaphore|spawn|strings|unistd)\.h|csignal)>' \
        "System calls belong in platform/." renderer ':!renderer/platform'
}

lint_shell() {
    install_packages shellcheck
    sources '*.sh' .ci/run | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR
}

lint_python() {
    install_packages mypy python3-numpy
    command -v ruff >/dev/null || install_from_conda ruff --no-deps ruff ||
        { echo "Install ruff, or micromamba, mamba or conda to get it from conda-forge." >&2 && return 1; }
    PATH=$PATH:$PWD/.deps/ruff/bin
    ruff check --quiet
    ruff format --quiet --check scripts
    /usr/bin/python3 -m mypy
}

# configure_alone FOLDER UNITY: compile commands that need nothing built. Clang cannot read GCC's precompiled headers.
configure_alone() {
    scripts/setup.sh
    install_packages jq
    cmake -S . -B "$1" -G Ninja --log-level=WARNING -DHOARFROST_DENOISER="${HOARFROST_DENOISER:-on}" \
        -DCMAKE_UNITY_BUILD="$2" -DCMAKE_DISABLE_PRECOMPILE_HEADERS=on
    cmake -DROOT="$PWD" -DHEADER="$1/renderer/render/code_hash.h" -P cmake/code_hash.cmake
    # The kernel is compiled once for each instruction set. Checking one of them is enough.
    mkdir -p "$1/once"
    jq 'unique_by(.file)' "$1/compile_commands.json" >"$1/once/compile_commands.json"
}

# A folder is compiled as one file, which would hide a missing #include.
lint_includes() {
    configure_alone build/includes off
    jq --join-output '.[] | select(.file | startswith($root + "/renderer/")) | .command + " -fsyntax-only\u0000"' \
        --arg root "$PWD" build/includes/once/compile_commands.json | xargs -0 -n 1 -P "$(nproc)" sh -c
}

lint_tidy() {
    install_packages clang-tidy-22
    configure_alone build/tidy on
    jq --join-output '.[].file + "\u0000"' build/tidy/once/compile_commands.json |
        xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p build/tidy/once --quiet --extra-arg=-fno-caret-diagnostics
}

(($#)) || set -- format layers shell python includes tidy
for linter in "$@"; do
    if ! declare -F "lint_$linter" >/dev/null; then
        echo "There is no linter '$linter': choose from format, layers, shell, python, includes and tidy." >&2
        exit 2
    fi
    echo "lint: $linter" >&2
    "lint_$linter"
done
