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
  private final boolean keepGoing;
  private final Consumer<RunEvent> events;
  private final AtomicReference<@Nullable Ending> ending = new AtomicReference<>();
  private final CountDownLatch ended = new CountDownLatch(1);

  /**
   * Starts with no ending.
   *
   * @param tolerates says which steps may fail without ending the pass
   * @param keepGoing whether they all may
   */
  public PassStatus(Predicate<Step> tolerates, boolean keepGoing, Consumer<RunEvent> events) {
    this.keepGoing = keepGoing;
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
  public Handle.Absent fail(Step step, Outcome.Failure<?> failure) {
    // Once the pass has ended, a failure may only be an effect of that.
    if (tolerates(step) && !hasEnded()) {
      events.accept(new RunEvent.FailureTolerated(failure));
    }
    return passOn(step, new Handle.Failed(failure, true));
  }

  /** As {@link #fail}, for a failure that is not some keys' own, and so is never an outcome. */
  public Handle.Absent failAllKeys(Step step, Outcome.Failure<?> failure) {
    if (!keepGoing) {
      end(new TaskFailed(failure));
    }
    var unused = fail(step, failure);
    return new Handle.Failed(failure, false);
  }

  /**
   * Passes on an absence that a step read, ending the pass at a failure that nothing is to take.
   */
  public Handle.Absent passOn(Step step, Handle.Absent absent) {
    if (absent instanceof Handle.Failed failed && !tolerates(step)) {
      end(new TaskFailed(failed.failure()));
    }
    return passOnUnmet(step, absent);
  }

  /**
   * Passes on the absence that a step's conditions gave. A failure here does not end the pass,
   * since one of the later conditions, which were not asked, may skip every reader.
   */
  public Handle.Absent passOnUnmet(Step step, Handle.Absent absent) {
    return absent instanceof Handle.Failed failed && step.space().isRoot()
        ? new Handle.Failed(failed.failure(), false)
        : absent;
  }

  private boolean tolerates(Step step) {
    return keepGoing || tolerates.test(step);
  }
}
