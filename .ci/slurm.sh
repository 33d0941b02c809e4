#!/usr/bin/env bash
# Tests the cluster scripts on a real one-node Slurm, which this installs, starts and stops.
#
#   .ci/slurm.sh [PATH/TO/berolina]     (as root, on Debian)
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
scripts=$root/scripts
BEROLINA=$(realpath -e "${1:-${CARGO_TARGET_DIR:-$root/target}/debug/berolina}")
work=$(mktemp -d)
export BEROLINA SLURM_CONF=$work/slurm.conf
daemons=()

fail() {
    echo "slurm: $*" >&2
    squeue >&2 || true
    find "$work" -name '*.log' -exec tail -n 5 {} + >&2
    exit 1
}

# wait_until WHAT COMMAND...
wait_until() {
    local what=$1 deadline=$((SECONDS + 240))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting until $what"
        sleep 0.05
    done
}

node_is_idle() { [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader "$@") ]]; }
job_is() { [[ $(squeue --noheader --jobs "$1" --format %T) == "$2" ]]; }

start_slurm() {
    "$root/.ci/install" slurm
    # Nothing here is authenticated, and the daemons listen on the address of the host's name.
    local host
    host=$(hostname -s)
    [[ $(getent ahostsv4 "$(hostname)") == 127.* ]] || fail "$host is not a loopback address"

    mkdir "$work/state" "$work/spool"
    cat >"$SLURM_CONF" <<CONF
ClusterName=berolina
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=$(id -un)
AuthType=auth/none
CredType=cred/none
AuthInfo=cred_expire=5
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
    slurmctld -D >"$work/slurmctld.log" 2>&1 &
    daemons+=($!)
    slurmd -D >"$work/slurmd.log" 2>&1 &
    daemons+=($!)
    wait_until "the node is up" node_is_idle
}

stop_slurm() {
    if ((${#daemons[@]})); then
        scancel --partition main || true
        kill "${daemons[@]}" || true
        wait
    fi
    rm -rf "$work"
}

# Kills a running task with SIGKILL, and puts it back in the queue.
kill_and_requeue() {
    local task=$1
    scontrol update PartitionName=main State=DOWN # No job may start in between.
    scancel --batch --signal KILL "$task"
    wait_until "task $task is dead" queue_is_empty --jobs "$task"
    scontrol requeue "$task"
    wait_until "task $task is requeued" job_is "$task" PENDING
    sleep 2 # The node refuses a job that starts again within the second in which it was killed.
    scontrol update JobId="$task" StartTime=now
    scontrol update PartitionName=main State=UP
}

test_training() {
    cat >small.toml <<'CONF'
generations = 2
selfplay = { games = [300, 60], nodes = 200 }
tune = { epochs = 10 }
test = { pairs = 100, nodes = 1 }
measure = { pairs = 10, nodes = 1, resamples = 0 }
CONF
    local folder="a cluster's étude" jobs
    jobs=$(LC_ALL=C SHARDS=3 "$scripts/slurm-train.sh" "$folder" --config small.toml)
    wait_until "a task has played" grep -qs Playing "$folder/logs/play-1-1.log"
    kill_and_requeue "${jobs%% *}_1"
    wait_until "the jobs are done" queue_is_empty
    [[ $(grep -c '^Seed' "$folder/logs/play-1-1.log") == 2 ]] || fail "the task did not run twice"

    "$BEROLINA" train --config small.toml --out alone >/dev/null 2>alone.log
    grep -q '"kept": true' alone/summary.json || fail "nothing was trained"
    diff -r --exclude logs alone "$folder" || fail "the cluster's run differs from one machine's"
    [[ -z $("$scripts/slurm-train.sh" "$folder" --config small.toml 2>again.log) ]] ||
        fail "a finished run was submitted again"
    echo "slurm: training with a killed and requeued task matches one machine's, byte for byte"
}

test_study() {
    cat >study.toml <<'CONF'
budgets = [{ nodes = 30, games = 8 }]
openings = { depth = 1 }
odds = { games = 4 }
doubling = { games = 4 }
first_moves = { games = 0 }
CONF
    SHARDS=3 "$scripts/slurm-study.sh" spread --config study.toml >submit.log 2>&1
    wait_until "the study is done" queue_is_empty
    "$BEROLINA" study --config study.toml --out whole >whole.log 2>&1
    diff -r --exclude logs whole spread || fail "the cluster's study differs from one machine's"
    echo "slurm: the study matches one machine's, byte for byte"
}

test_match() {
    local players=(builtin "material,nodes=150" --games 14 --nodes 40) pairs
    SHARDS=3 SPRT=0,5 "$scripts/slurm-match.sh" pooled "${players[@]}" >submit.log 2>&1
    wait_until "the match is done" queue_is_empty
    pairs=$("$BEROLINA" match "${players[@]}" --out one --json 2>one.log | grep -o '"pairs":[^]]*]' | head -n 1)
    grep -qF "$pairs" pooled/result.json || fail "the pooled pairs are not the whole match's $pairs"
    grep -q LLR pooled/result.txt || fail "the shards were not tested"
    ! SHARDS=1002 "$scripts/slurm-match.sh" many "${players[@]}" 2>many.log || fail "too many shards ran"
    grep -q MaxArraySize many.log || fail "the limit on an array was not named"
    echo "slurm: the pooled shards have the pairs of the whole match"
}

trap stop_slurm EXIT
cd "$work"
start_slurm
test_training
test_study
test_match
