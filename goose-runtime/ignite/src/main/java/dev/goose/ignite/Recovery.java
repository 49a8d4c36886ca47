package dev.goose.ignite;

import dev.goose.annotations.Outcome;
import dev.goose.execute.Pass;
import dev.goose.program.Step;
import dev.goose.schedule.Calls;
import dev.goose.schedule.Handle;
import dev.goose.schedule.Verdict;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes lost values again, by running the slices that made them, and before those the slices of
 * whichever of their inputs are lost or pruned. No side effect is among them, as each runs in a
 * slice of its own whose only result the driver holds.
 */
final class Recovery {
  private static final long POLL_MILLIS = 20;

  /** A value to make, and its origin's inputs once they are pinned. */
  private static final class Goal {
    final Remote target;
    @Nullable List<Remote> inputs;

    Goal(Remote target) {
      this.target = target;
    }
  }

  private final Session session;
  private final Pass pass;
  private final Dispatcher dispatcher;
  private final Verdict verdict;

  Recovery(Session session, Pass pass, Dispatcher dispatcher) {
    this.session = session;
    this.pass = pass;
    this.dispatcher = dispatcher;
    verdict = pass.verdict();
  }

  /** Returns once each value has been available, or the pass has ended badly. */
  void recover(List<Remote> lost) throws InterruptedException {
    Deque<Goal> goals = new ArrayDeque<>();
    lost.forEach(remote -> goals.add(new Goal(remote)));
    synchronized (session.recovering) {
      try {
        while (!goals.isEmpty() && !verdict.isReached()) {
          advance(goals);
        }
      } finally {
        goals.forEach(Recovery::unpin);
      }
    }
  }

  private void advance(Deque<Goal> goals) throws InterruptedException {
    Goal goal = goals.element();
    if (goal.target.isAvailable()) {
      unpin(goals.pop());
      session.flush();
      return;
    }
    if (goal.inputs == null) {
      List<Remote> inputs = new ArrayList<>();
      goal.target.origin.inputs.forEach(input -> Remote.forEachIn(input, inputs::add));
      inputs.forEach(Remote::pin);
      goal.inputs = inputs;
    }
    int before = goals.size();
    goal.inputs.stream()
        .filter(input -> !input.isAvailable())
        .forEach(input -> goals.push(new Goal(input)));
    if (goals.size() == before) {
      replay(goal.target.origin);
    }
  }

  private static void unpin(Goal goal) {
    if (goal.inputs != null) {
      goal.inputs.forEach(Remote::unpin);
    }
  }

  /** Runs a slice again, and gives up without a word if another worker is lost meanwhile. */
  private void replay(Lineage lineage) throws InterruptedException {
    // Pins keep the inputs, whose leases may be long dead.
    Calls calls = lineage.slice.borrow(pass.program(), lineage.inputs);
    try {
      while (!calls.isDone() && !verdict.isReached()) {
        TimeUnit.NANOSECONDS.sleep(calls.nanosUntilRetry());
        if (!runNextSlice(calls)) {
          return;
        }
      }
      if (!verdict.isReached()) {
        adopt(lineage, calls);
      }
    } finally {
      calls.forEachWritten((register, port, handle) -> Handle.release(handle));
    }
  }

  private boolean runNextSlice(Calls calls) throws InterruptedException {
    Step step = calls.step();
    Member member = workerFor(step);
    if (member == null) {
      return false;
    }
    try {
      Errand errand = new Errand(session, pass, member);
      errand.add(calls, calls.slice(each -> false));
      Messages.Done done = errand.run(Long.MAX_VALUE);
      if (done != null && done.fatal() != null) {
        verdict.end(new Verdict.TaskFailed(done.fatal()));
      }
      return done != null;
    } finally {
      dispatcher.endRepeat(pass, step);
    }
  }

  /** Waits for a worker that can hold a step, and for a turn under its limit on concurrency. */
  private @Nullable Member workerFor(Step step) throws InterruptedException {
    long start = System.nanoTime();
    do {
      Member member =
          session.driver.members().stream()
              .filter(each -> each.spec.fits(step.policy().needs()))
              .max(Comparator.comparingInt(each -> each.capacity.freeCores()))
              .orElse(null);
      if (member == null) {
        dispatcher.failIfPatienceIsOut(verdict, start);
      } else if (dispatcher.startRepeat(pass, step)) {
        return member;
      }
    } while (!verdict.await(POLL_MILLIS));
    return null;
  }

  private void adopt(Lineage lineage, Calls again) {
    Map<Remote, Remote> twins = new HashMap<>();
    Remote changed = null;
    for (Map.Entry<Integer, Object> output : lineage.outputs.entrySet()) {
      if (output.getValue() instanceof Remote original) {
        Object fresh = again.register(output.getKey());
        if (fresh instanceof Handle.Failed failed) {
          verdict.end(new Verdict.TaskFailed(failed.failure()));
          return;
        } else if (!(fresh instanceof Remote twin)) {
          failAsChanged(original);
          return;
        } else {
          twins.put(original, twin);
          changed = twin.digest().equals(original.digest()) ? changed : original;
        }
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
        new IllegalStateException(
            "A worker was lost, and '%s' came out differently when computed again, after its first value had been used. Make it, and the tasks fused before it, deterministic."
                .formatted(value.port));
    verdict.end(
        new Verdict.TaskFailed(
            new Outcome.Failure<>(
                value.port.step().name(), value.origin.slice.keysOf(value.port.step()), cause)));
  }
}
