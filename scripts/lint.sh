#!/usr/bin/env bash
# Runs the linters, installing those that are missing: all of them, or those named (format, shell, python, tidy).
source "$(dirname "$0")/common.sh"

sources() { git ls-files --cached --others --exclude-standard -z -- "$@"; }

lint_format() {
    install_packages clang-format
    sources '*.cpp' '*.h' | xargs -0 clang-format --dry-run --Werror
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

lint_tidy() {
    scripts/setup.sh
    install_packages clang-tidy jq
    # File by file and without precompiled headers, so that a missing #include shows.
    cmake -S . -B build/tidy -G Ninja --log-level=WARNING -DHOARFROST_DENOISER="${HOARFROST_DENOISER:-on}" \
        -DCMAKE_UNITY_BUILD=off -DCMAKE_DISABLE_PRECOMPILE_HEADERS=on
    cmake --build build/tidy --target renderer/batch/code_hash.h
    # The kernel is compiled once for each instruction set. Checking one of them is enough.
    mkdir -p build/tidy/once
    jq 'unique_by(.file)' build/tidy/compile_commands.json >build/tidy/once/compile_commands.json
    jq --join-output '.[].file + "\u0000"' build/tidy/once/compile_commands.json |
        xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build/tidy/once --quiet --extra-arg=-fno-caret-diagnostics
}

(($#)) || set -- format shell python tidy
for linter in "$@"; do
    if ! declare -F "lint_$linter" >/dev/null; then
        echo "There is no linter '$linter': choose from format, shell, python and tidy." >&2
        exit 2
    fi
    echo "lint: $linter" >&2
    "lint_$linter"
done
