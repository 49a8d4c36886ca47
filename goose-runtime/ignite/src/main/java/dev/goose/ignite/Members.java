package dev.goose.ignite;

import dev.goose.plan.WorkerSpec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ignite.cluster.ClusterNode;
import org.apache.ignite.events.EventType;
import org.jspecify.annotations.Nullable;

/** The launched workers that have joined a driver, by the ids that they were given. Thread-safe. */
final class Members {
  private static final String ID = "goose.launch";
  private static final String CORES = "goose.cores";
  private static final String MEMORY = "goose.memory";

  /** A worker's latest node, and what its machine turned out to have. */
  record Member(String address, int cores, long memory, boolean present) {}

  private final Map<String, Member> byId = new ConcurrentHashMap<>();

  /** Returns what a launched worker's node tells its driver. */
  static Map<String, Object> attributes(String id, WorkerSpec spec) {
    return Map.of(ID, id, CORES, spec.cores(), MEMORY, spec.memory());
  }

  /** Returns the id of a node's worker, unless that was started by hand. */
  static @Nullable String idOf(ClusterNode node) {
    return node.attribute(ID);
  }

  /** Hears that a node has joined, left or failed. */
  void note(ClusterNode node, int event) {
    String id = idOf(node);
    if (id != null) {
      var now =
          new Member(
              node.id().toString(),
              node.<Integer>attribute(CORES),
              node.<Long>attribute(MEMORY),
              event == EventType.EVT_NODE_JOINED);
      // A worker that ran out of memory may join again before its old node is seen to fail.
      byId.merge(
          id, now, (old, next) -> next.present || next.address.equals(old.address) ? next : old);
    }
  }

  /** Returns a worker, if it has ever joined. */
  @Nullable Member find(String id) {
    return byId.get(id);
  }
}
