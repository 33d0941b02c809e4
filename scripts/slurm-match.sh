#!/usr/bin/env bash
# Runs a match of fixed length on a Slurm cluster, with the pairs that one machine would play.
#
#   SHARDS=16 CPUS=4 SPRT=0,5 scripts/slurm-match.sh FOLDER PLAYER PLAYER --games N [FLAG OF MATCH...]
#
# An array plays each shard in FOLDER/shard-I. A last job pools them with `berolina rate` into
# FOLDER/result.txt and result.json, with a sequential test if SPRT gives its two hypotheses. Running
# this script again with the same SHARDS plays only what is left. It prints the number and name of
# each job. See slurm-common.sh for the other variables.
set -euo pipefail

# shellcheck source=scripts/slurm-common.sh
source "$(dirname "${BASH_SOURCE[0]}")/slurm-common.sh"
require_folder "${1:-}" "FOLDER PLAYER PLAYER --games N [FLAG OF MATCH...]"
folder=$1
shift
match=("$berolina" match "$@")
rating=("$berolina" rate ${SPRT:+--sprt "$SPRT"})

# A shard so far out that it has no games reports a bad setting now, and not after hours in the queue.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
"${match[@]}" --shard 999999999/1000000000 --out "$trial" >/dev/null
"${rating[@]}" --pairs 1,1,1,1,1 >/dev/null

place=$(quoted "$folder")
submit_shards "$folder" play "$(quoted "${match[@]}") --out $place/shard-\$SLURM_ARRAY_TASK_ID"
rate="$(quoted "${rating[@]}") \"\$@\""
submit "$folder" rate "set -e
for shard in \$(seq 0 $((shards - 1))); do
    grep -q '\"finished\": true' $place/shard-\$shard/summary.json ||
        { echo \"shard \$shard is not finished\" >&2; exit 1; }
    set -- \"\$@\" $place/shard-\$shard/match.games
done
$rate >$place/result.txt
$rate --json >$place/result.json" --cpus-per-task 1
