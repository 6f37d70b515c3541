#!/usr/bin/env bash
# Installs hoarfrost to a prefix and from its .deb, and runs the main job from each with the sources and build gone.
# Needs root, and removes the package afterwards. It reuses build/ and hides the checkout behind an empty mount;
# with --clone it builds a fresh clone of HEAD and deletes that.
source "$(dirname "$0")/common.sh"

if dpkg-query -s hoarfrost &>/dev/null; then
    echo "The hoarfrost package is installed, and this test would remove it." >&2
    exit 2
fi
install_packages dpkg-dev file
checkout=$PWD
work=$(mktemp -d)
trap 'as_root dpkg --purge hoarfrost &>/dev/null; as_root rm -rf "$work"' EXIT

if [[ ${1-} == --clone ]]; then
    git clone --quiet "file://$checkout" "$work/clone"
    cd "$work/clone"
    scripts/setup.sh
fi
build --target hoarfrost
cmake --install build --prefix "$work/prefix" >/dev/null
cpack --config build/CPackConfig.cmake -B "$work/package" >/dev/null
libraries=$(build/hoarfrost --version)
cd "$work"
rm -rf clone

cat >main-job.sh <<'EOF'
set -eu
prefix=$1
mount -t tmpfs hidden "$2"
cd "$(mktemp -d -p .)"
hoarfrost() { env -i PATH=/usr/bin:/bin HOME=/nonexistent "$prefix/bin/hoarfrost" "$@"; }

test "$(hoarfrost --version)" = "$3"
test -s "$prefix/share/hoarfrost/scene.schema.json"
cat >shot.yaml <<'SCENE'
frames: 1-4
objects: [{shape: torus, layers: [frost: {progress: {keys: {1: 0, 4: 1}}}]}]
render: {size: [64, 64]}
output: ["shot.####.exr", shot.mp4]
SCENE
hoarfrost render shot.yaml --progress none
hoarfrost verify shot.yaml
hoarfrost preview shot.yaml --progress none
printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n' >wedge.obj
hoarfrost turntable wedge.obj --frost --for github --size 64 --frames 4 --progress none
test -s out/wedge.gif
EOF
run_main_job() { as_root unshare --mount sh main-job.sh "$1" "$checkout" "$libraries"; }

run_main_job "$work/prefix"

package=$(echo package/hoarfrost_*.deb)
for wanted in ffmpeg fonts-dejavu libembree libopenimageio libtbb; do
    dpkg-deb --field "$package" Depends | grep -q "$wanted"
done
contents=$(dpkg-deb --contents "$package")
for wanted in man1/hoarfrost.1 completions/hoarfrost hoarfrost/materials/ hoarfrost/stores.yaml; do
    grep -q "$wanted" <<<"$contents"
done
as_root dpkg --install "$package" >/dev/null
run_main_job /usr
echo "The main job runs from a prefix and from $(basename "$package")."
