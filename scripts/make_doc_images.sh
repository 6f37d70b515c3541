#!/usr/bin/env bash
# Makes the pictures in docs/images/: all of them, or the groups named (movies, presets, shaders, frost, dissolve).
# HOARFROST names the program (default: build/hoarfrost).
source "$(dirname "$0")/common.sh"
hoarfrost=${HOARFROST:-build/hoarfrost}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# movie EFFECT: rendered in the scratch folder, which takes the GIF's frames away with it.
movie() {
    "$hoarfrost" turntable scenes/assets/statue.glb "--$1" --size 360x400 --max-size 1.5MB -o "$scratch/$1.gif" --progress none
    cp "$scratch/$1.gif" docs/images/
}

# sweep LAYER KEY VALUES [KEY=VALUE]...: the further settings go to the same layer.
sweep() {
    local layer=objects.0.layers.0.$1 setting settings=()
    for setting in "${@:4}"; do settings+=(--set "$layer.$setting"); done
    "$hoarfrost" preview "docs/images/$1.yaml" --sweep "$layer.$2=$3" "${settings[@]}" \
        --set render.quality=standard -o "$scratch/$1-$2.png" --progress none
    ffmpeg -loglevel error -y -i "$scratch/$1-$2.png" -pix_fmt yuvj420p -q:v 4 -bitexact "docs/images/$1-$2.jpg"
}

make_movies() {
    movie frost
    movie dissolve
}

# poster OPTION PRESET [OPTION]...
poster() {
    "$hoarfrost" turntable scenes/assets/statue.glb "--$1=$2" --size 280x350 "${@:3}" -o "$scratch/$2.png" --progress none
    ffmpeg -loglevel error -y -i "$scratch/$2.png" -pix_fmt yuvj444p -q:v 3 -bitexact "docs/images/preset-$2.jpg"
}

make_presets() {
    local preset
    for preset in freeze hoarfrost sugar glaze snowcap overgrowth; do
        poster frost "$preset" --set objects.0.layers.0.frost.progress=0.7
    done
    for preset in hoar rime aura; do poster frost "$preset"; done
    for preset in fire ash magic scan ember arcane snowfall; do poster dissolve "$preset"; done
}

make_shaders() {
    poster material hologram
    poster layer force_field
}

make_frost() {
    sweep frost frost_amount 0.25,0.4,0.55,1
    sweep frost progress 0.1,0.4,0.7,1
    sweep frost frost_scale 4,8,16,32
    sweep frost seed 1,2,3,4
    sweep frost ground_bias -0.9,0,0.5,0.9 frost_amount=0.45 ground_height=1.4
    sweep frost rim_only 0,0.5,0.8,1 frost_amount=1
    sweep frost film_opacity 0,0.12,0.5,1 frost_amount=1
    sweep frost frost_color "'#d9f0ff','#66ccff','#c08cff','#ffd27a'"
    sweep frost emission 0,0.6,2,5
    sweep frost origin '[0.38,1.04,0],[0,1.4,0],[0,0.6,0.2],[0,0,0]' progress=0.2
}

make_dissolve() {
    sweep dissolve progress 0.1,0.3,0.5,0.8
    sweep dissolve up true,false
    sweep dissolve border_height 0.005,0.03,0.1,0.25
    sweep dissolve emission_intensity 0,1,4,16
    sweep dissolve wave_amplitude 0,0.03,0.08,0.16 noise_influence=0 wave_frequency=0.25
    sweep dissolve wave_frequency 0.06,0.12,0.25,0.5 noise_influence=0 wave_amplitude=0.05
    sweep dissolve noise_influence 0,0.15,0.5,1.5
    sweep dissolve noise_uv_scale 0.5,1,2,4
    sweep dissolve blend_texture "null,snow,gold,'#c03040'"
}

(($#)) || set -- movies presets shaders frost dissolve
for group in "$@"; do "make_$group"; done
