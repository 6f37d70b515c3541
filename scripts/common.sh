# shellcheck shell=bash
# Sourced by the other scripts. Leaves the repository's root as the working folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_packages NAME...: needs root only if one of them is missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here, so your system's equivalents of these are taken as installed: $*" >&2
        return
    fi
    local name missing=()
    for name in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | grep -cx installed) != 0 ]] ||
            missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update although the others may have all that is needed.
    as_root apt-get update -qq >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# install_from_conda FOLDER ARGUMENT...: a conda-forge package in .deps/FOLDER, unless it is there already.
install_from_conda() {
    local prefix=$PWD/.deps/$1 tool
    shift
    compgen -G "$prefix/conda-meta/*.json" >/dev/null && return 0
    for tool in micromamba mamba conda; do
        command -v "$tool" >/dev/null || continue
        "$tool" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 && return 0
        rm -rf "$prefix"
    done
    return 1
}

# make_debian_root SUITE FOLDER: a bare system of that release, from the mirror that this one uses.
make_debian_root() {
    local mirror
    install_packages debootstrap
    echo "Making a Debian $1 root" >&2
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | head -1)
    as_root debootstrap --variant=minbase "$1" "$2" ${mirror:+"$mirror"} >/dev/null
    # Nothing in the root has to survive a power cut.
    echo force-unsafe-io | as_root tee "$2/etc/dpkg/dpkg.cfg.d/unsafe-io" >/dev/null
}

# in_debian_root FOLDER WORKING_FOLDER [NAME=VALUE...] COMMAND...
in_debian_root() {
    local settings
    mapfile -t settings < <(env | grep -E '^(HOARFROST_|CMAKE_|https?_proxy=)')
    # The mounts belong to the namespace, so none outlives the command.
    # shellcheck disable=SC2016 # the inner shell expands them
    as_root unshare --mount sh -ec 'mount --rbind /dev "$0/dev"; mount -t proc proc "$0/proc"; exec chroot "$0" "$@"' \
        "$1" env -i -C "$2" PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root "${settings[@]}" "${@:3}"
}

# Ninja is only the default, so a build folder made with another generator keeps working.
configure() {
    CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S . -B build --log-level=WARNING \
        -DHOARFROST_DENOISER="${HOARFROST_DENOISER:-on}"
}

# build [--target NAME]
build() {
    configure
    cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@"
}
