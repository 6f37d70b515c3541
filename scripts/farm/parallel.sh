#!/usr/bin/env bash
# Renders a scene with GNU parallel on hosts that have hoarfrost and share this folder. ":" is this machine.
#     parallel.sh node1,node2,: 12 shot.yaml --set render.samples=256
set -euo pipefail
if (($# < 3)); then
    echo "usage: $0 HOST,HOST... SHARDS SCENE [OPTION]..." >&2
    exit 2
fi
hosts=$1 shards=$2
shift 2

# The command goes in as an argument, so that parallel takes no braces in it for its own.
render=$(printf '%q ' hoarfrost render --directory "$PWD" "$@" --frames-only)
for ((shard = 0; shard < shards; shard++)); do
    printf '%s\0' "$render --shard $shard/$shards"
done | parallel --null --sshlogin "$hosts" --jobs 1 --retries 3 --line-buffer bash -c {}

hoarfrost verify "$@"
hoarfrost render "$@" # only the movies are left to make
