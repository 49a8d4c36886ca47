package dev.goose.ignite;

import dev.goose.spi.Departure;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ignite.cluster.ClusterNode;
import org.apache.ignite.events.EventType;
import org.jspecify.annotations.Nullable;

/**
 * Why a driver's workers have gone. A node that has run out of memory may be unable to send, so its
 * worker says so in the attributes of the node with which it joins again. Thread-safe.
 */
final class Departures {
  /** The code with which a worker exits if its heap stays full. A task is unlikely to use it. */
  static final int OUT_OF_MEMORY_EXIT = 83;

  private static final String PROCESS = "goose.process";
  private static final String HEAP = "goose.heap";
  private static final String RAN_OUT = "goose.ranOut";

  /** The exit codes that SIGKILL and SIGTERM give. */
  private static final Set<Integer> KILLED = Set.of(137, 143);

  private static final Duration REJOINING = Duration.ofSeconds(15);

  /** A trial's worker is sure to join again or exit, though a busy machine may delay it. */
  private static final Duration REJOINING_IN_A_TRIAL = Duration.ofMinutes(1);

  private record Jvm(long process, long heap) {}

  private final LocalWorkers local;
  private final Map<String, Jvm> jvms = new ConcurrentHashMap<>();
  private final Map<String, Departure> announced = new ConcurrentHashMap<>();

  Departures(LocalWorkers local) {
    this.local = local;
  }

  /**
   * Returns what a worker's node tells the drivers.
   *
   * @param ranOut the address of its last node, if that ran out of memory; otherwise empty
   */
  static Map<String, Object> attributes(String ranOut) {
    long heap = Runtime.getRuntime().maxMemory();
    return Map.of(PROCESS, ProcessHandle.current().pid(), HEAP, heap, RAN_OUT, ranOut);
  }

  /** Hears that a node has joined, left or failed. */
  void note(ClusterNode node, int event) {
    String address = node.id().toString();
    if (event == EventType.EVT_NODE_LEFT) {
      announced.putIfAbsent(address, new Departure(Departure.Cause.STOPPED, "It was stopped."));
    } else if (node.<Object>attribute(RAN_OUT) instanceof String earlier) {
      Jvm jvm = new Jvm(node.<Long>attribute(PROCESS), node.<Long>attribute(HEAP));
      jvms.put(address, jvm);
      if (!earlier.isEmpty()) {
        announced.put(earlier, outOfMemory(jvm));
      }
    }
  }

  boolean hasJoined(Process worker) {
    return jvms.values().stream().anyMatch(jvm -> jvm.process() == worker.pid());
  }

  /** Returns why a worker has gone, waiting a while in case it joins again and says. */
  Departure await(String worker) {
    Polling.until(() -> find(worker) != null, local.isEmpty() ? REJOINING : REJOINING_IN_A_TRIAL);
    return Objects.requireNonNullElse(find(worker), Departure.UNKNOWN);
  }

  private @Nullable Departure find(String worker) {
    Departure known = announced.get(worker);
    Jvm jvm = jvms.get(worker);
    if (known != null || jvm == null) {
      return known;
    }
    return local.exitCodeOf(jvm.process()).map(code -> exited(jvm, code)).orElse(null);
  }

  private static Departure exited(Jvm jvm, int code) {
    return code == OUT_OF_MEMORY_EXIT
        ? outOfMemory(jvm)
        : new Departure(
            KILLED.contains(code) ? Departure.Cause.STOPPED : Departure.Cause.CRASHED,
            "It exited with code " + code + ".");
  }

  private static Departure outOfMemory(Jvm jvm) {
    return new Departure(
        Departure.Cause.OUT_OF_MEMORY, "The heap is " + Math.round(jvm.heap() / 1e6) + " MB.");
  }
}
