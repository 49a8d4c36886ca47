package dev.goose.internal.remote.driver;

import static java.util.Objects.requireNonNull;

import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.JobMessages.JobResult;
import dev.goose.internal.remote.protocol.JobMessages.SliceResult;
import dev.goose.internal.schedule.JobGang;
import dev.goose.internal.schedule.JobGang.Member;
import dev.goose.internal.schedule.ScheduledJob;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.store.Gathered;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link JobGang} on the workers: one remote job for each lane of its layout.
 *
 * <p>A lane stops early if it meets anything but a small value in good time, and one that is stuck
 * is reclaimed. Once every lane has reported, the results are applied in the gang's order, as if
 * each member had been sent alone. Those that rest on a lane that was lost are discarded. The
 * dispatcher's monitor guards it.
 */
final class RemoteGang {
  /** How much longer than planned a lane may take before an idle worker can have its calls. */
  private static final double OVERRUN = 1.25;

  /** How soon the others are reclaimed, after one lane has stopped early. */
  private static final long STOPPING_NANOS = 2_000_000;

  /** How many of a lane's members must get messages, for its times to say what each costs. */
  private static final int LEAST_MEASURED = 16;

  final List<Lane> lanes = new ArrayList<>();

  private final RemotePass remote;
  private final Scheduler scheduler;
  private final JobGang gang;
  private final GangLayout layout;
  private final JobMessages.Gang description;
  private final IntConsumer onEnd;
  private final long startNanos = System.nanoTime();
  private int unreported;

  /**
   * Takes a core for each lane.
   *
   * @param onEnd told how many members were finished
   */
  RemoteGang(RemotePass remote, JobGang gang, GangLayout layout, IntConsumer onEnd) {
    this.remote = remote;
    this.gang = gang;
    this.layout = layout;
    this.onEnd = onEnd;
    scheduler = remote.pass.scheduler();
    List<JobMessages.LaneAddress> jobs = new ArrayList<>();
    for (GangLayout.PlannedLane planned : layout.lanes) {
      Lane lane = new Lane(planned);
      lanes.add(lane);
      jobs.add(new JobMessages.LaneAddress(planned.worker().address, lane.id));
    }
    description = new JobMessages.Gang(jobs, RemoteJob.RECLAIM_NANOS + scheduler.batchNanos());
    unreported = lanes.size();
  }

  private void noteReported(Lane lane) {
    if (!lane.isComplete()) {
      lanes.forEach(Lane::reclaimSoon);
    }
    if (--unreported == 0) {
      int finished = 0;
      for (Member member : gang.members()) {
        finished += lanes.get(layout.laneOf(member)).settle(member) ? 1 : 0;
      }
      lanes.forEach(Lane::uncountUses);
      long nanos = System.nanoTime() - startNanos;
      lanes.stream()
          .mapToLong(each -> each.nanosForEachReceiver(nanos))
          .min()
          .ifPresent(remote.run.backend::measureGang);
      onEnd.accept(finished);
    }
  }

  /** The members that go to one slot. */
  final class Lane extends RemoteJob {
    private final List<Member> members;

    // Set on the thread that reads a reply, and used once the lane has reported.
    private volatile @Nullable JobRequest request;
    private volatile @Nullable JobResult first;
    private volatile @Nullable JobResult afterReclaim;

    private boolean reclaimed;
    private boolean ended;
    private int settled;

    /** The member that was running at a reclaim, until the result of its call has been applied. */
    private @Nullable ScheduledJob kept;

    Lane(GangLayout.PlannedLane planned) {
      super(
          RemoteGang.this.remote,
          planned.worker(),
          new CallSelection(RemoteGang.this.remote, planned.worker()),
          scheduler.lookahead().isBrief(layout.nanos()));
      members = planned.members();
      allowReclaimAfter(RECLAIM_NANOS + (long) (OVERRUN * layout.nanos()));
    }

    @Override
    boolean involves(RemoteWorker other) {
      return lanes.stream().anyMatch(lane -> lane.worker == other);
    }

