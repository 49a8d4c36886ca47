package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.ignite.Messages.Offer;
import dev.goose.ignite.Messages.Request;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.storage.RunFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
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
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.jspecify.annotations.Nullable;

/** This JVM's place in a cluster: who else is in it, and calls to them. Thread-safe. */
final class Node implements AutoCloseable {
  static final System.Logger LOG = System.getLogger("dev.goose");

  private static final String PROTOCOL = "goose.protocol";
  private static final String OFFER = "goose.offer";
  private static final Codec CODEC = new Codec(Node.class.getClassLoader());
  private static final Map<UUID, Function<Request<?>, Object>> HANDLERS = new ConcurrentHashMap<>();

  final UUID id = UUID.randomUUID();

  /** The port that it took for membership. */
  final int port;

  /** Completes if this stops without having been closed, as it does when the others drop it. */
  final CompletableFuture<Void> dropped = new CompletableFuture<>();

  private final NodeLog log = new NodeLog();
  private final RunFolder folder;
  private final Ignite ignite;
  private volatile boolean closed;

  /** What a handler threw, so that it is not taken for a failure of the network. */
  private record Refusal(String message) {}

  /** A request on its way. Ignite cannot send records, so it goes as bytes in a plain class. */
  private static final class Call implements IgniteCallable<byte @Nullable []> {
    private static final long serialVersionUID = 1;

    private final UUID to;
    private final byte[] request;

    Call(UUID to, byte[] request) {
      this.to = to;
      this.request = request;
    }

    /** Returns null if the node is stopping, which may be why a task failed. */
    @Override
    public byte @Nullable [] call() {
      Function<Request<?>, Object> handler = HANDLERS.get(to);
      byte[] reply = handler == null ? null : answer(handler);
      return HANDLERS.containsKey(to) ? reply : null;
    }

    private byte[] answer(Function<Request<?>, Object> handler) {
      try {
        return CODEC.encode(
            handler.apply((Request<?>) Objects.requireNonNull(CODEC.decode(request))));
      } catch (GooseException e) {
        return CODEC.encode(new Refusal(String.valueOf(e.getMessage())));
      } catch (RuntimeException | Error e) {
        LOG.log(System.Logger.Level.WARNING, "Could not answer another node", e);
        return CODEC.encode(new Refusal("Another node could not answer: " + e));
      }
    }
  }

  /** Joins a cluster, as a worker if the settings have an offer. */
  @SuppressWarnings("deprecation") // The id must be known first, as requests may come at once.
  Node(NodeSettings settings, Function<Request<?>, Object> handler) {
    JvmFlags.check();
    folder = folderIn(settings.scratch());
    HANDLERS.put(id, handler);
    try {
      Offer offer = settings.offer();
      IgniteConfiguration configuration =
          settings
              .toIgnite("goose-" + id, folder.path())
              .setNodeId(id)
              .setGridLogger(log)
              .setUserAttributes(
                  offer == null
                      ? Map.of()
                      : Map.of(PROTOCOL, Messages.PROTOCOL, OFFER, CODEC.encode(offer)))
              .setLifecycleBeans(
                  event -> {
                    if (event == LifecycleEventType.BEFORE_NODE_STOP) {
                      stopping();
                    }
                  });
      ignite = Ignition.start(configuration);
      log.running = true;
      port = ((TcpDiscoverySpi) configuration.getDiscoverySpi()).getLocalPort();
    } catch (RuntimeException e) {
      HANDLERS.remove(id);
      folder.delete();
      throw e instanceof IgniteException ? settings.cannotJoin(e) : e;
    }
  }

  /** Makes a private folder, after clearing away those of processes that have died. */
  static RunFolder folderIn(Path scratch) {
    try {
      RunFolder.sweep(scratch);
      return RunFolder.create(scratch);
    } catch (IOException e) {
      throw new GooseException("Could not make a folder in " + scratch + ": " + e, e);
    }
  }

  /** Returns whether this node and another are both in the cluster. */
  boolean sees(UUID other) {
    try {
      return HANDLERS.containsKey(id) && ignite.cluster().node(other) != null;
    } catch (IllegalStateException stopped) {
      return false;
    }
  }

  /** Tells of each worker that is there or joins, perhaps twice; and of each node that goes. */
  void watch(BiConsumer<UUID, Offer> joined, Consumer<UUID> left) {
    ignite
        .events()
        .localListen(
            event -> {
              ClusterNode node = ((DiscoveryEvent) event).eventNode();
              if (event.type() == EventType.EVT_NODE_JOINED) {
                greet(node, joined);
              } else {
                left.accept(node.id());
              }
              return true;
            },
            EventType.EVT_NODE_JOINED,
            EventType.EVT_NODE_LEFT,
            EventType.EVT_NODE_FAILED);
    ignite.cluster().forRemotes().nodes().forEach(node -> greet(node, joined));
  }

  /**
   * Sends a request and waits for its reply, on a thread that nobody will interrupt.
   *
   * @throws GooseException if the other node could not do what was asked, or is out of reach though
   *     still in the cluster
   */
  <R> R call(UUID to, Request<R> request) throws NodeLostException {
    String pool =
        request instanceof Messages.Work ? NodeSettings.WORK_POOL : NodeSettings.DATA_POOL;
    Call call = new Call(to, CODEC.encode(request));
    byte[] bytes = null;
    RuntimeException fault = null;
    try {
      bytes =
          ignite
              .compute(ignite.cluster().forNodeId(to))
              .withExecutor(pool)
              .withNoFailover()
              .call(call);
    } catch (IgniteException | IllegalStateException e) {
      fault = e;
    }
    if (bytes == null) {
      throw lossOf(to, fault);
    }
    Object reply = Objects.requireNonNull(CODEC.decode(bytes));
    if (reply instanceof Refusal refusal) {
      throw new GooseException(refusal.message());
    }
    @SuppressWarnings("unchecked") // Each request names the type of its reply.
    R typed = (R) reply;
    return typed;
  }

  @Override
  public void close() {
    closed = true;
    log.running = false;
    HANDLERS.remove(id);
    Ignition.stop(ignite.name(), true);
    folder.delete();
  }

  /** Waits for the cluster to agree that a node is gone, as only then is it. */
  private NodeLostException lossOf(UUID node, @Nullable RuntimeException fault) {
    if (Waiting.until(() -> !sees(node), NodeSettings.SILENCE.multipliedBy(3))) {
      return new NodeLostException();
    }
    // Ignite has already reconnected and sent again, and the request may have been acted on.
    String message =
        "A node is still in the cluster, but did not answer. Is its port for data open? " + fault;
    throw fault == null ? new GooseException(message) : new GooseException(message, fault);
  }

  private void stopping() {
    if (!closed) {
      dropped.complete(null); // First, so that runs fail for this, and not for what follows.
    }
    HANDLERS.remove(id);
  }

  private static void greet(ClusterNode node, BiConsumer<UUID, Offer> joined) {
    Object protocol = node.attribute(PROTOCOL);
    if (Objects.equals(protocol, Messages.PROTOCOL)) {
      byte[] offer = node.attribute(OFFER);
      joined.accept(node.id(), (Offer) Objects.requireNonNull(CODEC.decode(offer)));
    } else if (protocol != null) {
      LOG.log(
          System.Logger.Level.WARNING,
          "The worker at %s is not used: it needs the driver's versions of GOOSE and Java, but has %s against %s"
              .formatted(node.addresses(), protocol, Messages.PROTOCOL));
    }
  }
}
