package dev.goose.ignite;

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
 * The calls that one trip carries. Any number of ordinary calls can go together. But a permit is
 * held, and a side effect is in doubt, until the trip returns, so a call that has either is
 * <i>guarded</i>: it shares a trip only if all of that is known to be brief. The dispatcher's
 * monitor guards a load while it is filled, and when its permits go back.
 */
final class Load {
  /** The next few calls of a job. */
  record Share(JobCursor calls, int count) {}

  final List<Share> shares = new ArrayList<>();

  private final Mission mission;
  private final Member member;
  private final Scheduler scheduler;
  private final boolean budgeted;
  private final Set<Step> permitted = new HashSet<>();
  private final List<Runnable> lent = new ArrayList<>();
  private boolean empty = true;
  private boolean guarded;
  private boolean solitary;
  private boolean full;
  private double nanos;

  Load(Mission mission, Member member) {
    this.mission = mission;
    this.member = member;
    scheduler = mission.pass.scheduler();
    budgeted = scheduler.hasBudget(member.capacity);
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

  /** Takes as many of a job's next calls as can go, and returns whether that is any. */
  boolean add(JobCursor calls) {
    int count = calls.countWhile(this::take);
    return count > 0 && shares.add(new Share(calls, count));
  }

  /** Returns whether there is room for more jobs than the scheduler would put in a batch. */
  boolean wantsMore() {
    return guarded && !solitary && !full && nanos < scheduler.batchNanos();
  }

  /**
   * Returns how many calls could be reclaimed, which is none if any holds a permit for the trip.
   */
  int movableCalls() {
    return permitted.isEmpty() ? shares.stream().mapToInt(Share::count).sum() - 1 : 0;
  }

  void returnPermits() {
    lent.forEach(Runnable::run);
    lent.clear();
  }

  private boolean take(Step step) {
    boolean needsPermit = needsPermit(step);
    boolean guards = needsPermit || isEffect(step);
    double after = nanos + mission.nanosOf(step);
    if (!empty && (guarded || guards)) {
      full |= solitary || goesAlone(step) || after > scheduler.batchNanos();
      if (full) {
        return false;
      }
    }
    if (needsPermit && !permitted.contains(step) && !borrow(step)) {
      full = true;
      return false;
    }
    solitary = empty && guards && goesAlone(step);
    guarded |= guards;
    empty = false;
    nanos = after;
    return true;
  }

  private boolean borrow(Step step) {
    Runnable giveBack = scheduler.lend(step, member.capacity);
    return giveBack != null && lent.add(giveBack) && permitted.add(step);
  }

  /**
   * The storage budget admits calls one by one. And a side effect that may be asked for again, by a
   * retry or a later pass, must be known to have finished as soon as it has.
   */
  private boolean goesAlone(Step step) {
    return isBudgeted(step)
        || (isEffect(step) && (step.policy().retries() > 0 || !mission.pass.run().hasOnePass()));
  }

  private boolean isBudgeted(Step step) {
    return budgeted && step.policy().writesFiles();
  }
}
