#!/usr/bin/env bash
# Installs what is missing: the packages in packages.txt and, unless HOARFROST_DENOISER=off, Open Image Denoise.
source "$(dirname "$0")/common.sh"

mapfile -t packages < <(grep '^[a-z]' scripts/packages.txt)
install_packages "${packages[@]}"
[[ ${HOARFROST_DENOISER-} == off ]] || scripts/setup-denoiser.sh
