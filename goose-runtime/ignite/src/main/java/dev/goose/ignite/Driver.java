package dev.goose.ignite;

import dev.goose.codec.Codec;
import dev.goose.execute.Pass;
import dev.goose.ignite.Messages.Request;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;

/** A driver's node, the workers that it knows, and its runs. Thread-safe. */
final class Driver implements AutoCloseable {
  /** How long the end of a pass or run waits for a worker, which may be frozen. */
  private static final Duration PARTING = Duration.ofSeconds(5);

  /** The classes that one loader has, as they are shipped and as values of them are read. */
  record Code(ClassPath classPath, Codec codec) {}

  /** Runs whatever waits for a worker. */
  final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "goose-driver");
            thread.setDaemon(true);
            return thread;
          });

  private final Node node;
  private final List<Member> members = new CopyOnWriteArrayList<>();
  private final Map<UUID, Session> sessions = new ConcurrentHashMap<>();
  private final Map<ClassLoader, SoftReference<Code>> code = new WeakHashMap<>();
  private int joined;

  Driver(Network network, Path scratch) {
    node = Node.start(network, scratch, new Messages.Nothing(), this::handle);
  }

  /** Starts to track the workers, and tells of each change. */
  void watch(Runnable changed) {
    node.watch(
        (id, offer) -> {
          admit(id, offer);
          changed.run();
        },
        id -> {
          members.stream().filter(member -> member.id.equals(id)).forEach(this::drop);
          changed.run();
        });
  }

  Node node() {
    return node;
  }

  /** Returns the workers that are thought to be alive. */
  List<Member> members() {
    return members;
  }

  /** Waits until the workers' names pass a test or the time is up, and returns whether they do. */
  synchronized boolean awaitMembers(Predicate<List<String>> test, Duration patience)
      throws InterruptedException {
    long end = System.nanoTime() + patience.toNanos();
    while (!test.test(members.stream().map(member -> member.spec.name()).toList())) {
      if (end - System.nanoTime() <= 0) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    return true;
  }

  /** Uses a worker no more. Whatever it alone held is lost. */
  void drop(Member member) {
    member.alive = false;
    members.remove(member);
  }

  Session session(Pass pass) {
    return pass.run()
        .attachment(
            Session.class,
            () -> {
              Session session =
                  new Session(this, codeOf(pass.run().loader()), pass.run().scratch());
              pass.forEachConstant(session::offerInput);
              sessions.put(session.id, session);
              return session;
            });
  }

  void forget(Session session) {
    sessions.remove(session.id);
  }

  /** Returns a worker's reply, or nothing if it is lost. */
  <R> Optional<R> tell(Member member, Request<R> request) {
    try {
      return Optional.of(node.call(member.id, request));
    } catch (NodeLostException e) {
      drop(member);
      return Optional.empty();
    }
  }

  /**
   * Tells several workers at once, even if interrupted, and returns the replies that come in time.
   */
  <R> Map<Member, R> tellAll(List<Member> some, Function<Member, Request<R>> request) {
    Map<Member, Future<Optional<R>>> pending = new LinkedHashMap<>();
    for (Member member : some) {
      if (member.alive && !threads.isShutdown()) {
        pending.put(member, threads.submit(() -> tell(member, request.apply(member))));
      }
    }
    Map<Member, R> replies = new LinkedHashMap<>();
    long end = System.nanoTime() + PARTING.toNanos();
    boolean interrupted = Thread.interrupted();
    try {
      for (Map.Entry<Member, Future<Optional<R>>> reply : pending.entrySet()) {
        try {
          reply
              .getValue()
              .get(end - System.nanoTime(), TimeUnit.NANOSECONDS)
              .ifPresent(value -> replies.put(reply.getKey(), value));
        } catch (TimeoutException e) {
          // It will act on the request if it wakes, and be dropped if it does not.
        }
      }
    } catch (InterruptedException e) {
      interrupted = true;
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause() == null ? null : e.getCause().getMessage(), e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return replies;
  }

  @Override
  public void close() {
    threads.shutdown();
    node.close();
  }

  private synchronized void admit(UUID id, Object offer) {
    if (offer instanceof Messages.Offer worker
        && members.stream().noneMatch(member -> member.id.equals(id))) {
      if (worker.protocol() == Messages.PROTOCOL) {
        members.add(new Member(id, ++joined, worker));
        notifyAll();
      } else {
        System.getLogger("dev.goose")
            .log(
                System.Logger.Level.WARNING,
                "Worker '"
                    + worker.spec().name()
                    + "' runs another version of GOOSE, and is not used");
      }
    }
  }

  private Code codeOf(ClassLoader loader) {
    synchronized (code) {
      SoftReference<Code> kept = code.get(loader);
      Code known = kept == null ? null : kept.get();
      if (known == null) {
        known = new Code(new ClassPath(loader), new Codec(loader));
        code.put(loader, new SoftReference<>(known));
      }
      return known;
    }
  }

  private Object handle(Request<?> request) {
    Session session =
        request instanceof Messages.RunRequest<?> about ? sessions.get(about.run()) : null;
    if (session != null && request instanceof Messages.Fetch fetch) {
      return session.depot.pack(fetch.ids());
    } else if (session != null && request instanceof Messages.Chunk chunk) {
      return session.depot.chunk(chunk.ticket(), chunk.offset());
    }
    throw new IllegalStateException("The driver has closed this run");
  }
}
