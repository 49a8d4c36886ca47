package dev.goose.internal.schedule;

import dev.goose.annotations.Outcome;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.program.Step;
import dev.goose.internal.store.Handle;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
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

  private static final Crashed OUT_OF_MEMORY = new Crashed(new OutOfMemoryError("Java heap space"));

  static {
    OUT_OF_MEMORY.cause().setStackTrace(new StackTraceElement[0]);
  }

  private final Predicate<Step> tolerates;
  private final Consumer<RunEvent> events;
  private final AtomicReference<@Nullable Ending> ending = new AtomicReference<>();
  private final CountDownLatch ended = new CountDownLatch(1);

  /** Starts with no ending, given which steps may fail without ending the pass. */
  public PassStatus(Predicate<Step> tolerates, Consumer<RunEvent> events) {
    this.events = events;
    this.tolerates = tolerates;
  }

  /** Ends the pass, unless it has ended. */
  public void end(Ending how) {
    if (ending.compareAndSet(null, how)) {
      ended.countDown();
    }
  }

  /** Ends the pass for a fault that is no task's, even if the heap is full. */
  public void crash(Throwable fault) {
    try {
      end(new Crashed(fault));
    } catch (OutOfMemoryError e) {
      end(OUT_OF_MEMORY);
    }
  }

  /** Returns whether the pass has ended. */
  public boolean hasEnded() {
    return ending.get() != null;
  }

  /** Waits a while for the pass to end, and returns whether it has. */
  public boolean await(long nanos) throws InterruptedException {
    return ended.await(nanos, TimeUnit.NANOSECONDS);
  }

  /** Returns how the pass ended, or null if it goes on. */
  public @Nullable Ending ending() {
    return ending.get();
  }

  /** Takes a step's final failure, and returns the handle to write in place of its values. */
  public Handle.Failed fail(Step step, Outcome.Failure<?> failure) {
    // Once the pass has ended, a failure may only be an effect of that.
    if (tolerates.test(step) && !hasEnded()) {
      events.accept(new RunEvent.FailureTolerated(failure));
    }
    return skip(step, new Handle.Failed(failure));
  }

  /** Passes on a failure that a step read, ending the pass if nothing is to take it. */
  public Handle.Failed skip(Step step, Handle.Failed failed) {
    if (!tolerates.test(step)) {
      end(new TaskFailed(failed.failure()));
    }
    return failed;
  }
}
