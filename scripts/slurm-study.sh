#!/usr/bin/env bash
# Runs `berolina study` on a Slurm cluster, with the result that one machine would give.
#
#   SHARDS=64 CPUS=4 scripts/slurm-study.sh FOLDER [FLAG OF STUDY...]
#
# There are three jobs: one that sets the study up and trains any engines, an array that plays the
# games, and one that merges them and writes the report. If a job fails, Slurm cancels those that
# wait for it, and running this script again with the same SHARDS plays only what is left. It prints
# the number and name of each job. See slurm-common.sh for the variables.
set -euo pipefail

# shellcheck source=scripts/slurm-common.sh
source "$(dirname "${BASH_SOURCE[0]}")/slurm-common.sh"
require_folder "${1:-}" "FOLDER [FLAG OF STUDY...]"
folder=$1
shift
study=("$berolina" study --out "$folder" "$@")

# This reports a bad setting now, and not after hours in the queue.
"${study[@]}" --until plan >&2

submit "$folder" engines "exec $(quoted "${study[@]}") --until engines --threads $main_cpus"
submit_shards "$folder" play "$(quoted "${study[@]}")"
submit "$folder" report "exec $(quoted "${study[@]}") --threads $main_cpus"
