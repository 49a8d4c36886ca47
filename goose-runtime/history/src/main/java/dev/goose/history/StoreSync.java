package dev.goose.history;

import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.Sample;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that talks to a store, so that no other ever waits on it for long.
 *
 * <p>It works in rounds. Each loads the samples of tasks that have none yet; now and then, and last
 * of all, one also writes the pending runs and rolls up. A batch that fails is kept and sent again
 * under the same ids, so it counts once even if the first try got through. Since one thread both
 * loads and writes, a recorded row is always in exactly one place: pending, in that batch or in the
 * store.
 */
final class StoreSync implements Runnable {
  /** How long callers wait for the store at most, and how often it is written to at most. */
  record Timeouts(Duration lookUp, Duration close, Duration betweenWrites) {
    static final Timeouts DEFAULT =
        new Timeouts(Duration.ofSeconds(2), Duration.ofSeconds(10), Duration.ofSeconds(2));
  }

  /** The pause after a write is so many times as long as the write, to use 1% of a core at most. */
  private static final int PAUSE_FOR_WORK = 100;

  /**
   * The longest pause, and the interval between fetches of other programs' runs, as a multiple of
   * the shortest pause.
   */
  private static final int LONG_PAUSE = 30;

  private final String name;
  private final Supplier<Store> opener;
  private final Collection<TaskHistory> tasks;
  private final Timeouts timeouts;
  private final AtomicBoolean warned = new AtomicBoolean();

  // Guarded by this.
  private long loadsAsked = 1;
  private long loadsDone;
  private boolean worthWaitingFor;
  private boolean closing;
  private boolean closed;

  // Used only by the thread itself.
  private @Nullable Store store;
  private final List<ExecutionRow> batch = new ArrayList<>();
  private long lastReload = System.nanoTime();

  /**
   * Makes the thread's state; {@link #start} starts it.
   *
   * @param tasks a live view of the tasks to load and write
   * @param empty whether the store is known to hold nothing, so that nobody need wait for it to
   *     open
   */
  StoreSync(
      String name,
      Supplier<Store> opener,
      Collection<TaskHistory> tasks,
      boolean empty,
      Timeouts timeouts) {
    this.name = name;
    this.opener = opener;
    this.tasks = tasks;
    this.timeouts = timeouts;
    this.worthWaitingFor = !empty;
  }

  void start() {
    Thread thread = new Thread(this, "goose-history");
    thread.setDaemon(true);
    thread.start();
  }

  /** Asks for new tasks to be loaded, and waits unless the store last failed or kept it waiting. */
  synchronized void awaitLoad() {
    if (worthWaitingFor && !closing) {
      long request = ++loadsAsked;
      notifyAll();
      long deadline = System.nanoTime() + timeouts.lookUp().toNanos();
      while (loadsDone < request && worthWaitingFor && !closed) {
        worthWaitingFor = waitUntil(deadline) && worthWaitingFor;
      }
    }
  }

  /** Has what is left written, and waits a bounded time for that. */
  synchronized void close() {
    // A run that was cancelled by an interrupt still has its finished tasks to record.
    boolean interrupted = Thread.interrupted();
    closing = true;
    notifyAll();
    long deadline = System.nanoTime() + timeouts.close().toNanos();
    while (!closed) {
      if (!waitUntil(deadline)) {
        closed = true;
        warn("the history at " + name + " did not take the last runs in time");
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Logs the first problem, and no later one. */
  void warn(String problem) {
    if (!warned.getAndSet(true)) {
      System.getLogger(History.class.getName())
          .log(
              System.Logger.Level.WARNING, problem + ". Runs go on, but may be planned less well.");
    }
  }

  @Override
  public void run() {
    long nextWrite = System.nanoTime() + timeouts.betweenWrites().toNanos();
    boolean last = false;
    while (!last) {
      long request;
      synchronized (this) {
        while (loadsDone == loadsAsked && !closing && waitUntil(nextWrite)) {}
        request = loadsAsked;
        last = closing;
      }
      boolean answered = attempt(from -> load(from, false));
      synchronized (this) {
        loadsDone = request;
        worthWaitingFor = answered;
        notifyAll();
      }
      long start = System.nanoTime();
      if (last || start - nextWrite >= 0) {
        if (store != null && attempt(this::write) && !last) {
          attempt(this::reload);
        }
        long shortest = timeouts.betweenWrites().toNanos();
        long proportional = PAUSE_FOR_WORK * (System.nanoTime() - start);
        nextWrite =
            System.nanoTime() + Math.max(shortest, Math.min(proportional, LONG_PAUSE * shortest));
      }
    }
    if (store != null) {
      attempt(Store::close);
    }
    synchronized (this) {
      closed = true;
      notifyAll();
    }
  }

  private boolean attempt(Consumer<Store> step) {
    try {
      if (store == null) {
        store = opener.get();
        // Other programs may have left rows. A store that cannot be written may still be read.
        attempt(Store::rollUp);
      }
      step.accept(store);
      return true;
    } catch (StoreException e) {
      warn(String.valueOf(e.getMessage()));
    } catch (RuntimeException | LinkageError e) {
      // SQLite's native library may be missing for this platform, or forbidden to load.
      warn("cannot use the history at " + name + ": " + e);
    }
    return false;
  }

  private void load(Store from, boolean again) {
    Map<String, TaskHistory> wanted = new HashMap<>();
    for (TaskHistory task : tasks) {
      if (again ? task.wasUsedSinceLoad() : !task.isLoaded()) {
        wanted.put(task.task(), task);
      }
    }
    if (!wanted.isEmpty()) {
      Map<String, Sample> samples = from.samples(wanted.keySet());
      for (TaskHistory task : wanted.values()) {
        task.load(samples.getOrDefault(task.task(), Sample.EMPTY));
      }
    }
  }

  private void write(Store to) {
    send(to);
    for (TaskHistory task : tasks) {
      task.drainTo(batch);
    }
    send(to);
    to.rollUp();
  }

  private void send(Store to) {
    if (!batch.isEmpty()) {
      to.add(batch);
      batch.clear();
    }
  }

  private void reload(Store from) {
    if (System.nanoTime() - lastReload >= LONG_PAUSE * timeouts.betweenWrites().toNanos()) {
      load(from, true);
      lastReload = System.nanoTime();
    }
  }

  /** Waits to be notified, and returns false if time ran out or the thread was interrupted. */
  private boolean waitUntil(long deadline) {
    try {
      long left = deadline - System.nanoTime();
      TimeUnit.NANOSECONDS.timedWait(this, left);
      return left > 0;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
