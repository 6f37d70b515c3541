#!/usr/bin/env bash
# blender.sh ARGUMENT...: runs Debian unstable's Blender. The first call installs it in .deps/blender, as root or with
# sudo. Delete that folder to get a newer one.
caller=$PWD
source "$(dirname "$0")/../common.sh"

root=$PWD/.deps/blender
if [[ ! -e $root/installed ]]; then
    mkdir -p .deps
    as_root rm -rf --one-file-system "$root"
    make_debian_root sid "$root"
    echo "Installing Blender in $root" >&2
    # Blender's own add-ons import the three modules. Uncompiled, they would slow each start by a user who is not root.
    in_debian_root "$root" / DEBIAN_FRONTEND=noninteractive sh -ec '
        apt-get install -y -qq --no-install-recommends blender python3-numpy python3-requests python3-cattr
        python3 -m compileall -q /usr/share/blender/scripts
        apt-get clean
        touch /installed' >/dev/null
fi

# Only the system's folders are swapped, so models and results keep their paths, and their owner.
namespace=(--mount)
((EUID == 0)) || namespace+=(--map-root-user)
cd "$caller"
# shellcheck disable=SC2016 # the inner shell expands them
exec unshare "${namespace[@]}" env -i PATH=/usr/bin HOME=/nonexistent LANG=C.UTF-8 \
    sh -ec 'mount --bind "$0/etc" /etc; mount --bind "$0/usr" /usr; exec blender "$@"' "$root" "$@"
