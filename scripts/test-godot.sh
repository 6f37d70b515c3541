#!/usr/bin/env bash
# Installs Godot 4, checks the types of the GDScript, and runs the tests that need Godot. Arguments go to GoogleTest.
# Of Debian's releases only unstable has it: on another, run `scripts/in-debian.sh sid scripts/test-godot.sh`.
source "$(dirname "$0")/common.sh"

scripts/setup.sh
install_packages godot xvfb xauth mesa-vulkan-drivers libvulkan1 libgl1 libxcursor1 libxinerama1 libxi6 libxrandr2 \
    libxkbcommon0
build --target cli_tests
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# in_project FOLDER ARGUMENT...: Godot exits with 0 after most errors.
in_project() { ! HOME=$work godot --headless --path "$@" 2>&1 | grep -A2 'SCRIPT ERROR'; }

cp -r godot "$work/typed"
printf '[debug]\ngdscript/warnings/directory_rules={}\n' >"$work/typed/project.godot"
printf 'gdscript/warnings/%s=2\n' untyped_declaration unused_variable unused_parameter unreachable_code \
    >>"$work/typed/project.godot"
for script in exporter/record.gd exporter/bake.gd addons/hoarfrost/plugin.gd; do
    in_project "$work/typed" --check-only --script "$script"
done

export HOARFROST_TEST_PROJECT=$work/game
cp -r tests/data/godot "$work/game"
cp tests/data/shaders/pebble.glb "$work/game"
in_project "$work/game" --import
in_project "$work/game" --quit-after 1 --script make_scenes.gd
seq 0 $(($(nproc) - 1)) | xargs -P 0 -I {} env GTEST_TOTAL_SHARDS="$(nproc)" GTEST_SHARD_INDEX={} \
    build/tests/cli/cli_tests --gtest_filter='WithGodot.*' "$@"
