#!/usr/bin/env bash
# Installs what is missing: the packages in packages.txt and, where it can be had, Open Image Denoise.
source "$(dirname "$0")/common.sh"

mapfile -t packages < <(grep '^[a-z]' scripts/packages.txt)
install_packages "${packages[@]}"

if [[ -d /usr/include/OpenImageDenoise || -d /usr/local/include/OpenImageDenoise ]]; then
    exit 0
fi
# Without its dependencies, so that it runs on the system's TBB and C++ library as we do.
install_from_conda oidn --no-deps openimagedenoise ||
    echo "Going on without Open Image Denoise: renders will take more samples instead." >&2
