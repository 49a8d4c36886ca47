package dev.goose.ignite;

import dev.goose.plan.WorkerSpec;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ignite.cluster.ClusterNode;
import org.apache.ignite.events.EventType;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.tcp.internal.TcpDiscoveryNode;
import org.jspecify.annotations.Nullable;

/** The launched workers that have joined a driver, by the ids that they were given. Thread-safe. */
final class Members {
  private static final String ID = "goose.launch";
  private static final String CORES = "goose.cores";
  private static final String MEMORY = "goose.memory";
  private static final String NAME = "goose.name";

  /** Where Ignite publishes a node's port for data. */
  private static final String DATA_PORT =
      TcpCommunicationSpi.class.getSimpleName() + "." + TcpCommunicationSpi.ATTR_PORT;

  /** A worker's latest node, and what its machine turned out to have. */
  record Member(String address, int cores, long memory, boolean present) {}

  private final Map<String, Member> byId = new ConcurrentHashMap<>();
  private final Set<String> dismissed = new HashSet<>();

  /** The name and ports of each node that is present and may be used, by its address. */
  private final Map<String, String> usable = new ConcurrentHashMap<>();

  /** Returns what a launched worker's node tells its driver. */
  static Map<String, Object> attributes(String id, WorkerSpec spec) {
    return Map.of(ID, id, NAME, spec.name(), CORES, spec.cores(), MEMORY, spec.memory());
  }

  /** Returns the id of a node's worker, unless that was started by hand. */
  static @Nullable String idOf(ClusterNode node) {
    return node.attribute(ID);
  }

  /** Hears that a node has joined, left or failed. */
  void note(ClusterNode node, int event) {
    String id = idOf(node);
    String address = node.id().toString();
    boolean present = event == EventType.EVT_NODE_JOINED;
    if (id != null) {
      note(
          id,
          new Member(
              address, node.<Integer>attribute(CORES), node.<Long>attribute(MEMORY), present),
          "Worker '%s' at %s, with port %s for membership and %s for data,"
              .formatted(
                  node.<String>attribute(NAME),
                  node.addresses(),
                  ((TcpDiscoveryNode) node).discoveryPort(),
                  node.<Integer>attribute(DATA_PORT)));
    } else if (present) {
      usable.put(address, "The worker at " + node.addresses());
    } else {
      usable.remove(address);
    }
  }

  /** Hears what has become of a launched worker's node. */
  synchronized void note(String id, Member now, String description) {
    if (now.present && !dismissed.contains(id)) {
      usable.put(now.address, description);
    } else {
      usable.remove(now.address);
    }
    // A worker that ran out of memory may join again before its old node is seen to fail.
    byId.merge(
        id, now, (old, next) -> next.present || next.address.equals(old.address) ? next : old);
  }

  /** Sees to it that a worker is not used if it joins from now on. */
  synchronized void dismiss(String id) {
    dismissed.add(id);
  }

  /** Returns a worker if it has ever joined, and otherwise dismisses it. */
  synchronized @Nullable Member findOrDismiss(String id) {
    Member member = find(id);
    if (member == null) {
      dismiss(id);
    }
    return member;
  }

  /** Returns whether a node is known to be present, and had not been dismissed when it joined. */
  boolean mayUse(String address) {
    return usable.containsKey(address);
  }

  /** Returns a node's name and ports, to start a sentence. */
  String describe(String address) {
    return usable.getOrDefault(address, "The worker at " + address);
  }

  /** Returns a worker, if it has ever joined. */
  @Nullable Member find(String id) {
    return byId.get(id);
  }
}
