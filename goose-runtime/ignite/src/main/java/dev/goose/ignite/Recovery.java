package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.annotations.Outcome;
import dev.goose.internal.execute.Pass;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.store.Handle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a pass's lost values again, by running the slices that made them, and before those the
 * slices of whichever of their inputs are lost or pruned. Their side effects are skipped. Repairs
 * take cores and permits as jobs do, and go before them. The dispatcher's monitor guards it.
 */
final class Recovery {
  /** Something to do once some repairs have ended. */
  private static final class Waiter {
    private final Runnable action;
    private int missing = 1;

    Waiter(Runnable action) {
      this.action = action;
    }
  }

  private final Mission mission;
  private final Map<Lineage, Repair> underway = new HashMap<>();
  private final Set<Waiter> waiting = new LinkedHashSet<>();

  /** The latest goes first, which finishes with pruned ancestors before more are made. */
  private final Deque<Repair> ready = new ArrayDeque<>();

  Recovery(Mission mission) {
    this.mission = mission;
  }

  /** Does something once each of some values has been available, or the pass has ended. */
  void await(List<Remote> values, Runnable action) {
    Deque<Repair> begun = new ArrayDeque<>();
    enlist(values, new Waiter(action), begun);
    for (Repair repair = begun.poll(); repair != null; repair = begun.poll()) {
      enlist(repair.inputs, new Waiter(repair::takeBack), begun);
    }
  }

  /** Returns a trip for the first repair that a worker has room for, if there is one. */
  @Nullable Trip next(Member member) {
    for (Iterator<Repair> each = ready.iterator(); each.hasNext(); ) {
      Repair repair = each.next();
      Load load = new Load(mission, member);
      if (repair.calls.nanosUntilRetry() == 0 && load.add(repair.calls)) {
        each.remove();
        return new Trip(mission, member, load, repair);
      }
    }
    return null;
  }

  boolean isPausing() {
    return ready.stream().anyMatch(repair -> repair.calls.nanosUntilRetry() > 0);
  }

  /** Lets go of all that is not out on a trip, once the pass has ended. */
  void abandon() {
    List.copyOf(waiting).forEach(this::wake);
    ready.forEach(Repair::end);
    ready.clear();
  }

  private void enlist(List<Remote> values, Waiter waiter, Deque<Repair> begun) {
    waiting.add(waiter);
    for (Remote value : values) {
      if (!value.isAvailable()) {
        Repair repair = underway.get(value.origin);
        if (repair == null) {
          repair = new Repair(value.origin);
          underway.put(value.origin, repair);
          begun.add(repair);
        }
        repair.waiters.add(waiter);
        waiter.missing++;
      }
    }
    countDown(waiter);
  }

  private void countDown(Waiter waiter) {
    if (--waiter.missing == 0) {
      wake(waiter);
    }
  }

  private void wake(Waiter waiter) {
    if (waiting.remove(waiter)) {
      waiter.action.run();
    }
  }

  private PassStatus status() {
    return mission.pass.status();
  }

  /** One slice that is to run again. */
  private final class Repair implements Trip.Owner {
    private final Lineage lineage;
    private final List<Remote> inputs = new ArrayList<>();
    private final List<Waiter> waiters = new ArrayList<>();
    private final JobCursor calls;

    Repair(Lineage lineage) {
      this.lineage = lineage;
      lineage.inputs.forEach(input -> Remote.forEachIn(input, inputs::add));
      inputs.forEach(Remote::pin); // Their leases may be long dead.
      calls =
          lineage.slice.repeat(
              mission.pass.program(), lineage.inputs, lineage.calls, Load::isEffect);
    }

    @Override
    public void send(Errand errand) {
      Messages.Account account = errand.run();
      if (account != null && account.fatal() != null) {
        status().end(new PassStatus.TaskFailed(account.fatal()));
      }
    }

    @Override
    public Pass.Brief original() {
      return lineage.brief;
    }

    @Override
    public void release() {}

    @Override
    public void takeBack() {
      if (status().hasEnded()) {
        end();
      } else if (calls.isDone()) {
        adopt();
        end();
        waiters.forEach(Recovery.this::countDown);
      } else {
        ready.push(this);
      }
    }

    private void end() {
      underway.remove(lineage);
      calls.forEachWritten((register, port, handle) -> Handle.release(handle));
      inputs.forEach(Remote::unpin);
    }

    private void adopt() {
      Map<Remote, Remote> twins = new HashMap<>();
      Remote changed = null;
      for (Lineage.Output output : lineage.outputs) {
        Object fresh = calls.register(output.register());
        if (fresh instanceof Handle.Failed failed) {
          status().end(new PassStatus.TaskFailed(failed.failure()));
          return;
        } else if (fresh instanceof Remote twin) {
          twins.put(output.value(), twin);
          changed =
              twin.digest().checksum() == output.value().digest().checksum()
                  ? changed
                  : output.value();
        } else {
          failAsChanged(output.value());
          return;
        }
      }
      if (changed != null && lineage.uses.get() > 0) {
        failAsChanged(changed);
        return;
      }
      boolean replaceAll = changed != null;
      twins.forEach(
          (original, twin) -> {
            if (replaceAll || !original.isAvailable()) {
              original.replaceBy(twin);
            }
          });
    }

    private void failAsChanged(Remote value) {
      var cause =
          new GooseException(
              "A worker was lost, and '%s' came out differently when computed again, after its first value had been used. Make it, and the tasks fused before it, deterministic."
                  .formatted(value.port));
      List<Object> keys = lineage.slice.soleKeysOf(value.port.step());
      status()
          .end(
              new PassStatus.TaskFailed(
                  new Outcome.Failure<>(value.port.step().name(), keys, cause)));
    }
  }
}
