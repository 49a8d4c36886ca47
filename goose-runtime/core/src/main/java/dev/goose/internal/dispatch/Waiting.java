package dev.goose.internal.dispatch;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A wait that has a limit. An interrupt does not cut it short, and stays set. */
public final class Waiting {
  /** How often to look at something that tells nobody when it changes. */
  public static final Duration POLL = Duration.ofMillis(20);

  private Waiting() {}

  /** Returns whether all of some work has ended, well or badly, within a time. */
  public static boolean within(Duration limit, Collection<? extends Future<?>> work) {
    long end = System.nanoTime() + limit.toNanos();
    boolean interrupted = false;
    for (Future<?> each : work) {
      while (!each.isDone() && end - System.nanoTime() > 0) {
        try {
          each.get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (ExecutionException | TimeoutException e) {
          break;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return work.stream().allMatch(Future::isDone);
  }

  public static void pause(Duration time) {
    within(time, List.of(new CompletableFuture<>()));
  }
}
