package dev.goose.internal.remote.driver;

import dev.goose.graph.Needs;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.Scheduler;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The calls that go to a worker together. Any number of ordinary calls can. But a permit is held,
 * and a side effect is in doubt, until the worker replies, so a call that has either is
 * <i>sensitive</i>: it goes with others only if all are known to be brief. One of the {@link
 * Suspects} goes with none, and nor does a wait. The dispatcher's monitor guards a selection while
 * it is filled, and when its permits go back.
 */
final class CallSelection {
  /** The next few calls of a job. */
  private record NextCalls(JobCursor calls, int count) {}

  private final List<NextCalls> selected = new ArrayList<>();

  /** The steps that it has a permit for. */
  final Set<Step> permitted = new HashSet<>();

  private final RemotePass remote;
  private final RemoteWorker worker;
  private final Scheduler scheduler;
  private final boolean budgeted;
  private final List<Runnable> lent = new ArrayList<>();
  private boolean empty = true;
  private boolean sensitive;
  private boolean alone;
  private boolean full;
  private boolean hasSuspect;
  private boolean waits;
  private double nanos;

  CallSelection(RemotePass remote, RemoteWorker worker) {
    this.remote = remote;
    this.worker = worker;
    scheduler = remote.pass.scheduler();
    budgeted = scheduler.hasBudget(worker.capacity);
  }

  static boolean isEffect(Step step) {
    return step.operation() instanceof Operation.Call call && call.effect();
  }

  /** Returns whether the worker could ever refuse a step's calls a permit. */
  boolean needsPermit(Step step) {
    return !step.policy().needs().equals(Needs.DEFAULT) || isBudgeted(step);
  }

  /** Notes that the first job has the permit for its next call. */
  void permit(Step step) {
    permitted.add(step);
  }

  /** Takes the one call of a job that holds no core, and has its permit. */
  void addWait(JobCursor calls) {
    permit(calls.step());
    add(calls);
    waits = true;
  }

  /** Returns whether it is one call that holds no core. */
  boolean waits() {
    return waits;
  }

  /** Takes as many of a job's next calls as can go, and returns whether that is any. */
  boolean add(JobCursor calls) {
    boolean isSuspect = remote.suspects.contains(calls);
    if (hasSuspect || (isSuspect && !empty)) {
      full = true;
      return false;
    }
    int count = calls.countWhile(step -> (empty || !isSuspect) && take(step));
    hasSuspect = isSuspect && count > 0;
    return count > 0 && selected.add(new NextCalls(calls, count));
  }

  /** Returns whether it is one call, which must have its worker to itself. */
  boolean needsIsolation() {
    return hasSuspect && remote.suspects.needsIsolation(selected.get(0).calls());
  }

  /** Returns whether there is room for more jobs than the scheduler would put in a batch. */
  boolean wantsMore() {
    return sensitive && !alone && !full && nanos < scheduler.batchNanos();
  }

  /** Returns how many calls could be reclaimed, which is none if any holds a permit. */
  int movableCalls() {
    return permitted.isEmpty() ? selected.stream().mapToInt(NextCalls::count).sum() - 1 : 0;
  }

  /** Cuts the calls from their jobs, which needs no lock. */
  List<JobRequest.Part> parts() {
    return selected.stream()
        .map(next -> JobRequest.Part.of(next.calls(), next.count(), List.of()))
        .toList();
  }

  void returnPermits() {
    lent.forEach(Runnable::run);
    lent.clear();
  }

  private boolean take(Step step) {
    boolean needsPermit = needsPermit(step);
    boolean isSensitive = needsPermit || isEffect(step);
    double after = nanos + remote.nanosOf(step);
    if (!empty && (sensitive || isSensitive)) {
      full |= alone || goesAlone(step) || after > scheduler.batchNanos();
      if (full) {
        return false;
      }
    }
    if (needsPermit && !permitted.contains(step) && !borrow(step)) {
      full = true;
      return false;
    }
    alone = empty && isSensitive && goesAlone(step);
    sensitive |= isSensitive;
    waits |= step.policy().needs().waits();
    empty = false;
    nanos = after;
    return true;
  }

  private boolean borrow(Step step) {
    Runnable giveBack = scheduler.lend(step, worker.capacity);
    return giveBack != null && lent.add(giveBack) && permitted.add(step);
  }

  /**
   * A wait would hold up any other call. The storage budget admits calls one by one. And a side
   * effect that may be asked for again, by a retry or a later pass, must be known to have finished
   * as soon as it has.
   */
  private boolean goesAlone(Step step) {
    return step.policy().needs().waits()
        || isBudgeted(step)
        || (isEffect(step)
            && (step.policy().retries() > 0 || remote.pass.run().effects().mayBeAskedAgain()));
  }

  private boolean isBudgeted(Step step) {
    return budgeted && step.policy().writesFiles();
  }
}
