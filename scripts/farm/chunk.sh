#!/bin/sh
# The task for a farm that runs one command for each chunk of frames. Give it the farm's own tokens:
#     chunk.sh FIRST LAST shot.yaml --progress alf
# Let the farm retry on exit code 1 but not on 2. For movies, add a task that depends on all the chunks:
#     hoarfrost verify shot.yaml && hoarfrost render shot.yaml
if [ $# -lt 3 ]; then
    echo "usage: $0 FIRST LAST SCENE [OPTION]..." >&2
    exit 2
fi
first=$1 last=$2
shift 2
exec hoarfrost render "$@" --frames="$first..$last" --frames-only