    @Override
    JobRequest newRequest() {
      List<JobRequest.Part> parts = new ArrayList<>(members.size());
      for (Member member : members) {
        int count = member.calls.countWhile(step -> true);
        parts.add(JobRequest.Part.of(member.calls, count, layout.destinationsOf(member)));
      }
      JobRequest made = new JobRequest(this, parts, null, description);
      request = made;
      return made;
    }

    @Override
    void accept(JobRequest answered, @Nullable JobResult result) {
      if (result == null) {
        return;
      }
      report(result);
      if (result.afterReclaim()) {
        afterReclaim = result;
      } else {
        first = result;
      }
    }

    @Override
    void acceptSoFar(JobRequest answered, JobResult soFar) {
      accept(answered, soFar);
      synchronized (remote.run.backend.dispatcher) {
        reclaimed = true;
        noteReported(this);
      }
    }

    @Override
    void returnCalls() {
      ended = true;
      if (!reclaimed) {
        noteReported(this);
      } else if (unreported == 0) {
        settleKeptCall();
      }
    }

    private boolean isComplete() {
      JobResult result = first;
      return !reclaimed && result != null && result.slices().size() == members.size();
    }

    private void reclaimSoon() {
      allowReclaimAfter(STOPPING_NANOS);
    }

    /** Shares the gang's time outside this lane's calls among its members that got messages. */
    private long nanosForEachReceiver(long gangNanos) {
      long receivers = members.stream().filter(layout::readsFromAnotherWorker).count();
      if (!isComplete() || receivers < LEAST_MEASURED) {
        return Long.MAX_VALUE;
      }
      long inCalls = requireNonNull(first).slices().stream().mapToLong(SliceResult::nanos).sum();
      return (gangNanos - inCalls) / receivers;
    }

    /** Leaves counted only the uses by members whose results were applied. */
    private void uncountUses() {
      JobRequest sent = request;
      if (sent != null) {
        sent.uncountUses();
      }
    }

    /** Applies what became of the next of its members, and returns whether that is finished. */
    private boolean settle(Member member) {
      int index = settled++;
      List<SliceResult> results = first == null ? List.of() : first.slices();
      ScheduledJob job = index < results.size() ? gang.load(member) : null;
      boolean wasRunning = reclaimed && index == results.size() - 1;
      if (job != null) {
        requireNonNull(request).advance(index, results.get(index));
      } else {
        if (index < results.size()) {
          discard(results.get(index));
          gang.forEachInput(member, this::dropIfChangeable);
        }
        gang.release(member);
      }
      boolean finished = job != null && job.calls().isDone();
      if (wasRunning) {
        keep(job, index);
      } else if (job != null) {
        scheduler.handBack(job);
      }
      return finished;
    }

    private void keep(@Nullable ScheduledJob running, int index) {
      kept = running;
      if (running != null) {
        requireNonNull(request).keepOnlyNextCallOf(index);
        scheduler.split(running);
      }
      if (ended) {
        settleKeptCall();
      }
    }

    private void settleKeptCall() {
      JobResult result = afterReclaim;
      ScheduledJob job = kept;
      if (result != null && job != null) {
        requireNonNull(request).advance(result);
      } else if (result != null) {
        result.slices().forEach(this::discard);
      }
      if (job != null) {
        scheduler.handBack(job);
      }
    }

    private void discard(SliceResult result) {
      for (Object written : result.written()) {
        if (written instanceof JobMessages.NewValue value) {
          remote.run.channel(worker).free(value.id(), true);
        }
      }
    }

    /** A value's only reader may change it, so a second try must not get the same copy. */
    private void dropIfChangeable(Object input) {
      if (input instanceof Gathered gathered) {
        remote.free(gathered);
        gathered.cells().forEach(this::dropIfChangeable);
      } else if (input instanceof RemoteValue value
          && !remote.pass.context().isShared(value.port)) {
        value.loseCopyOn(worker);
      }
    }
  }
}
