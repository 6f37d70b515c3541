#!/usr/bin/env bash
# in-debian.sh SUITE COMMAND...: runs a command on a copy of the checkout in a bare root of a Debian release, such as
# sid. Needs root. The root is deleted afterwards, unless HOARFROST_ROOTS names a folder to keep it in.
source "$(dirname "$0")/common.sh"

if (($# < 2 || EUID != 0)); then
    echo "Usage, as root: scripts/in-debian.sh SUITE COMMAND..." >&2
    exit 2
fi
roots=${HOARFROST_ROOTS-}
if [[ -z $roots ]]; then
    roots=$(mktemp -d -p /var/tmp)
    trap 'rm -rf --one-file-system "$roots"' EXIT
fi
root=$roots/$1

install_packages rsync
if [[ ! -d $root/hoarfrost ]]; then
    make_debian_root "$1" "$root"
    mkdir "$root/hoarfrost"
fi
shift
rsync --archive --delete --exclude=/.git --exclude='/build*' --exclude=/.deps --exclude='/out/*' ./ "$root/hoarfrost"
# Where tests/CMakeLists.txt looks for the two published shaders.
rsync --archive --mkpath --ignore-missing-args ../shared/effects/*-original.txt "$root/shared/effects/"
# A release's CMake may be older than the project needs, so one that is not the system's own goes along.
if [[ $(realpath "$(command -v cmake)") =~ ^(/.*)/bin/cmake$ && ${BASH_REMATCH[1]} != /usr ]]; then
    rsync --archive --relative "${BASH_REMATCH[1]}"/./{bin/{cmake,ctest,cpack},share/cmake-*} "$root/usr/local"
fi

in_debian_root "$root" /hoarfrost "$@"
