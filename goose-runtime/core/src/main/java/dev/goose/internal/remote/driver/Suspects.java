package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.annotations.Outcome;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.spi.Departure;
import dev.goose.spi.RemoteExecutor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Counts a pass's lost workers against the calls that were on them, and fails a call that ends
 * whichever worker runs it.
 *
 * <p>After one loss, the rest of a job goes a call at a time. A call that is lost again is
 * <i>isolated</i>: it has a worker to itself. Only the loss of that worker fails it, so no call
 * fails for another's fault. Isolation leaves slots idle, which is why it waits for the second
 * loss. Thread-safe, but a job's calls must be the caller's.
 */
final class Suspects {
  private static final int LOSSES_BEFORE_ISOLATION = 2;

  /** A kill may be the call's doing after all, as when the system runs out of memory. */
  private static final int MOST_LOSSES = 8;

  /** How many workers were lost under the call at a position in a job. */
  private record Losses(int position, int count) {}

  private final Pass pass;
  private final RemoteExecutor executor;
  private final Map<JobCursor, Losses> losses = new ConcurrentHashMap<>();

  Suspects(Pass pass, RemoteExecutor executor) {
    this.pass = pass;
    this.executor = executor;
  }

  /** Returns whether no worker has been lost under any call. */
  boolean isEmpty() {
    return losses.isEmpty();
  }

  /** Returns whether a job's calls must go one at a time. */
  boolean contains(JobCursor calls) {
    return !losses.isEmpty() && losses.containsKey(calls);
  }

  /** Returns whether a job's next call must have a worker to itself. */
  boolean needsIsolation(JobCursor calls) {
    // Each loss uses up a retry of a side effect, so it is not exposed to another call twice.
    return lossesOf(calls) >= LOSSES_BEFORE_ISOLATION
        || (contains(calls) && calls.attempt() > 1 && CallSelection.isEffect(calls.step()));
  }

  /**
   * Counts the loss of a worker against the next call of a job, and fails the call if it is to
   * blame. It may wait for the executor, so the caller must not hold the dispatcher's lock.
   *
   * @param repeated whether the call was making a lost value again
   */
  void countLoss(JobCursor calls, RemoteWorker worker, boolean repeated) {
    int count = lossesOf(calls) + 1;
    losses.put(calls, new Losses(calls.cursor(), count));
    if (count > LOSSES_BEFORE_ISOLATION && !pass.status().hasEnded()) {
      Departure departure = executor.departureOf(worker.address);
      if (departure.cause() != Departure.Cause.STOPPED || count >= MOST_LOSSES) {
        fail(calls, worker, explain(departure, count), repeated);
      }
    }
  }

  /** Returns an addition to a message, which names the calls that await isolation, if any do. */
  String describe() {
    String named =
        losses.keySet().stream()
            .filter(calls -> lossesOf(calls) >= LOSSES_BEFORE_ISOLATION)
            .map(Suspects::nameOf)
            .sorted()
            .collect(Collectors.joining(", "));
    return named.isEmpty()
        ? ""
        : ". Workers were lost more than once while they ran %s, which may crash them or call System.exit. Have them restarted, so that it can fail alone"
            .formatted(named);
  }

  private int lossesOf(JobCursor calls) {
    Losses known = losses.get(calls);
    return known == null ? 0 : known.position() == calls.cursor() ? known.count() : 1;
  }

  private void fail(JobCursor calls, RemoteWorker worker, Throwable cause, boolean repeated) {
    Step step = calls.step();
    var failure = new Outcome.Failure<>(step.name(), keysOf(calls), cause, worker.toString());
    // These are never outcomes when a runner meets them either.
    if (repeated
        || cause instanceof OutOfMemoryError
        || step.space().isRoot()
        || !(step.operation() instanceof Operation.Call)
        || calls.cacheAction() instanceof CacheAction.Load) {
      pass.status().end(new PassStatus.TaskFailed(failure));
    } else {
      calls.completeAll(pass.status().fail(step, failure));
      pass.countSettled(1);
    }
  }

  private static Throwable explain(Departure departure, int count) {
    String detail = departure.detail().isEmpty() ? "" : departure.detail() + " ";
    return departure.cause() == Departure.Cause.OUT_OF_MEMORY
        ? new OutOfMemoryError(
            "Its worker ran out of memory and was lost, even when it ran alone there. %sGive Java more with -Xmx, or split the task's work among more keys."
                .formatted(detail))
        : new GooseException(
            "%d workers were lost while they ran it, and the last ran nothing else. %sLook for a crash in native code, a call of System.exit, or more memory than the machine has."
                .formatted(count, detail));
  }

  private static String nameOf(JobCursor calls) {
    List<Object> keys = keysOf(calls);
    return "'"
        + calls.step().name()
        + "'"
        + (keys.isEmpty() ? "" : " for key " + (keys.size() == 1 ? keys.get(0) : keys));
  }

  private static List<Object> keysOf(JobCursor calls) {
    return calls.keys(calls.step(), calls.cell());
  }
}
