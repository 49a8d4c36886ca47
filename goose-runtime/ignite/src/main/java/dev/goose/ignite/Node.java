package dev.goose.ignite;

import dev.goose.spi.NodeFolder;
import dev.goose.spi.Transport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteException;
import org.apache.ignite.IgniteState;
import org.apache.ignite.Ignition;
import org.apache.ignite.cluster.ClusterNode;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.events.DiscoveryEvent;
import org.apache.ignite.events.EventType;
import org.apache.ignite.lifecycle.LifecycleEventType;

/** This JVM's place in an Ignite cluster: who else is in it, and requests to them. Thread-safe. */
final class Node implements Transport, AutoCloseable {
  static final System.Logger LOG = System.getLogger("dev.goose");

  /**
   * The attribute that workers of every version have, and drivers lack. An old driver prints its
   * value to say why it cannot use the worker.
   */
  private static final String WORKER = "goose.protocol";

  /** The value of that attribute. Workers with another would not hear this node's messages. */
  private static final String BY_MESSAGES = "a newer protocol, of messages";

  /** Completes if this stops without having been closed, as it does when the others drop it. */
  final CompletableFuture<Void> dropped = new CompletableFuture<>();

  /** Is set just before that, and before its requests fail, so that they can say why. */
  volatile boolean wasDropped;

  /** Where nodes with another key answered, if this found none with its own. */
  volatile List<String> untrustedPeers = List.of();

  private final UUID id = UUID.randomUUID();
  private final String address = id.toString();
  private final String name = "goose-" + id;

  /** Only a worker acts on it, since tasks do not run on a driver's heap. */
  final OutOfMemoryWatch memory = new OutOfMemoryWatch(name);

  private final NodeSettings settings;
  private final NodeLog log = new NodeLog(memory::note);
  private final Messenger messenger = new Messenger(this::newThread);
  private final CompletableFuture<Ignite> ignite = new CompletableFuture<>();
  private final NodeFolder folder;
  private volatile boolean closed;

  /** Makes a node that has yet to {@link #join}. It must be given its responder before that. */
  Node(NodeSettings settings) {
    JvmFlags.check();
    this.settings = settings;
    folder = NodeFolder.in(settings.scratch());
  }

  /**
   * Joins the cluster, and returns the port that it took for membership.
   *
   * @param attributes what it tells the others of itself
   */
  @SuppressWarnings("deprecation") // The id must be known first, as requests may come at once.
  int join(Map<String, Object> attributes) {
    try {
      IgniteConfiguration configuration =
          settings
              .toIgnite(name, folder.path(), messenger::attach)
              .setNodeId(id)
              .setGridLogger(log)
              .setLifecycleBeans(
                  event -> {
                    if (event == LifecycleEventType.BEFORE_NODE_STOP) {
                      stopping();
                    }
                  });
      Map<String, Object> told = new HashMap<>(attributes);
      if (settings.slots() > 0) {
        told.put(WORKER, BY_MESSAGES);
        configuration.setFailureHandler(memory.failureHandler());
      }
      configuration.setUserAttributes(told);
      ignite.complete(Ignition.start(configuration));
      log.running = true;
      watchForDrop();
      Discovery discovery = (Discovery) configuration.getDiscoverySpi();
      if (discovery.getRemoteNodes().isEmpty()) {
        untrustedPeers = discovery.untrustedPeers();
        untrustedPeers.forEach(this::warnOfUntrusted);
      }
      return discovery.getLocalPort();
    } catch (RuntimeException e) {
      ignite.completeExceptionally(e);
      close();
      throw e instanceof IgniteException ? settings.cannotJoin(e) : e;
    }
  }

  /** Tells of each worker that is there or joins, perhaps twice; and of each node that goes. */
  void watch(Consumer<String> workerJoined, Consumer<String> left) {
    listen(
        (node, event) -> {
          if (event != EventType.EVT_NODE_JOINED) {
            left.accept(node.id().toString());
          } else if (BY_MESSAGES.equals(node.attribute(WORKER))) {
            workerJoined.accept(node.id().toString());
          } else if (node.attribute(WORKER) != null) {
            LOG.log(
                System.Logger.Level.WARNING,
                "A worker at %s is not used: it needs the driver's version of GOOSE"
                    .formatted(node.addresses()));
          }
        });
  }

  /**
   * Tells of each change of membership by its {@link EventType}. Those who are there count as
   * joining.
   */
  void listen(ObjIntConsumer<ClusterNode> listener) {
    ignite
        .join()
        .events()
        .localListen(
            event -> {
              listener.accept(((DiscoveryEvent) event).eventNode(), event.type());
              return true;
            },
            EventType.EVT_NODE_JOINED,
            EventType.EVT_NODE_LEFT,
            EventType.EVT_NODE_FAILED);
    ignite
        .join()
        .cluster()
        .forRemotes()
        .nodes()
        .forEach(node -> listener.accept(node, EventType.EVT_NODE_JOINED));
  }

  /** Returns whether any other node is a driver's. */
  boolean seesADriver() {
    try {
      return ignite.join().cluster().forRemotes().nodes().stream()
          .anyMatch(node -> node.attribute(WORKER) == null);
    } catch (IllegalStateException stopped) {
      return false;
    }
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public void serve(UnaryOperator<byte[]> responder) {
    messenger.responder = responder;
  }

  @Override
  public CompletableFuture<byte[]> send(String to, byte[] request) {
    return messenger.send(UUID.fromString(to), request);
  }

  @Override
  public void post(String to, byte[] request) {
    messenger.post(UUID.fromString(to), request);
  }

  /**
   * Drops out of the cluster as a killed node does. Unlike {@link #close}, which must follow, this
   * needs none of the node's threads.
   */
  void disconnect() {
    closed = true;
    log.running = false;
    messenger.close();
    ((Discovery) ignite.join().configuration().getDiscoverySpi()).disconnect();
  }

  @Override
  public void close() {
    closed = true;
    log.running = false;
    messenger.close();
    if (Ignition.state(name) == IgniteState.STARTED) { // Otherwise Ignite prints a complaint.
      Ignition.stop(name, true);
    }
    folder.close();
  }

  /** Hears of a drop before Ignite stops the node, and before it calls all the others failed. */
  private void watchForDrop() {
    ignite
        .join()
        .events()
        .localListen(
            event -> {
              stopping();
              return false;
            },
            EventType.EVT_NODE_SEGMENTED);
  }

  private void warnOfUntrusted(String place) {
    LOG.log(
        System.Logger.Level.WARNING,
        "Starting a separate cluster, since the node at %s does not share this one's key. %s"
            .formatted(place, settings.adviceOnKeys()));
  }

  private Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "goose-request");
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler(settings.slots() > 0 ? memory : this::giveUp);
    return thread;
  }

  /** Ends a driver's runs when a message is lost, as for want of memory, so that none hangs. */
  private void giveUp(Thread thread, Throwable fault) {
    stopping();
    LOG.log(System.Logger.Level.ERROR, "This driver could not send a message", fault);
  }

  private void stopping() {
    if (!closed) {
      wasDropped = true;
      messenger.close();
      dropped.complete(null);
    }
  }
}
