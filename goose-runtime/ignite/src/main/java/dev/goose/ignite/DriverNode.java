package dev.goose.ignite;

import dev.goose.GooseException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.apache.ignite.cluster.ClusterNode;
import org.jspecify.annotations.Nullable;

/**
 * A driver's node, and the workers that it sees. When it is dropped, or left with no worker, it
 * joins anew: two clusters never merge, and the workers may be in another. Thread-safe.
 */
final class DriverNode implements AutoCloseable {
  private static final Duration BETWEEN_FAILED_JOINS = Duration.ofSeconds(1);
  private static final String DROPPED =
      "the cluster dropped this driver, which had been silent for over %s s, as at a breakpoint or in sleep"
          .formatted(NodeSettings.SILENCE.toSeconds());

  /** Answers the workers' requests. None comes before a Goose has set it. */
  volatile UnaryOperator<byte[]> responder = UnaryOperator.identity();

  private final Network network;
  private final boolean trial;
  private final ObjIntConsumer<ClusterNode> listener;
  private final Set<String> workers = new CopyOnWriteArraySet<>();

  /** The latest node that joined, which may have left since. */
  private volatile Node node;

  private volatile @Nullable GooseException joinFault;
  private @Nullable Thread rejoining;
  private boolean closed;

  /**
   * Joins a cluster, waiting for a peer as long as a run would wait for a worker.
   *
   * @param listener hears of each change of membership, as by {@link Node#listen}
   */
  DriverNode(
      Network network, boolean trial, Duration patience, ObjIntConsumer<ClusterNode> listener) {
    this.listener = listener;
    this.network = network;
    this.trial = trial;
    node = newNode(patience.plusMillis(1)); // Zero would be no limit.
    watch(node, node.join(Map.of()));
  }

  String address() {
    return node.address();
  }

  List<String> workers() {
    return List.copyOf(workers);
  }

  /** Returns why there may be no worker. */
  String advice() {
    GooseException fault = joinFault;
    if (fault != null) {
      return String.valueOf(fault.getMessage());
    }
    String untrusted =
        node.untrustedPeers.isEmpty()
            ? ""
            : ", and the nodes at %s have another key".formatted(node.untrustedPeers);
    return "The driver looked at %s%s. Start one with: goose worker"
        .formatted(network.places(), untrusted);
  }

  CompletableFuture<byte[]> send(String to, byte[] request) {
    Node through = node;
    return through
        .send(to, request)
        .exceptionallyCompose(
            fault ->
                CompletableFuture.failedFuture(
                    through.wasDropped
                        ? new GooseException(
                            DROPPED + ", and freed its data. It joins again for the next run.")
                        : fault));
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      if (rejoining != null) {
        rejoining.interrupt();
      }
    }
    node.close();
  }

  private Node newNode(Duration limit) {
    Node made = new Node(new NodeSettings(network, LocalWorkers.TEMPORARY, 0, trial, limit));
    made.serve(request -> responder.apply(request));
    return made;
  }

  private void watch(Node joined, int port) {
    var unused =
        joined.dropped.thenRun(
            () -> {
              Node.LOG.log(System.Logger.Level.WARNING, "Joining again: " + DROPPED);
              rejoin(joined);
            });
    // A driver that is its own only peer could find no other cluster.
    boolean hasOtherPeers = !network.peers().equals(List.of(network.address(port)));
    joined.listen(listener);
    joined.watch(
        worker -> admit(joined, worker),
        gone -> {
          if (workers.remove(gone) && workers.isEmpty() && hasOtherPeers) {
            rejoin(joined);
          }
        });
  }

  private synchronized void admit(Node through, String worker) {
    if (through == node && rejoining == null) {
      workers.add(worker);
    }
  }

  private synchronized void rejoin(Node old) {
    if (old == node && rejoining == null && !closed) {
      workers.clear();
      rejoining =
          new Thread(
              () -> {
                old.close();
                while (!isClosed() && !tryToJoin()) {
                  Polling.until(this::isClosed, BETWEEN_FAILED_JOINS);
                }
              },
              "goose-rejoin");
      rejoining.setDaemon(true);
      rejoining.start();
    }
  }

  private boolean tryToJoin() {
    try {
      Node joined = newNode(Duration.ZERO);
      int port = joined.join(Map.of());
      if (adopt(joined)) {
        watch(joined, port);
      } else {
        joined.close();
      }
      return true;
    } catch (GooseException e) {
      joinFault = e;
      return false;
    }
  }

  private synchronized boolean adopt(Node joined) {
    if (!closed) {
      node = joined;
      rejoining = null;
      joinFault = null;
    }
    return !closed;
  }

  private synchronized boolean isClosed() {
    return closed;
  }
}
