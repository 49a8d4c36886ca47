package dev.goose.internal.schedule;

import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * The attempts that a run has given up on, after a timeout or a failure elsewhere, and that ignored
 * the interrupt. Each counts against its task's {@code maxConcurrent} until it really ends, since
 * it may still be using what the limit protects. Thread-safe.
 */
public final class AbandonedAttempts {
  private record Entry(TaskId task, CompletableFuture<?> ended, long sinceNanos) {}

  final Duration patience;

  private final List<Entry> running = new CopyOnWriteArrayList<>();

  /** Starts with none, given how long other calls are to wait for one to end. */
  public AbandonedAttempts(Duration patience) {
    this.patience = patience;
  }

  /** Notes an attempt at a step, if its task has a limit. */
  public void add(Step step, CompletableFuture<?> ended) {
    if (step.operation() instanceof Operation.Call call && call.policy().needs().limit() > 0) {
      Entry entry = new Entry(call.task(), ended, System.nanoTime());
      running.add(entry);
      var unused = ended.whenComplete((result, fault) -> running.remove(entry));
    }
  }

  /** Returns whether any attempt is still worth waiting for. */
  public boolean areAwaited() {
    return !running.stream().allMatch(this::isOverdue);
  }

  boolean isEmpty() {
    return running.isEmpty();
  }

  long count(TaskId task) {
    return isEmpty() ? 0 : of(task).count();
  }

  /** Returns how many attempts at a task are no longer worth waiting for. */
  long countOverdue(TaskId task) {
    return of(task).filter(this::isOverdue).count();
  }

  private Stream<Entry> of(TaskId task) {
    return running.stream().filter(entry -> entry.task().equals(task));
  }

  private boolean isOverdue(Entry entry) {
    return System.nanoTime() - entry.sinceNanos() >= patience.toNanos();
  }
}
