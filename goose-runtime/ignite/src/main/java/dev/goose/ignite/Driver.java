package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.ignite.Messages.Request;
import dev.goose.internal.execute.Pass;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A driver's node, the workers that it knows, and its runs. When it is dropped, or left with no
 * worker, it joins anew: two clusters never merge, and the workers may be in another. Thread-safe.
 */
final class Driver implements AutoCloseable {
  private static final Duration BETWEEN_FAILED_JOINS = Duration.ofSeconds(1);

  /** Runs whatever waits for another node. */
  final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          work -> {
            Thread thread = new Thread(work, "goose-driver");
            thread.setDaemon(true);
            return thread;
          });

  /** The workers that are in the cluster. */
  final List<Member> members = new CopyOnWriteArrayList<>();

  final Dispatcher dispatcher;

  private final Network network;
  private final boolean trial;
  private final Duration patience;
  private final Map<UUID, Session> sessions = new ConcurrentHashMap<>();
  private final Map<ClassLoader, SoftReference<ShippedClassPath>> classPaths = new WeakHashMap<>();

  /** Null while it is out of the cluster. */
  private volatile @Nullable Node node;

  private volatile @Nullable GooseException joinFault;
  private Future<?> joining = CompletableFuture.completedFuture(null);

  /** The node that it last gave up, which a rejoining that is cancelled may not have closed. */
  private @Nullable Node retired;

  private int admitted;
  private boolean closed;

  /** Joins a cluster, waiting for a peer as long as a run would wait for a worker. */
  Driver(Network network, boolean trial, Duration patience) {
    this.network = network;
    this.trial = trial;
    this.patience = patience;
    dispatcher = new Dispatcher(this, patience);
    join(patience.plusMillis(1)); // Zero would be no limit.
  }

  /** Waits for a first worker. */
  void awaitWorkers(BooleanSupplier cancelled) {
    BooleanSupplier stop = () -> cancelled.getAsBoolean() || Thread.currentThread().isInterrupted();
    if (!Waiting.until(() -> !members.isEmpty() || stop.getAsBoolean(), patience)) {
      GooseException fault = joinFault;
      throw new GooseException(
          "No worker joined within %s s at %s. %s"
              .formatted(
                  patience.toSeconds(),
                  network.places(),
                  fault == null ? "Start one with: goose worker" : fault.getMessage()));
    } else if (members.isEmpty() && stop.getAsBoolean()) {
      throw new CancellationException("Cancelled while waiting for a worker");
    }
  }

  @Nullable Node node() {
    return node;
  }

  /** Uses a worker no more, as it has left. Whatever it alone held is lost. */
  synchronized void drop(Member member) {
    member.alive = false;
    if (members.remove(member)) {
      if (!sessions.isEmpty()) {
        Node.LOG.log(
            System.Logger.Level.WARNING,
            "Worker '" + member + "' has left, and what it alone held will be computed again");
      }
      if (members.isEmpty()
          && !network.peers().equals(List.of(network.address(member.node.port)))) {
        rejoin(member.node); // Unless it is its own only peer, and could find no other cluster.
      }
    }
  }

  Session session(Pass pass) {
    return pass.run()
        .attachment(
            Session.class,
            () -> {
              Session session = new Session(this, classPathOf(pass.run().loader()), pass);
              sessions.put(session.id, session);
              return session;
            });
  }

  void forget(Session session) {
    sessions.remove(session.id);
  }

  @Override
  public void close() {
    Node last;
    synchronized (this) {
      closed = true;
      joining.cancel(true);
      last = node == null ? retired : node;
      node = null;
    }
    if (last != null) {
      last.close();
    }
    // Idle threads end now. A shutdown would refuse the work of those that are still unwinding.
    threads.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
  }

  private void join(Duration limit) {
    var settings = new NodeSettings(network, LocalWorkers.TEMPORARY, null, trial, limit);
    Node joined = new Node(settings, this::handle);
    if (!adopt(joined)) {
      joined.close();
      return;
    }
    var unused = joined.dropped.thenRun(() -> dropped(joined));
    joined.watch(
        (id, offer) -> admit(joined, id, offer),
        id -> members.stream().filter(member -> member.id.equals(id)).forEach(this::drop));
  }

  private synchronized boolean adopt(Node joined) {
    node = closed ? null : joined;
    joinFault = null;
    return !closed;
  }

  private void dropped(Node old) {
    String cause =
        "the cluster dropped this driver, which had been silent for over %s s, as at a breakpoint or in sleep"
            .formatted(NodeSettings.SILENCE.toSeconds());
    Node.LOG.log(System.Logger.Level.WARNING, "Joining again: " + cause);
    dispatcher.failBegun(
        new GooseException(cause + ", and freed its data. It joins again for the next run."));
    rejoin(old);
  }

  private synchronized void rejoin(Node old) {
    if (old == node) {
      node = null;
      retired = old;
      members.forEach(member -> member.alive = false);
      members.clear();
      joining =
          threads.submit(
              () -> {
                old.close();
                keepJoining();
              });
    }
  }

  private void keepJoining() {
    while (!isClosed()) {
      try {
        join(Duration.ZERO);
        return;
      } catch (GooseException e) {
        joinFault = e;
        Waiting.pause(BETWEEN_FAILED_JOINS);
      }
    }
  }

  private synchronized boolean isClosed() {
    return closed;
  }

  private synchronized void admit(Node through, UUID id, Messages.Offer offer) {
    if (through == node && members.stream().noneMatch(member -> member.id.equals(id))) {
      members.add(new Member(this, through, id, ++admitted, offer));
      threads.execute(dispatcher::dispatch);
    }
  }

  private ShippedClassPath classPathOf(ClassLoader loader) {
    synchronized (classPaths) {
      SoftReference<ShippedClassPath> kept = classPaths.get(loader);
      ShippedClassPath known = kept == null ? null : kept.get();
      if (known == null) {
        known = new ShippedClassPath(loader);
        classPaths.put(loader, new SoftReference<>(known));
      }
      return known;
    }
  }

  private Object handle(Request<?> request) {
    Messages.Download<?> download = (Messages.Download<?>) request;
    Session session = sessions.get(download.run());
    return Depot.serve(session == null ? null : session.depot, download);
  }
}
