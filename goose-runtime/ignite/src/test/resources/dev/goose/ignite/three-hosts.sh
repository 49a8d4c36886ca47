# usage: three-hosts.sh SUBNET KEY COMMAND...
# Runs a command on each of three hosts, with the host's number added, and ends when the first does.
# Each has its own network namespace, and its own folder with a copy of the key.
# NamespacesTest runs this inside new network, mount and process namespaces.
set -eu
subnet=$1 key=$2
shift 2

mount -t tmpfs none /run
mkdir own
ip link add switch up type bridge
for n in 1 2 3; do
  ip netns add "host$n"
  ip link add "port$n" up master switch type veth peer name eth0 netns "host$n"
  ip -netns "host$n" address add "$subnet$n/24" dev eth0
  ip -netns "host$n" link set eth0 up
  ip -netns "host$n" link set lo up
done

for n in 3 2 1; do
  ip netns exec "host$n" \
    sh -ec 'mount -t tmpfs -o mode=700 none own; cd own; cp -p "$0" .; exec "$@"' "$key" "$@" "$n" &
done
wait $!
