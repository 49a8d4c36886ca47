package dev.goose.internal.tables.kernels;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Shares a loop between the calling thread and some helpers. Any thread may stop it. */
public final class ParallelLoop {
  /** Fewer rows than this are done sooner than another thread would wake. */
  public static final int BATCH_ROWS = 1 << 15;

  private final Executor helpers;
  private final int count;
  private volatile boolean stopped;

  public ParallelLoop(Executor helpers, int count) {
    this.helpers = helpers;
    this.count = count;
  }

  /** Has loops end early, with a {@link CancellationException}. */
  public void stop() {
    stopped = true;
  }

  public int count() {
    return count;
  }

  /** Does each of some batches once, with a worker that each thread makes for itself. */
  public void forEach(int batches, Supplier<IntConsumer> workers) {
    AtomicInteger next = new AtomicInteger();
    Runnable loop =
        () -> {
          try {
            IntConsumer worker = workers.get();
            for (int i = next.getAndIncrement();
                i < batches && !stopped;
                i = next.getAndIncrement()) {
              worker.accept(i);
            }
          } finally {
            next.set(batches); // After a failure, the others need not go on.
          }
        };
    List<CompletableFuture<Void>> all = new ArrayList<>();
    for (int i = 1; i < Math.min(count, batches); i++) {
      all.add(CompletableFuture.runAsync(loop, helpers));
    }
    all.add(CompletableFuture.runAsync(loop, Runnable::run));
    try {
      CompletableFuture.allOf(all.toArray(CompletableFuture<?>[]::new)).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    if (stopped) {
      throw new CancellationException();
    }
  }

  /**
   * As {@link #forEach}, for each partition. A batch is of neighbours, whose rows often are too.
   */
  void forEachPartition(Partitions partitions, Supplier<IntConsumer> workers) {
    List<Integer> firsts = new ArrayList<>(List.of(0));
    for (int first = 0, next = 1; next <= partitions.count(); next++) {
      if (next == partitions.count()
          || partitions.start(next) - partitions.start(first) >= 8 * BATCH_ROWS) {
        firsts.add(next);
        first = next;
      }
    }
    forEach(
        firsts.size() - 1,
        () -> {
          IntConsumer worker = workers.get();
          return batch -> {
            for (int i = firsts.get(batch); i < firsts.get(batch + 1); i++) {
              worker.accept(i);
            }
          };
        });
  }
}
