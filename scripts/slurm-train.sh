#!/usr/bin/env bash
# Runs `berolina train` on a Slurm cluster, with the result that one machine would give.
#
#   SHARDS=64 CPUS=4 scripts/slurm-train.sh FOLDER [FLAG OF TRAIN...]
#
# Each generation is three jobs: an array that plays the games, one that merges them, and one that
# tunes and tests. If a job fails, Slurm cancels those that wait for it, and running this script
# again submits only what is left. It prints the number and name of each job. See slurm-common.sh
# for the variables.
set -euo pipefail

# shellcheck source=scripts/slurm-common.sh
source "$(dirname "${BASH_SOURCE[0]}")/slurm-common.sh"
require_folder "${1:-}" "FOLDER [FLAG OF TRAIN...]"
folder=$1
shift
train=("$berolina" train --out "$folder" "$@")

# Setting the run up here reports a bad setting now, and not after hours in the queue.
summary=$("${train[@]}" --until 0 --threads 1 --json)
[[ $summary =~ \"planned_generations\":([0-9]+) ]]
generations=${BASH_REMATCH[1]}

for ((number = 1; number <= generations; number++)); do
    generation=$folder/$(printf 'generation-%03d' "$number")
    [[ -e $generation/result.json ]] && continue
    until_now=$(quoted "${train[@]}" --until "$number")

    if [[ ! -e $generation/selfplay.games ]]; then
        submit_shards "$folder" "play-$number" "$until_now"
        games=$(quoted "$generation/selfplay.games")
        parts="$(quoted "$generation")/shard-*-of-$shards.games"
        merge="$(quoted "$berolina") records merge $parts --out $games"
        submit "$folder" "merge-$number" "{ [ -e $games ] || $merge; } && rm -f $parts" \
            --cpus-per-task 1
    fi
    submit "$folder" "tune-$number" "exec $until_now --threads $main_cpus"
done
