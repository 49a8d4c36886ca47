package dev.goose.internal.remote.driver;

import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.JobGang;
import dev.goose.internal.schedule.Lookahead;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Decides when a pass's jobs go ahead as a gang, and how many. Sending a job that then does not run
 * wastes time, so gangs start small, grow while they finish, and pause when they get nowhere. The
 * dispatcher's monitor guards it.
 */
final class GangPolicy {
  private static final int FIRST_JOBS = 64;
  private static final int MOST_JOBS = 4_096;
  private static final int GROWTH = 4;

  /** A gang that finishes fewer jobs than this has saved nothing. */
  private static final int USEFUL_JOBS = 4;

  /** How long a gang may keep its slots from other runs, and its progress from the driver. */
  private static final double LONGEST_NANOS = 250e6;

  private static final int MOST_LANES = 256;

  private final RemotePass remote;
  private final Scheduler scheduler;
  private final Lookahead lookahead;
  private int mostJobs = FIRST_JOBS;

  // How many more jobs are to go the ordinary way, and how many that was last time.
  private int pauseLeft;
  private int pause;

  GangPolicy(RemotePass remote) {
    this.remote = remote;
    scheduler = remote.pass.scheduler();
    lookahead = scheduler.lookahead();
  }

  /** Returns whether the next jobs should go as a gang to some workers, which are free. */
  boolean wantsGang(List<RemoteWorker> free) {
    return pauseLeft == 0
        && !free.isEmpty()
        && remote.suspects.isEmpty()
        && lookahead.seesChain()
        && free.stream().noneMatch(worker -> scheduler.hasBudget(worker.capacity));
  }

  /** Notes that a job has gone the ordinary way. */
  void noteOrdinaryJob() {
    pauseLeft = Math.max(0, pauseLeft - 1);
  }

  /** Returns the lanes of a new gang, which is none if no job could join one. */
  List<? extends RemoteJob> nextLanes(List<RemoteWorker> free) {
    List<RemoteWorker> slots = new ArrayList<>();
    for (RemoteWorker worker : free) {
      for (int i = 0; i < worker.capacity.freeCores() && slots.size() < MOST_LANES; i++) {
        slots.add(worker);
      }
    }
    int limit = Math.max(mostJobs, Math.min(MOST_JOBS, USEFUL_JOBS * slots.size()));
    JobGang gang =
        lookahead.nextGang(
            free.get(0).capacity, limit, LONGEST_NANOS * slots.size(), GangPolicy::canGoAhead);
    int size = gang.members().size();
    if (size == 0) {
      noteEnd(0, 0);
      return List.of();
    }
    GangLayout layout = new GangLayout(gang, slots, remote.run.backend.messageNanos());
    return new RemoteGang(remote, gang, layout, finished -> noteEnd(size, finished)).lanes;
  }

  private void noteEnd(int size, int finished) {
    pause = finished < USEFUL_JOBS ? Math.min(MOST_JOBS, 2 * pause + USEFUL_JOBS) : 0;
    pauseLeft = pause;
    mostJobs =
        finished == size
            ? Math.max(mostJobs, Math.min(MOST_JOBS, GROWTH * size))
            : Math.max(GROWTH * USEFUL_JOBS, Math.min(mostJobs, 2 * finished));
  }

  /** Side effects and keys are the driver's concern, and a large input decides its job's worker. */
  private static boolean canGoAhead(JobCursor calls) {
    Predicate<Step> plain =
        step -> !CallSelection.isEffect(step) && !(step.operation() instanceof Operation.TakeKeys);
    boolean[] small = {calls.countWhile(plain) == calls.countWhile(step -> true)};
    calls.forEachHeld(
        input ->
            small[0] &=
                !(input instanceof Handle.Failed)
                    && RemoteValue.remoteBytesOf(input) < Messages.CHUNK);
    return small[0];
  }
}
