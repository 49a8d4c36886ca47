package dev.goose.internal.schedule;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Jobs that are handed out together, though some wait for others among them. Their workers pass
 * each other the values, and so need not ask the scheduler between steps.
 *
 * <p>A member holds nothing while it is away: its registers only show what it will read. When the
 * results are back, the owner goes through the members in order, and either {@linkplain #load
 * loads} each and hands it back as it would any job, or {@linkplain #release releases} it to run
 * later. The dispatcher guards it.
 */
public final class JobGang {
  /** One job of a gang, with its place in the gang's order and its expected time. */
  public static final class Member {
    public final int position;
    public final JobCursor calls;
    public final double nanos;

    private final ScheduledJob job;

    private Member(int position, ScheduledJob job, JobCursor calls, double nanos) {
      this.position = position;
      this.job = job;
      this.calls = calls;
      this.nanos = nanos;
    }
  }

  /** Stands in a member's register for a value that an earlier member will leave in its own. */
  public record Pending(int producer, int register) {}

  private record Slot(Grid grid, int index) {}

  private final Scheduler scheduler;
  private final List<Member> members = new ArrayList<>();
  private final Map<Slot, Pending> exports = new HashMap<>();

  /** How many of the things that each other job waits for are members. */
  private final Map<ScheduledJob, Integer> met = new HashMap<>();

  private final Queue<ScheduledJob> candidates = new ArrayDeque<>();
  private double nanos;

  JobGang(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Returns the members, each after those that it reads. */
  public List<Member> members() {
    return Collections.unmodifiableList(members);
  }

  /**
   * Hands out a member as an ordinary job; or returns null if it still waits, or the pass is over.
   */
  public @Nullable ScheduledJob load(Member member) {
    ScheduledJob job = member.job;
    if (job.missing > 0 || scheduler.status().hasEnded()) {
      return null;
    }
    job.inGang = false;
    scheduler.handOut(job);
    return job;
  }

  /** Leaves a member to be run later, from its first call. */
  public void release(Member member) {
    member.job.inGang = false;
    if (member.job.missing == 0) {
      member.job.stage.enqueue(member.job);
    }
  }

  /** Visits those of a member's inputs that have been written by now. */
  public void forEachInput(Member member, Consumer<Object> visit) {
    member.job.stage.forEachImport(
        member.job,
        (register, grid, slot) -> {
          Object handle = grid.handles[slot];
          if (handle != null) {
            visit.accept(handle);
          }
        });
  }

  /** Returns the expected time of all the members. */
  double nanos() {
    return nanos;
  }

  /** Returns the next job that waits only for members, those nearest to being ready first. */
  @Nullable ScheduledJob nextCandidate() {
    return candidates.poll();
  }

  /** Returns the calls of a job that is ready or a candidate, showing what they will read. */
  JobCursor preview(ScheduledJob job) {
    JobCursor calls = job.stage.cursorOf(job);
    job.stage.forEachImport(
        job,
        (register, grid, slot) -> {
          Object handle = grid.handles[slot];
          calls.registers[register] =
              handle != null ? handle : requireNonNull(exports.get(new Slot(grid, slot)));
        });
    return calls;
  }

  void add(ScheduledJob job, JobCursor calls, double expectedNanos) {
    int position = members.size();
    members.add(new Member(position, job, calls, expectedNanos));
    nanos += expectedNanos;
    job.inGang = true;
    job.preview = calls;
    job.stage.forEachExport(
        job,
        (register, grid, slot) ->
            exports.put(new Slot(grid, slot), new Pending(position, register)));
    job.stage.forEachWaiter(
        job,
        waiter -> {
          if (met.merge(waiter, 1, Integer::sum) == waiter.missing) {
            candidates.add(waiter);
          }
        });
  }
}
