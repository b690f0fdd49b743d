#!/usr/bin/env bash
# Runs a job array on a one-node Slurm of its own, on loopback, requeues a task in mid-run, and
# checks that the merged file equals one grid. The node states no memory at first; then it does,
# and is taken whole. Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
#   tests/scripts/slurm.sh build/e2lab
set -euo pipefail

E2LAB=$(realpath "${1:?name the e2lab program}")
submit=$(realpath "$(dirname "$0")/../../batch/slurm/e2lab-slurm")
work=$(mktemp -d)
export E2LAB SLURM_CONF=$work/slurm.conf
trap 'jobs -p | xargs -r kill; wait; rm -rf "$work"' EXIT
cd "$work"
chmod 755 .

wait_until() {
  for _ in $(seq 1500); do
    "$@" && return
    sleep 0.2
  done
  tail -n 20 ./*.log
  echo "timed out: $*" >&2
  return 1
}

node=$(hostname -s)
cat >slurm.conf <<EOF
ClusterName=e2lab
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket,cred_expire=10
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
EOF
mkdir state spool
mungekey --create --keyfile="$work/munge.key"
munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
  --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" >munge.log 2>&1 &
wait_until test -S munge.socket

start_slurm() {
  slurmctld -D -c >slurmctld.log 2>&1 &
  daemons=($!)
  slurmd -D -c >slurmd.log 2>&1 &
  daemons+=($!)
  wait_until node_is_idle
}
node_is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
has_runs() { [[ -n $("$E2LAB" export "$1" 2>/dev/null) ]]; }
outcomes() { "$E2LAB" export "$1" | sed -E 's/"((cpu_)?seconds|iters_per_sec)":[^,}]*//g' | sort; }

start_slurm
grid=(grid --variants "random-destroy,restart-kick" --seeds 1-4 --iterations 1000000)
results="a study's 100%.h5"
jobs=$("$submit" 4 "$results" --cpus-per-task=1 -- "${grid[@]}")
wait_until has_runs "$results.shards/0.h5"
scontrol requeue "${jobs% *}_0"
wait_until queue_is_empty

cat "$results.shards/0.log" "$results.shards/merge.log"
grep -Eq "runs to do, [1-9][0-9]* already in .*threads 1," "$results.shards/0.log"
"$E2LAB" "${grid[@]}" -q -o whole.h5
outcomes whole.h5 >whole.csv
outcomes "$results" | diff - whole.csv
echo "The merged array equals one grid."

kill "${daemons[@]}"
wait "${daemons[@]}"
sed -i 's/CPUs=2/& RealMemory=3000/; s/CR_CPU/&_Memory/' slurm.conf
start_slurm
for asked in "0 --exclusive" "[1-9][0-9]*M --cpus-per-task=2"; do
  jobs=$("$submit" 1 node.h5 "${asked#* }" -- cas --frames 8)
  scontrol show job "${jobs% *}" | grep "MinMemoryNode=${asked% *} "
  wait_until queue_is_empty
  grep "threads 2," node.h5.shards/0.log
  rm -r node.h5.shards node.h5
done
echo "A task asks for the memory of the cores that it runs on."
