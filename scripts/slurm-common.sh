# shellcheck shell=bash
# What the Slurm scripts share. Source it; do not run it. They work in bash 4.2 and later.
#
#   BEROLINA  the program, which every node must be able to run   (berolina)
#   SHARDS    tasks in each job array                             (8)
#   CPUS      cores for each task of an array                     (1)
#   MAIN_CPUS cores for the jobs that are not arrays              (CPUS)
#
# Choose the partition, account and time limit with sbatch's own SBATCH_* variables.

berolina=$(command -v "${BEROLINA:-berolina}") || {
    echo "cannot find ${BEROLINA:-berolina}: install it, or set BEROLINA to its path" >&2
    exit 1
}
berolina=$(realpath "$berolina")
shards=${SHARDS:-8}
cpus=${CPUS:-1}
main_cpus=${MAIN_CPUS:-$cpus}
for number in "$shards" "$cpus" "$main_cpus"; do
    if [[ ! $number =~ ^[1-9][0-9]*$ ]]; then
        echo "SHARDS, CPUS and MAIN_CPUS must be positive whole numbers, not '$number'" >&2
        exit 2
    fi
done
# An array's indices must stay below this setting of the cluster.
most_tasks=$(scontrol show config 2>/dev/null | sed -n 's/^MaxArraySize *= *//p') || true
if [[ -n $most_tasks ]] && ((shards > most_tasks)); then
    echo "SHARDS is $shards, but this cluster's MaxArraySize is $most_tasks" >&2
    exit 2
fi
last_job=
dependency=

# quoted WORD...: the words, as the plain sh that runs `sbatch --wrap` reads them back.
quoted() {
    local word quote="'"
    for word in "$@"; do
        printf "'"
        # Each version of bash has its own rules for quotes in ${word//from/to}.
        while [[ $word == *"$quote"* ]]; do
            printf '%s' "${word%%"$quote"*}" "'\\''"
            word=${word#*"$quote"}
        done
        printf "%s' " "$word"
    done | sed '$s/ $//'
}

# require_folder FOLDER USAGE: stops unless the script's first argument can be a run's folder.
require_folder() {
    if [[ -z $1 || $1 == -* ]]; then
        echo "usage: $0 $2" >&2
        exit 2
    elif [[ $1 == *\\* ]]; then
        echo "sbatch cannot write logs in $1, since it treats a backslash as an escape" >&2
        exit 2
    fi
}

# submit FOLDER NAME COMMAND [SBATCH_FLAG...]: queues a shell command to run once the job submitted
# before it has succeeded, with its log in FOLDER/logs. Prints the job's number and name.
submit() {
    local logs=$1/logs name=$2 command=$3
    shift 3
    mkdir -p "$logs"
    last_job=$(sbatch --parsable --requeue --job-name "berolina-$name" \
        --open-mode append --output "${logs//%/%%}/$name.log" \
        ${dependency:+"--dependency=$dependency"} --kill-on-invalid-dep yes \
        --cpus-per-task "$main_cpus" "$@" --wrap "$command")
    last_job=${last_job%%;*}
    dependency=afterok:$last_job
    echo "$last_job $name"
}

# submit_shards FOLDER NAME COMMAND: like submit, as an array whose tasks add `--shard I/N`.
submit_shards() {
    local before=$dependency
    submit "$1" "$2" "exec $3 --threads $cpus --shard \$SLURM_ARRAY_TASK_ID/$shards" \
        --array "0-$((shards - 1))" --cpus-per-task "$cpus" --output "${1//%/%%}/logs/$2-%a.log"
    # To Slurm a dependency has failed for good once a task has, even if that task is requeued and
    # succeeds. So the next job waits only for the array to end, and checks the shards itself.
    dependency=${before:+$before,}afterany:$last_job
}
