#!/usr/bin/env bash
# Runs a job on a real two-node Slurm, kills one of its tasks, and compares the result with a local run's.
# Needs root. It installs Slurm's packages, but runs only private daemons, on 127.0.0.1, and stops them again.
# HOARFROST names the program to test, in place of build/hoarfrost.
source "$(dirname "$0")/common.sh"

install_slurm() {
    local policy=/usr/sbin/policy-rc.d daemon fresh=() status=0
    for daemon in munge slurmctld slurmd; do
        dpkg-query -s "$daemon" 2>/dev/null | grep -q 'ok installed' || fresh+=("$daemon")
    done
    # Debian starts a daemon when it is installed, unless this file forbids it, and then at every boot.
    if ((${#fresh[@]})) && [[ ! -e $policy ]]; then
        printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin $policy
    else
        policy=
    fi
    install_packages munge slurmctld slurmd slurm-client iproute2 procps || status=$?
    [[ -z $policy ]] || as_root rm $policy
    if ((${#fresh[@]})) && [[ -d /run/systemd/system ]]; then as_root systemctl disable "${fresh[@]}"; fi
    return $status
}

if [[ ${1-} != --private ]]; then
    install_slurm
    [[ -n ${HOARFROST-} ]] || build --target hoarfrost
    # Slurm listens where the host's name points, so it gets a host name of its own.
    as_root unshare --uts scripts/test-slurm.sh --private "$(realpath "${HOARFROST:-build/hoarfrost}")"
    exit
fi
hoarfrost=$2
hostname localhost
PATH=$PATH:/usr/sbin
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}"
root=$(mktemp -d)
export SLURM_CONF=$root/slurm.conf
daemons=()

clean_up() {
    local status=$?
    if ((status != 0)); then tail -n 20 "$root"/*.log "$root"/farm*/*.log >&2 || true; fi
    if ((${#daemons[@]} > 1)); then
        timeout 10 scancel --partition=test || true
        wait_until 'the queue is empty' queue_is_empty || true
    fi
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$root"
}
trap clean_up EXIT

wait_until() {
    local what=$1 deadline=$((SECONDS + 90))
    shift
    until "$@" >/dev/null 2>&1; do
        if ((SECONDS > deadline)); then
            echo "Gave up waiting until $what." >&2
            return 1
        fi
        sleep 0.1
    done
}
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
nodes_are_idle() { [[ $(sinfo --noheader --format='%D %t') == '2 idle' ]]; }

# Three ports in a row that nothing listens on.
port=17000
while [[ -n $(ss -Hltn "sport >= $port and sport <= $((port + 2))") ]]; do ((port += 3)); done

chmod 755 "$root"
mkdir "$root/state" "$root/n1" "$root/n2"
(umask 077 && head -c 128 /dev/urandom >"$root/munge.key")
cat >"$SLURM_CONF" <<EOF
ClusterName=hoarfrost
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
# A requeued task waits until its old credential has expired.
AuthInfo=socket=$root/munge.socket,cred_expire=5
StateSaveLocation=$root/state
SlurmctldPidFile=$root/slurmctld.pid
SlurmdPidFile=$root/%n.pid
SlurmdSpoolDir=$root/%n
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
# Below the frame numbers, which therefore cannot serve as indices.
MaxArraySize=100
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=$((port + 1)) CPUs=1
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=$((port + 2)) CPUs=1
PartitionName=test Nodes=n1,n2 State=UP
EOF

start() {
    "${@:2}" >"$root/$1.log" 2>&1 &
    daemons+=($!)
}
start munged munged --foreground --socket="$root/munge.socket" --key-file="$root/munge.key" \
    --pid-file="$root/munged.pid" --seed-file="$root/munged.seed"
wait_until 'munged listens' test -S "$root/munge.socket"
start slurmctld slurmctld -D
start n1 slurmd -D -N n1
start n2 slurmd -D -N n2
wait_until 'both nodes are idle' nodes_are_idle

local_run=$root/local
farm_run="$root/farm \$(it's) \"50%\""
mkdir "$local_run" "$farm_run"
tee "$local_run/shot.yaml" >"$farm_run/shot.yaml" <<'EOF'
frames: 1001-1024
objects:
  - {shape: plane, size: 20, position: [0, -0.5, 0]}
  - shape: sphere
    layers: [frost: {progress: {keys: {1001: 0, 1024: 1}}}]
render: {size: [192, 192]}
output: ["out/shot.####.exr", out/shot.gif]
EOF
"$hoarfrost" render -C "$local_run" shot.yaml --progress none

cd "$farm_run"
timeout 300 "$hoarfrost" submit shot.yaml --shards 4 --wait -- --partition=test >"$root/jobs" &
submit=$!

kill_a_task() {
    local pid
    for pid in $(pgrep -x hoarfrost); do
        [[ /proc/$pid/cwd -ef $farm_run ]] && grep -qz ^SLURM_ARRAY_TASK_ID= "/proc/$pid/environ" &&
            kill -KILL "$pid" && return
    done
    return 1
}
wait_until 'a frame is written' compgen -G 'out/*.exr'
wait_until 'a task can be killed' kill_a_task
wait $submit

if [[ $(scontrol show job "$(head -n 1 "$root/jobs")") != *Restarts=1* ]]; then
    echo "No task was requeued." >&2
    exit 1
fi
diff --recursive "$local_run/out" out
echo "Slurm: $(find out -type f | wc -l) files match a local run's, after a task was killed and requeued."
