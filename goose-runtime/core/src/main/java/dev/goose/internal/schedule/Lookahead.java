package dev.goose.internal.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds the brief jobs that follow each other so closely that asking the scheduler for each would
 * take much of their time, and makes a {@link JobGang} of them. The dispatcher guards it.
 */
public final class Lookahead {
  /** What a member that may wait for a value from another worker costs, beside a job sent alone. */
  public static final double SHARE_OF_A_ROUND_TRIP = 0.4;

  /** A gang pays for itself once this many jobs wait for each other in a row. */
  private static final int LEAST_DEPTH = 4;

  private final Scheduler scheduler;
  private final ReadyQueue ready;
  private final JobTimes times;

  Lookahead(Scheduler scheduler, ReadyQueue ready, JobTimes times) {
    this.scheduler = scheduler;
    this.ready = ready;
    this.times = times;
  }

  /** Returns whether the time of a round trip would matter beside that of some work. */
  public boolean isBrief(double nanos) {
    return nanos < scheduler.batchNanos() / 2.0;
  }

  /** Returns whether a job that has been handed out should soon be back. */
  public boolean isBrief(ScheduledJob job) {
    return isBrief(times.expected(job));
  }

  /** Returns whether the next job is brief, and has a chain of others waiting for it. */
  public boolean seesChain() {
    ScheduledJob job = ready.peek();
    if (job == null || !scheduler.startsOnlyReadyJobs() || !canJoin(job)) {
      return false;
    }
    List<ScheduledJob> waiters = new ArrayList<>();
    for (int depth = 1; depth < LEAST_DEPTH; depth++) {
      waiters.clear();
      job.stage.forEachWaiter(job, waiters::add);
      if (waiters.isEmpty()) {
        return false;
      }
      job = waiters.get(0);
    }
    return true;
  }

  /**
   * Takes the ready jobs, and then those that wait only for the ones taken. It may find none.
   *
   * @param worker one that is free, and has no storage budget
   * @param accepted says whether a job's calls may join, given what they will read
   */
  public JobGang nextGang(
      WorkerCapacity worker, int mostJobs, double mostNanos, Predicate<JobCursor> accepted) {
    JobGang gang = new JobGang(scheduler);
    boolean takesReady = true;
    while (gang.members().size() < mostJobs && gang.nanos() < mostNanos) {
      ScheduledJob job = takesReady ? scheduler.pollReady(worker) : gang.nextCandidate();
      JobCursor calls = job != null && canJoin(job) ? gang.preview(job) : null;
      if (job != null && calls != null && accepted.test(calls)) {
        gang.add(job, calls, times.expected(job));
      } else if (takesReady) {
        takesReady = false;
        if (job != null) {
          ready.add(job);
        }
      } else if (job == null) {
        break;
      }
    }
    return gang;
  }

  private boolean canJoin(ScheduledJob job) {
    return !job.isLoaded() && !job.needsPermits() && !job.waits() && isBrief(job);
  }
}
