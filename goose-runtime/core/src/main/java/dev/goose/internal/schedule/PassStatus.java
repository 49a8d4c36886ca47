package dev.goose.internal.schedule;

import dev.goose.annotations.Outcome;
import dev.goose.internal.program.Step;
import dev.goose.internal.store.Handle;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How a pass ends: the first ending given stands. Thread-safe. */
public final class PassStatus {
  /** The ways to end. */
  public sealed interface Ending {}

  /** Every job is done. */
  public record Completed() implements Ending {}

  /** The caller gave up. */
  public record Cancelled() implements Ending {}

  /** A task failed, and something that takes no outcomes needed it. */
  public record TaskFailed(Outcome.Failure<?> failure) implements Ending {}

  /** Something other than a task threw, such as an optimiser. */
  public record Crashed(Throwable cause) implements Ending {}

  private final Predicate<Step> tolerates;
  private final AtomicReference<@Nullable Ending> ending = new AtomicReference<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final Queue<Outcome.Failure<?>> tolerated = new ConcurrentLinkedQueue<>();

  /** Starts with no ending, given which steps may fail without ending the pass. */
  public PassStatus(Predicate<Step> tolerates) {
    this.tolerates = tolerates;
  }

  /** Ends the pass, unless it has ended. */
  public void end(Ending how) {
    if (ending.compareAndSet(null, how)) {
      ended.countDown();
    }
  }

  /** Returns whether the pass has ended. */
  public boolean hasEnded() {
    return ending.get() != null;
  }

  /** Waits a while for the pass to end, and returns whether it has. */
  public boolean await(long millis) throws InterruptedException {
    return ended.await(millis, TimeUnit.MILLISECONDS);
  }

  /** Returns how the pass ended, or null if it goes on. */
  public @Nullable Ending ending() {
    return ending.get();
  }

  /** Takes a step's final failure, and returns the handle to write in place of its values. */
  public Handle.Failed fail(Step step, Outcome.Failure<?> failure) {
    if (tolerates.test(step)) {
      tolerate(failure);
    }
    return skip(step, new Handle.Failed(failure));
  }

  /** Lists a failure that outcomes will take, unless it comes of the pass having ended. */
  public void tolerate(Outcome.Failure<?> failure) {
    if (!hasEnded()) {
      tolerated.add(failure);
    }
  }

  /** Passes on a failure that a step read, ending the pass if nothing is to take it. */
  public Handle.Failed skip(Step step, Handle.Failed failed) {
    if (!tolerates.test(step)) {
      end(new TaskFailed(failed.failure()));
    }
    return failed;
  }

  /** Returns the failures that did not end the pass. */
  public List<Outcome.Failure<?>> tolerated() {
    return List.copyOf(tolerated);
  }
}
