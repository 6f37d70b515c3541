#!/usr/bin/env bash
# Installs hoarfrost to a prefix and from its .deb, and runs the main job from each with the sources and build gone.
# Then it runs the archive as an ordinary user, in a root that holds nothing else.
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
archive=$(scripts/archive.sh)
mkdir -p "$work/empty/opt/a:b c" "$work/empty/job"
tar --extract --file "$archive" --directory "$work/empty/opt/a:b c" --strip-components=1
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
for wanted in ffmpeg libembree libopenimageio libtbb; do
    dpkg-deb --field "$package" Depends | grep -q "$wanted"
done
contents=$(dpkg-deb --contents "$package")
for wanted in man1/hoarfrost.1 completions/hoarfrost hoarfrost/materials/ hoarfrost/stores.yaml; do
    grep -q "$wanted" <<<"$contents"
done
as_root dpkg --install "$package" >/dev/null
run_main_job /usr

cp "$checkout/scenes/assets/crate.glb" "$checkout/scenes/assets/rock.glb" empty/job
echo '{frames: 1-2, objects: [{mesh: crate.glb, layers: [frost]}], render: {size: 64}}' >empty/job/shot.yaml
chmod -R a+rwX empty/job
from_archive() { as_root chroot --userspec=4321:4321 empty '/opt/a:b c/bin/hoarfrost' "$@"; }
test "$(from_archive --version)" = "$libraries"
outputs=(-o 'out/#.exr' -o 'out/#.png' -o out/shot.gif --progress none)
from_archive render -C /job shot.yaml "${outputs[@]}"
from_archive preview -C /job shot.yaml --progress none
from_archive turntable -C /job crate.glb rock.glb --frost --size 64 --frames 4 --progress none
from_archive submit -C /job shot.yaml --print | grep -q "'/opt/a:b c/bin/hoarfrost' render"
as_root mv empty/job/out archived
"$work/prefix/bin/hoarfrost" render -C empty/job shot.yaml "${outputs[@]}"
for file in 2.exr 2.png shot.gif; do cmp "archived/$file" "empty/job/out/$file"; done
test -s archived/shot.preview.png -a -s archived/rock.gif
echo "The main job runs from a prefix, from $(basename "$package") and from $(basename "$archive")."
