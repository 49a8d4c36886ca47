package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.annotations.Outcome;
import dev.goose.internal.cache.CacheFailedException;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.remote.protocol.JobMessages;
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
 * slices of whichever of their inputs are lost or pruned. Their side effects are skipped. They take
 * cores and permits as jobs do, and go before them. The dispatcher's monitor guards it.
 */
final class Recovery {
  /** Something to do once some recomputations have ended. */
  private static final class Waiter {
    private final Runnable action;
    private int missing = 1;

    Waiter(Runnable action) {
      this.action = action;
    }
  }

  private final RemotePass remote;
  private final Map<Lineage, Recomputation> underway = new HashMap<>();
  private final Set<Waiter> waiting = new LinkedHashSet<>();

  /** The latest goes first, which finishes with pruned ancestors before more are made. */
  private final Deque<Recomputation> ready = new ArrayDeque<>();

  Recovery(RemotePass remote) {
    this.remote = remote;
  }

  /** Does something once each of some values has been available, or the pass has ended. */
  void await(List<RemoteValue> values, Runnable action) {
    Deque<Recomputation> begun = new ArrayDeque<>();
    register(values, new Waiter(action), begun);
    for (Recomputation recomputation = begun.poll();
        recomputation != null;
        recomputation = begun.poll()) {
      register(recomputation.inputs, new Waiter(recomputation::takeBack), begun);
    }
  }

  /** Returns a job of the first recomputation that a worker has room for, if there is one. */
  @Nullable RemoteJob next(RemoteWorker worker) {
    for (Iterator<Recomputation> each = ready.iterator(); each.hasNext(); ) {
      Recomputation recomputation = each.next();
      CallSelection selection = new CallSelection(remote, worker);
      if (recomputation.calls.nanosUntilRetry() == 0 && selection.add(recomputation.calls)) {
        each.remove();
        return recomputation.jobOn(worker, selection);
      }
    }
    return null;
  }

  boolean isIdle() {
    return underway.isEmpty();
  }

  boolean isPausing() {
    return ready.stream().anyMatch(recomputation -> recomputation.calls.nanosUntilRetry() > 0);
  }

  /** Lets go of all that is not on a worker, once the pass has ended. */
  void abandon() {
    List.copyOf(waiting).forEach(this::wake);
    ready.forEach(Recomputation::end);
    ready.clear();
  }

  private void register(List<RemoteValue> values, Waiter waiter, Deque<Recomputation> begun) {
    waiting.add(waiter);
    for (RemoteValue value : values) {
      if (!value.isAvailable()) {
        Recomputation recomputation = underway.get(value.origin);
        if (recomputation == null) {
          Lineage.Recipe recipe = value.origin.recipe;
          if (recipe == null) {
            failAsForgotten(value);
            break;
          }
          recomputation = new Recomputation(value.origin, recipe);
          underway.put(value.origin, recomputation);
          begun.add(recomputation);
        }
        recomputation.waiters.add(waiter);
        waiter.missing++;
      }
    }
    countDown(waiter);
  }

  private void failAsForgotten(RemoteValue value) {
    remote.pass.crash(
        new GooseException(
            "A worker was lost, and '%s' cannot be computed again: the driver keeps only %s on how values were made. Give the driver more heap with -Xmx."
                .formatted(
                    value.port,
                    Quantities.formatBytes((double) remote.run.lineageLimit.mostBytes))));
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
    return remote.pass.status();
  }

  /** One slice that is to run again. */
  private final class Recomputation {
    private final Lineage lineage;
    private final Lineage.Recipe recipe;
    private final List<RemoteValue> inputs = new ArrayList<>();
    private final List<Waiter> waiters = new ArrayList<>();
    private final JobCursor calls;

    Recomputation(Lineage lineage, Lineage.Recipe recipe) {
      this.recipe = recipe;
      this.lineage = lineage;
      recipe.forEachInput(inputs::add);
      inputs.forEach(RemoteValue::pin); // Their leases may be long dead.
      calls =
          recipe
              .slice()
              .repeat(
                  remote.pass.program(), recipe.inputs(), recipe.calls(), CallSelection::isEffect);
    }

    RemoteJob jobOn(RemoteWorker worker, CallSelection selection) {
      return new RemoteJob(Recovery.this.remote, worker, selection, false) {
        @Override
        JobRequest newRequest() {
          return new JobRequest(this, selection.parts(), recipe.description(), null);
        }

        @Override
        void accept(JobRequest request, JobMessages.@Nullable JobResult result) {
          if (result != null) {
            request.advance(result);
            endIfFatal(result);
          }
        }

        @Override
        void returnCalls() {
          takeBack();
        }
      };
    }

    void takeBack() {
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
      inputs.forEach(RemoteValue::unpin);
    }

    private void adopt() {
      Map<RemoteValue, RemoteValue> copies = new HashMap<>();
      RemoteValue changed = null;
      for (Lineage.Output output : lineage.outputs) {
        Object fresh = calls.register(output.register());
        if (fresh instanceof Handle.Failed failed) {
          status().end(new PassStatus.TaskFailed(failed.failure()));
          return;
        } else if (fresh instanceof RemoteValue copy) {
          copies.put(output.value(), copy);
          changed = copy.summary().matches(output.value().summary()) ? changed : output.value();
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
      copies.forEach(
          (original, copy) -> {
            if (replaceAll || !original.isAvailable()) {
              original.replaceBy(copy);
            }
          });
    }

    private void failAsChanged(RemoteValue value) {
      String message =
          "A worker was lost, and '%s' came out differently when computed again, after its first value had been used."
              .formatted(value.port);
      // An observed value is expected to differ, and the cache can start the request again.
      RuntimeException cause =
          recipe.slice().observes()
              ? new CacheFailedException(CacheFailedException.Kind.VALUE_DIFFERS, message)
              : new GooseException(
                  message + " Make it, and the tasks fused before it, deterministic.");
      List<Object> keys = recipe.slice().soleKeysOf(value.port.step());
      status()
          .end(
              new PassStatus.TaskFailed(
                  new Outcome.Failure<>(value.port.step().name(), keys, cause)));
    }
  }
}
