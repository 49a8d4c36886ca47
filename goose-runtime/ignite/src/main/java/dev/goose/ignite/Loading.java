package dev.goose.ignite;

import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.ScheduledJob;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Chooses a pass's next trip, and its worker, under the dispatcher's monitor. */
record Loading(Mission mission, List<Member> members, Consumer<Trip> planned) {
  /** Looks for work for a free core, and returns whether to look again. */
  boolean offer(Member free) {
    Trip repair = mission.recovery.next(free);
    if (repair != null) {
      planned.accept(repair);
      return true;
    }
    List<ScheduledJob> batch = new ArrayList<>(scheduler().next(free.capacity));
    if (batch.isEmpty()) {
      return false;
    }
    batch.removeIf(this::isDoneHere);
    if (!batch.isEmpty()) {
      load(batch, batch.get(0).hasPermit() ? free : place(batch, free));
    }
    return true;
  }

  private void load(List<ScheduledJob> batch, Member member) {
    Load load = new Load(mission, member);
    ScheduledJob first = batch.get(0);
    if (load.needsPermit(first.calls().step())) {
      if (!acquire(first, member)) {
        batch.forEach(scheduler()::handBack);
        return;
      }
      load.permit(first.calls().step());
    }
    List<ScheduledJob> taken = new ArrayList<>(batch.size());
    List<ScheduledJob> refused = new ArrayList<>();
    for (List<ScheduledJob> more = batch; !more.isEmpty(); ) {
      for (ScheduledJob job : more) {
        if (job != first) {
          scheduler().release(job, Double.NaN); // The load takes its own, one for each step.
        }
        (load.add(job.calls()) ? taken : refused).add(job);
      }
      more = new ArrayList<>(load.wantsMore() ? scheduler().next(member.capacity) : List.of());
      more.removeIf(this::isDoneHere);
    }
    refused.forEach(scheduler()::handBack);
    planned.accept(new Trip(mission, member, load, new Trip.Jobs(mission, taken)));
  }

  private boolean acquire(ScheduledJob job, Member member) {
    member.capacity.takeCore(); // The scheduler permits a job that is running.
    boolean acquired = scheduler().acquire(job, member.capacity);
    member.capacity.returnCore();
    return acquired;
  }

  /** Takes a job's next steps if they need no worker, and hands it back if it moved. */
  private boolean isDoneHere(ScheduledJob job) {
    JobCursor calls = job.calls();
    boolean moved = false;
    while (!calls.isDone() && stepHere(calls)) {
      moved = true;
    }
    if (moved) {
      scheduler().handBack(job);
    }
    return moved;
  }

  private boolean stepHere(JobCursor calls) {
    Step step = calls.step();
    if (Load.isEffect(step)
        && mission.pass.run().hasFinished(step, calls.keys(step, calls.cell()))) {
      calls.complete(Handle.of(null));
      return true;
    } else if (step.operation() instanceof Operation.TakeKeys take && calls.order() == null) {
      Object collection = calls.arguments()[0];
      try {
        if (!(collection instanceof Handle)) {
          calls.complete(take.keysOf(collection, mission.pass.program()));
          return true;
        }
      } catch (RuntimeException e) {
        // A worker will meet the same fault, and report it as any other.
      }
    }
    return false;
  }

  /**
   * Picks the free worker that fits the first job, then holds most of the inputs, then is idlest.
   */
  private Member place(List<ScheduledJob> batch, Member fallback) {
    List<Member> free = new ArrayList<>(members);
    free.removeIf(member -> !member.capacity.hasFreeCore());
    if (free.size() < 2) {
      return fallback;
    }
    Map<Member, Double> bytes = new HashMap<>();
    batch.forEach(job -> job.calls().forEachHeld(handle -> Remote.weigh(handle, 1, bytes)));
    return free.stream()
        .max(
            Comparator.<Member, Boolean>comparing(member -> batch.get(0).fits(member.spec))
                .thenComparingDouble(member -> bytes.getOrDefault(member, 0.0))
                .thenComparingInt(member -> member.capacity.freeCores()))
        .orElseThrow();
  }

  private Scheduler scheduler() {
    return mission.pass.scheduler();
  }
}
