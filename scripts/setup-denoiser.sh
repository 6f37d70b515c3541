#!/usr/bin/env bash
# Puts Open Image Denoise in .deps/oidn, unless CMake finds one already: conda-forge's, or else its makers' release.
# HOARFROST_DENOISER_URL names a mirror or a file:// copy, and HOARFROST_DENOISER_SHA256 another release's checksum.
source "$(dirname "$0")/common.sh"

conda_package=openimagedenoise=2.5.1
url=${HOARFROST_DENOISER_URL:-https://github.com/RenderKit/oidn/releases/download/v2.3.3/oidn-2.3.3.x86_64.linux.tar.gz}
sha256=${HOARFROST_DENOISER_SHA256:-3c385230d9e6f63527ba72f2229594dbac5051674219d72e0044b5d0b841796f}

# Beside its place, so that it arrives there whole, by a rename.
mkdir -p .deps
work=$(mktemp -d -p "$PWD/.deps")
trap 'rm -rf "$work"' EXIT

go_on_without() {
    echo "Going on without Open Image Denoise, because $1. Run this again to retry." >&2
    exit 0
}

is_installed() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' 'project(probe CXX)' \
        'find_package(OpenImageDenoise 2.3 REQUIRED)' >"$work/CMakeLists.txt"
    cmake -S "$work" -B "$work/probe" -G Ninja &>/dev/null
}

[[ -f .deps/oidn/lib/libOpenImageDenoise.so ]] && exit 0
is_installed && exit 0
rm -rf .deps/oidn
# Without its dependencies, so that it runs on the system's TBB and C++ library as we do.
install_from_conda oidn --no-deps "$conda_package" && exit 0
[[ $(uname -m) == x86_64 ]] || go_on_without "its makers' release is for x86-64, and conda gave none"

echo "Downloading $url" >&2
curl --fail --silent --show-error --location --retry 2 --connect-timeout 20 --speed-limit 1000 --speed-time 60 \
    --output "$work/release.tar.gz" "$url" || go_on_without "the download failed"
if ! sha256sum --check --status <<<"$sha256  $work/release.tar.gz"; then
    echo "The SHA-256 of $url is not $sha256, so it was thrown away." >&2
    echo "To build without a denoiser, set HOARFROST_DENOISER=off." >&2
    exit 1
fi

mkdir "$work/oidn"
tar --extract --file "$work/release.tar.gz" --directory "$work/oidn" --strip-components=1 --no-same-owner
# Its own TBB would be loaded in place of the one that Embree was built for, and the GPU parts are of no use here.
rm -rf "${work:?}/oidn/bin"
find "$work/oidn/lib" -maxdepth 1 ! -type d ! -name 'libOpenImageDenoise.so*' ! -name 'libOpenImageDenoise_core.so*' \
    ! -name 'libOpenImageDenoise_device_cpu.so*' -delete
if ldd -r "$work"/oidn/lib/libOpenImageDenoise_device_cpu.so.* 2>&1 | grep -E 'not found|undefined symbol' >&2; then
    go_on_without "it does not load with this system's libraries"
fi
mv "$work/oidn" .deps/oidn
