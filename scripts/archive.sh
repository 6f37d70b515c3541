#!/usr/bin/env bash
# Makes build/hoarfrost-VERSION-ARCH.tar.gz, which holds the program with every library that it loads, the C library
# too. It runs wherever it is unpacked, on any Linux, without root. Prints the archive's path.
source "$(dirname "$0")/common.sh"

scripts/setup.sh
build --target hoarfrost launcher >&2
name=$(build/hoarfrost --version | sed -n '1s/ /-/p')-$(uname -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/$name
cmake --install build --prefix "$tree" --strip >/dev/null

loaded_by() { ldd "$@" | sed -n 's/^\t[^ ]* => \(.*\) (0x[0-9a-f]*)$/\1/p'; }
mapfile -t libraries < <(loaded_by build/hoarfrost)
# The denoiser and TBB load these while they run, from their own folders.
for library in "${libraries[@]}"; do
    case $library in
        */libOpenImageDenoise_core.so.*) libraries+=("${library/%_core.so.*/_device_cpu.so.${library##*.so.}}") ;;
        */libtbb.so.*) libraries+=("$(dirname "$library")/libtbbmalloc.so.2") ;;
    esac
done
mapfile -t libraries < <({ printf '%s\n' "${libraries[@]}" && loaded_by "${libraries[@]}"; } | sort -u)

rm -rf "${tree:?}/lib"
mkdir "$tree/lib"
cp --dereference --force "${libraries[@]}" "$tree/lib"
cp --dereference "$(ldd build/hoarfrost | sed -n 's/^\t\(\/[^ ]*\) (0x.*/\1/p')" "$tree/lib/ld.so"
mv "$tree/bin/hoarfrost" "$tree/lib"
install --strip build/launcher "$tree/bin/hoarfrost"

# Each library's licence, and the version whose source it was built from.
if command -v dpkg-query >/dev/null; then
    notices=$tree/share/doc/hoarfrost/libraries
    mkdir "$notices"
    mapfile -t names < <(realpath "${libraries[@]}" build/share/hoarfrost/*.ttf | sed 's,.*/,*/,')
    mapfile -t packages < <(dpkg-query --search "${names[@]}" 2>/dev/null | grep -v '^diversion' | cut -d: -f1 | sort -u)
    for package in "${packages[@]}"; do
        [[ ! -e /usr/share/doc/$package/copyright ]] || cp "/usr/share/doc/$package/copyright" "$notices/$package"
    done
    cp --recursive --dereference /usr/share/common-licenses "$notices"
    dpkg-query --show --showformat '${source:Package} ${source:Version}\n' "${packages[@]}" | sort -u >"$notices/SOURCES"
fi

chmod -R a+rX "$tree"
tar --create --gzip --owner=0 --group=0 --numeric-owner --directory "$work" --file "build/$name.tar.gz.part" "$name"
mv "build/$name.tar.gz.part" "build/$name.tar.gz"
echo "build/$name.tar.gz"
