package dev.goose.ignite;

import dev.goose.spi.Departure;
import dev.goose.spi.Departure.Cause;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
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

  private static final String HEAP = "goose.heap";
  private static final String RAN_OUT = "goose.ranOut";

  /** The exit codes that SIGKILL and SIGTERM give. */
  private static final Set<Integer> KILLED = Set.of(137, 143);

  private static final Duration REJOINING = Duration.ofSeconds(15);

  /** A launched worker is sure to join again or end, though a busy machine may delay it. */
  private static final Duration REJOINING_IF_LAUNCHED = Duration.ofMinutes(1);

  /** A worker's JVM, with its id if it was launched. */
  private record Jvm(@Nullable String id, long heap) {}

  private final Function<String, @Nullable Departure> endings;
  private final Map<String, Jvm> jvms = new ConcurrentHashMap<>();
  private final Set<String> saidGoodbye = ConcurrentHashMap.newKeySet();
  private final Map<String, Departure> ranOut = new ConcurrentHashMap<>();

  /** Takes what says, by its id, how a launched worker ended; or null if it has not. */
  Departures(Function<String, @Nullable Departure> endings) {
    this.endings = endings;
  }

  /**
   * Returns what a worker's node tells the drivers.
   *
   * @param ranOut the address of its last node, if that ran out of memory; otherwise empty
   */
  static Map<String, Object> attributes(String ranOut) {
    return Map.of(HEAP, Runtime.getRuntime().maxMemory(), RAN_OUT, ranOut);
  }

  /** Returns what a worker's exit code says. */
  static Departure exited(int code) {
    Cause cause =
        code == OUT_OF_MEMORY_EXIT
            ? Cause.OUT_OF_MEMORY
            : KILLED.contains(code) ? Cause.STOPPED : Cause.CRASHED;
    return new Departure(cause, "It exited with code " + code + ".");
  }

  /** Hears that a node has joined, left or failed. */
  void note(ClusterNode node, int event) {
    String address = node.id().toString();
    if (event == EventType.EVT_NODE_LEFT) {
      saidGoodbye.add(address);
    } else if (node.<Object>attribute(RAN_OUT) instanceof String earlier) {
      Jvm jvm = new Jvm(Members.idOf(node), node.<Long>attribute(HEAP));
      jvms.put(address, jvm);
      if (!earlier.isEmpty()) {
        ranOut.put(earlier, outOfMemory(jvm));
      }
    }
  }

  /** Returns why a worker has gone, waiting a while in case it ends, or joins again and says. */
  Departure await(String worker) {
    Jvm jvm = jvms.getOrDefault(worker, new Jvm(null, 0));
    Polling.until(
        () -> find(worker, jvm) != null, jvm.id() == null ? REJOINING : REJOINING_IF_LAUNCHED);
    return Objects.requireNonNullElse(find(worker, jvm), farewellOr(worker, Departure.UNKNOWN));
  }

  private @Nullable Departure find(String worker, Jvm jvm) {
    Departure announced = ranOut.get(worker);
    if (announced != null) {
      return announced;
    } else if (jvm.id() == null) {
      return saidGoodbye.contains(worker) ? farewellOr(worker, Departure.UNKNOWN) : null;
    }
    Departure ending = endings.apply(jvm.id());
    if (ending == null || ending.cause() == Cause.STOPPED) {
      return ending;
    }
    return ending.equals(exited(OUT_OF_MEMORY_EXIT))
        ? outOfMemory(jvm)
        : farewellOr(worker, ending);
  }

  private Departure farewellOr(String worker, Departure otherwise) {
    return saidGoodbye.contains(worker)
        ? new Departure(Cause.STOPPED, "It was stopped.")
        : otherwise;
  }

  private static Departure outOfMemory(Jvm jvm) {
    return new Departure(
        Cause.OUT_OF_MEMORY, "The heap is " + Math.round(jvm.heap() / 1e6) + " MB.");
  }
}
