package dev.goose.internal.dispatch;

import dev.goose.internal.memory.Headroom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs each piece of work at once, on an idle thread or a new one. A thread that is completing one
 * piece's future takes the first piece that it submits meanwhile, so a chain of jobs wakes nobody.
 * The threads are daemons, so a task that never ends holds up no JVM. Thread-safe.
 */
public final class ThreadCache implements java.util.concurrent.Executor, AutoCloseable {
  private record Work(Runnable code, CompletableFuture<Void> ended) {}

  private final ThreadPoolExecutor threads;

  /** Starts with no thread. Each is named by a prefix and a number. */
  public ThreadCache(String name) {
    AtomicInteger started = new AtomicInteger();
    threads =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            loop -> new CachedThread(loop, name + "-" + started.incrementAndGet()));
  }

  /** Starts some work, and returns what completes when it has ended. */
  public CompletableFuture<?> submit(Runnable code) {
    Work work = new Work(code, new CompletableFuture<>());
    if (!(Thread.currentThread() instanceof CachedThread thread && thread.takeNext(this, work))) {
      threads.execute(() -> ((CachedThread) Thread.currentThread()).runFrom(work));
    }
    return work.ended();
  }

  /**
   * Starts some work once other work has ended, well or badly, and holds no thread meanwhile. The
   * result completes when the future that the work returns does.
   */
  public CompletableFuture<?> submitAfter(
      CompletableFuture<?> earlier, Supplier<CompletableFuture<?>> code) {
    CompletableFuture<CompletableFuture<?>> rest = new CompletableFuture<>();
    return earlier
        .handle((result, fault) -> true)
        .thenCompose(unused -> submit(() -> rest.complete(code.get())))
        .thenCompose(unused -> rest.join());
  }

  @Override
  public void execute(Runnable code) {
    var unused =
        submit(code)
            .whenComplete(
                (result, fault) -> {
                  if (fault != null) {
                    System.getLogger("dev.goose")
                        .log(System.Logger.Level.WARNING, "Work in the background failed", fault);
                  }
                });
  }

  /** Ends the idle threads. Work is still taken, as that of runs which are unwinding must be. */
  @Override
  public void close() {
    threads.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
  }

  private final class CachedThread extends Thread {
    private boolean completing;
    private @Nullable Work next;

    CachedThread(Runnable loop, String name) {
      super(loop, name);
      setDaemon(true);
    }

    boolean takeNext(ThreadCache from, Work work) {
      boolean free = from == ThreadCache.this && completing && next == null;
      next = free ? work : next;
      return free;
    }

    void runFrom(Work first) {
      for (Work work = first; work != null; work = next) {
        next = null;
        Throwable fault = null;
        try {
          work.code().run();
        } catch (RuntimeException | Error e) {
          fault = e;
        }
        Thread.interrupted(); // An interrupt that a task left behind is not meant for the next.
        Headroom.await();
        completing = true;
        try {
          if (fault == null) {
            work.ended().complete(null);
          } else {
            work.ended().completeExceptionally(fault);
          }
        } catch (OutOfMemoryError e) {
          // What was waiting for the work ran out. Any work that it has submitted must still run.
        }
        completing = false;
      }
    }
  }
}
