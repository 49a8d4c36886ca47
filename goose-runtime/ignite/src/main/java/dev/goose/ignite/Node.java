package dev.goose.ignite;

import dev.goose.codec.Codec;
import dev.goose.ignite.Messages.Request;
import dev.goose.storage.RunFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteException;
import org.apache.ignite.Ignition;
import org.apache.ignite.cluster.ClusterNode;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.events.DiscoveryEvent;
import org.apache.ignite.events.EventType;
import org.apache.ignite.lang.IgniteCallable;
import org.apache.ignite.lifecycle.LifecycleEventType;

/**
 * This JVM's place in a cluster: who else is in it, and calls to them. Only this class sees Ignite.
 */
final class Node implements AutoCloseable {
  private static final int SPARE_THREADS = 16;
  private static final String SPEC = "goose.worker";
  private static final Codec CODEC = new Codec(Node.class.getClassLoader());
  private static final Map<UUID, Function<Request<?>, Object>> HANDLERS = new ConcurrentHashMap<>();

  private final Ignite ignite;
  private final UUID id;
  private final RunFolder folder;
  private final CountDownLatch stopped;

  /** What a handler threw, so that it is not taken for a failure of the network. */
  private record Refusal(String message) {}

  /** A request on its way. Ignite cannot send records, so it goes as bytes in a plain class. */
  private static final class Call implements IgniteCallable<byte[]> {
    private static final long serialVersionUID = 1;

    private final UUID to;
    private final byte[] request;

    Call(UUID to, byte[] request) {
      this.to = to;
      this.request = request;
    }

    @Override
    public byte[] call() {
      try {
        Function<Request<?>, Object> handler =
            Objects.requireNonNull(HANDLERS.get(to), "it has stopped");
        return CODEC.encode(
            handler.apply((Request<?>) Objects.requireNonNull(CODEC.decode(request))));
      } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
        return CODEC.encode(
            new Refusal(
                e instanceof IllegalStateException
                    ? String.valueOf(e.getMessage())
                    : e.toString()));
      }
    }
  }

  private Node(Ignite ignite, UUID id, RunFolder folder, CountDownLatch stopped) {
    this.ignite = ignite;
    this.id = id;
    this.folder = folder;
    this.stopped = stopped;
  }

  /**
   * Joins a cluster, or starts one if no peer answers.
   *
   * @param offer what this node offers if it is a worker, or else {@link Messages.Nothing}
   */
  @SuppressWarnings("deprecation") // The id must be known first, as requests may come at once.
  static Node start(
      Network network, Path scratch, Object offer, Function<Request<?>, Object> handler) {
    JvmFlags.check();
    UUID id = UUID.randomUUID();
    CountDownLatch stopped = new CountDownLatch(1);
    RunFolder folder = folderIn(scratch);
    HANDLERS.put(id, handler);
    // Spare threads stand in for those that are stuck in tasks of cancelled runs.
    int workThreads =
        offer instanceof Messages.Offer worker ? SPARE_THREADS + worker.spec().cores() : 1;
    try {
      IgniteConfiguration settings =
          NodeSettings.of(
                  "goose-" + id,
                  network,
                  folder.path(),
                  workThreads,
                  Map.of(SPEC, CODEC.encode(offer)))
              .setNodeId(id)
              .setLifecycleBeans(
                  event -> {
                    if (event == LifecycleEventType.AFTER_NODE_STOP) {
                      stopped.countDown();
                    }
                  });
      return new Node(Ignition.start(settings), id, folder, stopped);
    } catch (RuntimeException e) {
      HANDLERS.remove(id);
      folder.delete();
      throw e instanceof IgniteException
          ? new IllegalStateException(
              "Could not join the cluster at " + network.peers() + ": " + rootOf(e), e)
          : e;
    }
  }

  UUID id() {
    return id;
  }

  /**
   * Tells of each node that is there or joins, with its offer, perhaps twice; and of each that
   * goes.
   */
  void watch(BiConsumer<UUID, Object> joined, Consumer<UUID> left) {
    Consumer<ClusterNode> greet =
        node -> {
          byte[] offer = node.attribute(SPEC);
          if (offer != null) {
            joined.accept(node.id(), Objects.requireNonNull(CODEC.decode(offer)));
          }
        };
    ignite
        .events()
        .localListen(
            event -> {
              ClusterNode node = ((DiscoveryEvent) event).eventNode();
              if (event.type() == EventType.EVT_NODE_JOINED) {
                greet.accept(node);
              } else {
                left.accept(node.id());
              }
              return true;
            },
            EventType.EVT_NODE_JOINED,
            EventType.EVT_NODE_LEFT,
            EventType.EVT_NODE_FAILED);
    ignite.cluster().forRemotes().nodes().forEach(greet);
  }

  /**
   * Sends a request and waits for its reply.
   *
   * @throws IllegalStateException with the other node's message, if it could not do what was asked
   */
  <R> R call(UUID to, Request<R> request) throws NodeLostException {
    String pool =
        request instanceof Messages.Work ? NodeSettings.WORK_POOL : NodeSettings.DATA_POOL;
    Call call = new Call(to, CODEC.encode(request));
    byte[] bytes;
    try {
      bytes =
          ignite
              .compute(ignite.cluster().forNodeId(to))
              .withExecutor(pool)
              .withNoFailover()
              .call(call);
    } catch (IgniteException | IllegalStateException e) {
      throw new NodeLostException(e);
    }
    Object reply = Objects.requireNonNull(CODEC.decode(bytes));
    if (reply instanceof Refusal refusal) {
      throw new IllegalStateException(refusal.message());
    }
    @SuppressWarnings("unchecked") // Each request names the type of its reply.
    R typed = (R) reply;
    return typed;
  }

  /** Waits until this node stops, as it does if the others drop it. */
  void awaitStop() throws InterruptedException {
    stopped.await();
  }

  @Override
  public void close() {
    HANDLERS.remove(id);
    Ignition.stop(ignite.name(), true);
    folder.delete();
  }

  private static RunFolder folderIn(Path scratch) {
    try {
      RunFolder.sweep(scratch);
      return RunFolder.create(scratch);
    } catch (IOException e) {
      throw new UncheckedIOException("Could not make a folder in " + scratch, e);
    }
  }

  private static String rootOf(Throwable fault) {
    Throwable root = fault;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return String.valueOf(root.getMessage());
  }
}
