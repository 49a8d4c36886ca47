package dev.goose.internal.dispatch;

import dev.goose.internal.execute.Timeouts;
import dev.goose.internal.memory.Headroom;
import dev.goose.internal.memory.HeapUsage;
import dev.goose.internal.schedule.PassStatus;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an executor's workers busy with the passes that share them.
 *
 * <p>This object's monitor guards the passes' schedulers and placements, and the workers'
 * capacities. No optimiser, task or executor is called under it. The longest that it is held is to
 * split a job, or to free a value or file that turns out to have no reader.
 *
 * <p>It has no thread of its own. The thread that finishes an {@link Assignment} hands it back,
 * makes the next ones, and starts them once it has let go of the lock. The thread that asked for a
 * pass only watches it. It wakes now and then to start retries, to move the calls of a stuck job,
 * and to report progress.
 */
public final class Dispatcher {
  private static final long SHORTEST_WAIT_NANOS = 1_000_000;
  private static final long LONGEST_WAIT_NANOS = 50_000_000;

  /** The passes, which take turns. The first is the next to be offered a core. */
  private final Deque<Placement> placements = new ArrayDeque<>();

  /**
   * Runs a pass until it ends. An interrupt cancels it, and stays set.
   *
   * @param isDone says whether to stop sooner, for a pass that only recovers lost outputs
   */
  public void execute(Placement placement, BooleanSupplier isDone) {
    Pass pass = placement.pass;
    boolean interrupted = false;
    try {
      synchronized (this) {
        placements.add(placement);
      }
      dispatch();
      for (long wait = SHORTEST_WAIT_NANOS; wait > 0; ) {
        try {
          wait = pass.status().await(wait) || isDone.getAsBoolean() ? 0 : watch(placement);
        } catch (OutOfMemoryError e) {
          Headroom.await(); // A task has filled the heap for now, and looking can wait.
        }
      }
    } catch (InterruptedException e) {
      interrupted = true;
      pass.status().end(new PassStatus.Cancelled());
    } catch (RuntimeException | Error e) {
      pass.crash(e);
    } finally {
      Headroom.await();
      withdraw(placement);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Starts every wait that may start, and gives work to every free core that some can be found for.
   * The caller must not hold the lock.
   */
  public void dispatch() {
    start(assign());
  }

  /** Returns the assignments of all passes. */
  public synchronized List<Assignment> running() {
    return placements.stream().flatMap(placement -> placement.running.stream()).toList();
  }

  /** Returns those of them that hold a core. */
  synchronized List<Assignment> onCores() {
    return placements.stream().flatMap(placement -> placement.running.onCores().stream()).toList();
  }

  /** Does what only the passing of time calls for, and returns how long to wait until next time. */
  private long watch(Placement placement) {
    long untilRetry;
    Headroom.await();
    placement.refreshWorkers();
    dispatch();
    synchronized (this) {
      if (placement.running.onCores().isEmpty() && placement.pass.scheduler().hasReadyWork()) {
        preemptOne();
      }
      placement.checkProgress();
      untilRetry = placement.pass.scheduler().nanosUntilRetry();
    }
    placement.pass.reportProgress();
    // An idle worker waits this long for a stuck job's calls, so it is a small part of the run.
    long wait =
        Math.min(placement.pass.ageNanos() / 32, untilRetry > 0 ? untilRetry : Long.MAX_VALUE);
    return Math.max(SHORTEST_WAIT_NANOS, Math.min(LONGEST_WAIT_NANOS, wait));
  }

  /** Returns new assignments, all of which the caller must start. */
  private synchronized Queue<Assignment> assign() {
    // Unlike an ArrayDeque, it keeps its elements if the heap runs out as it grows.
    Queue<Assignment> assigned = new ConcurrentLinkedQueue<>();
    try {
      while (assignForAnyPass(assigned) || reclaim()) {}
    } catch (OutOfMemoryError e) {
      // Those that were made must still start. Each pass's watcher will ask for more.
    }
    return assigned;
  }

  /** Adds one assignment for the next pass that has work, and returns whether any had. */
  private boolean assignForAnyPass(Queue<Assignment> assigned) {
    for (int turns = placements.size(); turns > 0; turns--) {
      Placement placement = placements.removeFirst();
      placements.add(placement);
      Assignment next = null;
      try {
        next = placement.pass.status().hasEnded() ? null : placement.next();
        if (next != null) {
          placement.running.add(next);
          return assigned.add(next);
        }
      } catch (RuntimeException | Error e) {
        placement.pass.crash(e);
        if (next != null) {
          placement.running.remove(next);
          next.release();
        }
      }
    }
    return false;
  }

  /**
   * Finds an idle worker calls in a long job, or in those that wait, and returns whether it did.
   */
  private boolean reclaim() {
    for (Placement placement : placements) {
      try {
        if (placement.hasIdleWorker()) {
          for (Assignment assignment : placement.running.onCores()) {
            // Running out of memory halfway through a split would end the pass.
            if (assignment.isReclaimDue() && !HeapUsage.isNearlyFull()) {
              boolean reclaimed = assignment.reclaim();
              if (placement.pass.scheduler().splitWaiting() || reclaimed) {
                return true;
              }
            }
          }
          if (placement.running.isWaitOverdue()
              && !HeapUsage.isNearlyFull()
              && placement.pass.scheduler().splitWaiting()) {
            return true;
          }
        }
      } catch (RuntimeException | Error e) {
        placement.pass.crash(e);
      }
    }
    return false;
  }

  /** Cuts a long job short, for a pass that has work and no core. */
  private void preemptOne() {
    for (Assignment other : onCores()) {
      if (other.isReclaimDue() && other.giveWay()) {
        return;
      }
    }
  }

  /** Starts assignments. It is a loop, so that those which end at once do not deepen the stack. */
  private void start(Queue<Assignment> assigned) {
    for (Assignment next = assigned.poll(); next != null; next = assigned.poll()) {
      try {
        start(next, assigned);
      } catch (RuntimeException | Error e) {
        next.placement.pass.crash(e); // Otherwise the pass would wait for work that never reports.
      }
    }
  }

  private void start(Assignment assignment, Queue<Assignment> others) {
    CompletableFuture<?> work;
    try {
      work = assignment.start();
    } catch (RuntimeException | Error e) {
      work = CompletableFuture.failedFuture(e);
    }
    if (work.isDone()) {
      others.addAll(work.handle((result, fault) -> finish(assignment, fault)).join());
    } else {
      var unused = work.whenComplete((result, fault) -> start(finish(assignment, fault)));
    }
  }

  /** Takes back an assignment that has ended, and returns those that can start now. */
  private synchronized Queue<Assignment> finish(Assignment assignment, @Nullable Throwable fault) {
    Placement placement = assignment.placement;
    if (fault != null) {
      boolean wrapped = fault instanceof CompletionException;
      placement.pass.crash(wrapped ? Objects.requireNonNullElse(fault.getCause(), fault) : fault);
    }
    try {
      if (placement.running.remove(assignment)) {
        assignment.release();
      }
      assignment.handBack();
    } catch (RuntimeException | Error e) {
      placement.pass.crash(e);
    }
    assignment.ended.complete(null);
    return assign();
  }

  /** Interrupts what a pass still has running, and gives up on what does not stop in time. */
  private void withdraw(Placement placement) {
    List<Assignment> running;
    synchronized (this) {
      placements.remove(placement);
      running = placement.running.stream().toList();
    }
    running.forEach(Assignment::interrupt);
    Waiting.within(Timeouts.GRACE, running.stream().map(each -> each.ended).toList());
    synchronized (this) {
      for (Assignment stuck : placement.running.stream().toList()) {
        stuck
            .permittedSteps()
            .forEach(step -> placement.pass.run().abandoned().add(step, stuck.ended));
        stuck.release();
      }
      placement.running.clear();
      placement.abandon();
    }
    dispatch();
  }
}
