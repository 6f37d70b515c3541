# shellcheck shell=bash
# Bash completion for hoarfrost. The options come from the program's own help.

_hoarfrost() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=
    # Bash splits --option=value into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    case $previous in
        --for) words='itch steam steam-capsules github gumroad unity fab' ;;
        --progress) words='auto bar plain json alf openjd none' ;;
        --quality) words='draft standard final' ;;
        --light) words='rim arctic forge soft dramatic cold' ;;
        --look) words='clay wireframe' ;;
        --motion) words='turn sway still' ;;
        --background) words='transparent environment' ;;
        --view) words='neutral srgb agx aces filmic reinhard' ;;
        --up-axis) words='x y z' ;;
    esac
    if ((COMP_CWORD == 1)); then
        words='render turntable catalog inspect import encode preview check verify submit schema --help --version'
    elif [[ $current == -* ]]; then
        words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^ {2,10}(-[a-zA-Z], *)?(--[a-z-]+).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _hoarfrost hoarfrost
