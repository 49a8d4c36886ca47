package dev.goose.ignite;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.goose.GooseException;
import dev.goose.spi.NodeLostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteException;
import org.apache.ignite.IgniteMessaging;
import org.apache.ignite.events.DiscoveryEvent;
import org.apache.ignite.events.EventType;
import org.jspecify.annotations.Nullable;

/**
 * Requests and replies, over Ignite's one-way messages. A message starts with a number: a request's
 * is positive, and its reply has the negative of it. One that wants no reply has zero. Thread-safe.
 */
final class Messenger implements AutoCloseable {
  /** How long the cluster has to agree that a node which cannot be reached has gone. */
  private static final Duration FAILURE_DETECTION = NodeSettings.SILENCE.multipliedBy(3);

  private static final Duration IDLE_THREAD = Duration.ofMinutes(1);

  private static final long NO_REPLY = 0;

  private record Awaited(UUID from, CompletableFuture<byte[]> reply) {}

  volatile UnaryOperator<byte[]> responder = UnaryOperator.identity();

  private final ThreadPoolExecutor threads;
  private final AtomicLong lastNumber = new AtomicLong();
  private final Map<Long, Awaited> awaited = new ConcurrentHashMap<>();

  /** The nodes that have had a message, and so have a connection unless it has been idle. */
  private final Map<UUID, IgniteMessaging> connected = new ConcurrentHashMap<>();

  private volatile @Nullable Ignite ignite;
  private volatile boolean closed;

  Messenger(ThreadFactory factory) {
    threads =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_THREAD.toMillis(),
            MILLISECONDS,
            new SynchronousQueue<>(),
            factory,
            new ThreadPoolExecutor.DiscardPolicy());
  }

  /** Starts to listen. Ignite drops the messages that it delivers before this. */
  void attach(Ignite starting) {
    ignite = starting;
    starting.message().localListen(null, (UUID from, byte[] message) -> receive(from, message));
    starting
        .events()
        .localListen(
            event -> {
              forget(((DiscoveryEvent) event).eventNode().id());
              return true;
            },
            EventType.EVT_NODE_LEFT,
            EventType.EVT_NODE_FAILED);
  }

  CompletableFuture<byte[]> send(UUID to, byte[] request) {
    long number = lastNumber.incrementAndGet();
    CompletableFuture<byte[]> reply = new CompletableFuture<>();
    awaited.put(number, new Awaited(to, reply));
    start(to, number, request);
    if (closed) {
      forget(to);
    }
    return reply;
  }

  void post(UUID to, byte[] request) {
    start(to, NO_REPLY, request);
  }

  /** Interrupts the responder, answers no more, and fails what this has asked. */
  @Override
  public void close() {
    closed = true;
    threads.shutdownNow();
    awaited.values().forEach(request -> forget(request.from()));
  }

  private void start(UUID to, long number, byte[] request) {
    byte[] message = message(number, request);
    // Ignite only queues a message if it has a connection, but waits while it makes one.
    Executor sender = connected.containsKey(to) ? Runnable::run : threads;
    sender.execute(
        () -> {
          try {
            transmit(to, message);
          } catch (IgniteException | IllegalStateException e) {
            notSent(number, to, e);
          }
        });
  }

  /** Returns true, which is how a listener tells Ignite to keep it. */
  private boolean receive(UUID from, byte[] message) {
    long number = ByteBuffer.wrap(message).getLong();
    byte[] body = Arrays.copyOfRange(message, Long.BYTES, message.length);
    if (number == NO_REPLY) {
      var unused = responder.apply(body);
    } else if (number > 0) {
      threads.execute(() -> answer(from, number, body));
    } else {
      Awaited request = awaited.remove(-number);
      if (request != null) {
        request.reply().complete(body);
      }
    }
    return true;
  }

  /** An asker waits without limit, so one that cannot be reached is put out of the cluster. */
  private void answer(UUID asker, long number, byte[] request) {
    byte[] reply = message(-number, responder.apply(request));
    // Once this is closed it sends nothing, as a task may have failed only because of that.
    if (!Polling.until(
        () -> closed || tryToTransmit(asker, reply) || !sees(asker), FAILURE_DETECTION)) {
      Objects.requireNonNull(ignite)
          .configuration()
          .getDiscoverySpi()
          .failNode(asker, "Its port for data could not be reached");
    }
  }

  private boolean tryToTransmit(UUID to, byte[] message) {
    try {
      transmit(to, message);
      return true;
    } catch (IgniteException | IllegalStateException e) {
      Node.LOG.log(System.Logger.Level.DEBUG, "Could not answer the node at " + to, e);
      return false;
    }
  }

  private void transmit(UUID to, byte[] message) {
    IgniteMessaging known = connected.get(to);
    if (known != null) {
      known.send(null, message);
    } else {
      Ignite own = Objects.requireNonNull(ignite);
      IgniteMessaging first = own.message(own.cluster().forNodeId(to));
      first.send(null, message);
      connected.put(to, first);
    }
  }

  /** Fails a request, but as a loss only once the cluster agrees that the node has gone. */
  private void notSent(long number, UUID to, RuntimeException fault) {
    connected.remove(to);
    if (!sees(to)) {
      forget(to);
      return;
    }
    String problem =
        "A node is still in the cluster, but did not answer. Is its port for data open? ";
    CompletableFuture.delayedExecutor(FAILURE_DETECTION.toMillis(), MILLISECONDS, threads)
        .execute(() -> fail(number, new GooseException(problem + fault)));
  }

  private void forget(UUID gone) {
    connected.remove(gone);
    awaited.forEach(
        (number, request) -> {
          if (request.from().equals(gone)) {
            fail(number, new NodeLostException(gone.toString()));
          }
        });
  }

  private void fail(long number, Exception cause) {
    Awaited request = awaited.remove(number);
    if (request != null) {
      request.reply().completeExceptionally(cause);
    }
  }

  /** Returns whether this node and another are both in the cluster. */
  private boolean sees(UUID other) {
    try {
      return !closed && Objects.requireNonNull(ignite).cluster().node(other) != null;
    } catch (IllegalStateException stopped) {
      return false;
    }
  }

  private static byte[] message(long number, byte[] body) {
    return ByteBuffer.allocate(Long.BYTES + body.length).putLong(number).put(body).array();
  }
}
