# usage: slurm-and-ssh.sh FOLDER COMMAND...
# Runs a command in a new folder, beside a Slurm of one node, and an sshd on another host. OnRealMachines runs this
# inside new network, mount, process and host-name namespaces, with which all of it ends.
set -eu

# Tries a command until it works, or else shows a log and gives up.
await() {
  log=$1 deadline=$(($(date +%s) + 90))
  shift
  until "$@" >/dev/null 2>&1; do
    [ "$(date +%s)" -lt $deadline ] || { cat "$log" >&2; exit 1; }
    sleep 0.1
  done
}

hostname localhost
mount -t tmpfs -o mode=755 none /run
mkdir /run/sshd /run/slurm /run/slurm/state /run/slurm/spool /run/ssh "/run/far home"

ip link set lo up
ip netns add far
ip link add eth0 up type veth peer name eth0 netns far
ip address add 10.0.0.1/24 dev eth0
ip -netns far address add 10.0.0.2/24 dev eth0
ip -netns far link set eth0 up
ip -netns far link set lo up

export SLURM_CONF=/run/slurm/slurm.conf
cat >$SLURM_CONF <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=/run/slurm/munge
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
SlurmctldPidFile=/run/slurm/controller.pid
SlurmdPidFile=/run/slurm/node.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
SlurmdTimeout=0
MessageTimeout=60
NodeName=node1 NodeHostname=localhost CPUs=8 RealMemory=16000
PartitionName=short Nodes=node1 MaxTime=60
END
mungekey --create --keyfile /run/slurm/munge.key
munged --force --socket /run/slurm/munge --key-file /run/slurm/munge.key --log-file /run/slurm/munge.log \
  --pid-file /run/slurm/munge.pid --seed-file /run/slurm/munge.seed </dev/null >&2
slurmctld -D </dev/null >/run/slurm/controller.log 2>&1 &
await /run/slurm/controller.log scontrol ping
slurmd -D -N node1 </dev/null >/run/slurm/node.log 2>&1 &

ssh-keygen -q -t ed25519 -N '' -f /run/ssh/host
ssh-keygen -q -t ed25519 -N '' -f /run/ssh/user
echo "10.0.0.2 $(cat /run/ssh/host.pub)" >/run/ssh/known_hosts
cat >/run/ssh/config <<END
Host stranger
  HostKeyAlias stranger
  StrictHostKeyChecking no
Host *
  HostName 10.0.0.2
  IdentityFile /run/ssh/user
  IdentityAgent none
  UserKnownHostsFile /run/ssh/known_hosts
END
cat >/run/ssh/sshd_config <<END
ListenAddress 10.0.0.2
HostKey /run/ssh/host
AuthorizedKeysFile /run/ssh/user.pub
PidFile none
UsePAM no
StrictModes no
SetEnv "HOME=/run/far home"
END
ip netns exec far "$(command -v sshd)" -f /run/ssh/sshd_config -E /run/ssh/log </dev/null >&2
await /run/ssh/log ssh -n -F /run/ssh/config -o BatchMode=yes far true

mkdir -p "$1"
cd "$1"
shift
"$@"
