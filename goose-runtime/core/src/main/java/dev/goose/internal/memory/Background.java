package dev.goose.internal.memory;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Work that one daemon thread does on request, and that no fault stops for good. Thread-safe. */
public final class Background {
  private final Runnable work;
  private final ThreadPoolExecutor thread;

  public Background(String name, Runnable work) {
    this.work = work;
    thread =
        new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(1),
            loop -> {
              Thread daemon = new Thread(loop, name);
              daemon.setDaemon(true);
              daemon.setContextClassLoader(null);
              daemon.setUncaughtExceptionHandler((ended, fault) -> {});
              return daemon;
            },
            new ThreadPoolExecutor.DiscardPolicy());
  }

  /** Has the work done once more from its start, however many times this is called meanwhile. */
  public void start() {
    if (thread.getQueue().isEmpty()) {
      thread.execute(this::run);
    }
  }

  private void run() {
    try {
      work.run();
    } catch (RuntimeException e) {
      // Whoever depends on the work does it too, and meets the same fault.
      System.getLogger("dev.goose")
          .log(System.Logger.Level.DEBUG, "Work in the background failed", e);
    }
  }
}
