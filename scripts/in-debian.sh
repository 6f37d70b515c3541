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

install_packages debootstrap rsync
if [[ ! -d $root/hoarfrost ]]; then
    echo "Making a Debian $1 root" >&2
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | head -1)
    debootstrap --variant=minbase "$1" "$root" ${mirror:+"$mirror"} >/dev/null
    # Nothing in the root has to survive a power cut.
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/unsafe-io"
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

mapfile -t settings < <(env | grep -E '^(HOARFROST_|CMAKE_|https?_proxy=)')
# The mounts belong to the namespace, so none outlives the command.
# shellcheck disable=SC2016 # the inner shell expands them
unshare --mount sh -ec 'mount --rbind /dev "$0/dev"; mount -t proc proc "$0/proc"; exec chroot "$0" "$@"' "$root" \
    env -i -C /hoarfrost PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root "${settings[@]}" "$@"
