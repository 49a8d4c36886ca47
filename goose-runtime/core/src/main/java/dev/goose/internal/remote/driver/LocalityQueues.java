package dev.goose.internal.remote.driver;

import dev.goose.internal.schedule.ScheduledJob;
import dev.goose.internal.schedule.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Jobs that wait for the worker which holds their inputs, since those would take long to move.
 * Another worker takes them only if that would get them done sooner, or once it has been idle for
 * as long as moving them takes. The dispatcher's monitor guards it.
 */
final class LocalityQueues {
  /** Inputs that take less than this many round trips to move go wherever a worker is free. */
  private static final int ROUND_TRIPS = 4;

  /** Some jobs that go together, and how long they should take, or zero if that is unknown. */
  private record Waiting(List<ScheduledJob> jobs, double seconds) {}

  private final RemotePass remote;
  private final RemoteBackend backend;
  private final Scheduler scheduler;
  private final Map<RemoteWorker, Deque<Waiting>> queues = new LinkedHashMap<>();
  private final Map<RemoteWorker, Long> idleSince = new HashMap<>();

  LocalityQueues(RemotePass remote, RemoteBackend backend, Scheduler scheduler) {
    this.remote = remote;
    this.backend = backend;
    this.scheduler = scheduler;
  }

  /** Returns how many bytes of some jobs' inputs each worker has. */
  static Map<RemoteWorker, Double> bytesHeld(List<ScheduledJob> jobs) {
    Map<RemoteWorker, Double> bytes = new HashMap<>();
    jobs.forEach(job -> job.calls().forEachHeld(handle -> RemoteValue.weigh(handle, bytes)));
    return bytes;
  }

  /** Queues those of a batch's jobs that belong on another worker, and returns the rest. */
  List<ScheduledJob> keepNear(List<ScheduledJob> batch, RemoteWorker worker) {
    if (batch.get(0).hasPermit()
        || scheduler.goesAlone(batch.get(0), worker.capacity)
        || secondsToMove(batch, worker) < ROUND_TRIPS * backend.overheadSeconds()) {
      return batch;
    }
    Map<RemoteWorker, List<ScheduledJob>> byHolder = new LinkedHashMap<>();
    for (ScheduledJob job : batch) {
      RemoteWorker holder = holderOf(job, worker);
      if (secondsToMove(List.of(job), holder) >= ROUND_TRIPS * backend.overheadSeconds()) {
        scheduler.split(job); // It may have been fused from keys whose inputs lie apart.
        holder = holderOf(job, worker);
      }
      byHolder.computeIfAbsent(holder, unused -> new ArrayList<>()).add(job);
    }
    List<ScheduledJob> near = Objects.requireNonNullElse(byHolder.remove(worker), List.of());
    byHolder.forEach(
        (holder, jobs) ->
            queues
                .computeIfAbsent(holder, unused -> new ArrayDeque<>())
                .add(new Waiting(jobs, secondsOf(jobs))));
    return near;
  }

  /**
   * Returns the worker that has most of a job's inputs, if they would be slow to move to another.
   */
  RemoteWorker nearest(ScheduledJob job, RemoteWorker other) {
    return secondsToMove(List.of(job), other) < ROUND_TRIPS * backend.overheadSeconds()
        ? other
        : holderOf(job, other);
  }

  /**
   * Returns the next jobs that wait for a worker, unless the scheduler has one that should go
   * first.
   */
  List<ScheduledJob> takeOwn(RemoteWorker worker) {
    Deque<Waiting> own = queues.get(worker);
    return own == null || scheduler.hasReadyBefore(own.element().jobs().get(0))
        ? List.of()
        : remove(worker, own::remove);
  }

  /** Returns jobs for a worker that the scheduler has none for, if any are worth taking. */
  List<ScheduledJob> takeAny(RemoteWorker worker) {
    Deque<Waiting> own = queues.get(worker);
    if (own != null) {
      return remove(worker, own::remove);
    }
    for (Map.Entry<RemoteWorker, Deque<Waiting>> other : queues.entrySet()) {
      Deque<Waiting> queue = other.getValue();
      double idle =
          (System.nanoTime() - idleSince.computeIfAbsent(worker, unused -> System.nanoTime()))
              / 1e9;
      double move =
          secondsToMove(queue.getLast().jobs(), worker)
              - secondsToMove(queue.getLast().jobs(), other.getKey());
      // Moving a value takes both workers' time.
      if (!other.getKey().isAlive() || idle > move || takesLongerThan(queue, 2 * move)) {
        return remove(other.getKey(), queue::removeLast);
      }
    }
    return List.of();
  }

  /** Notes that a worker has been given work. */
  void noteBusy(RemoteWorker worker) {
    idleSince.remove(worker);
  }

  boolean isEmpty() {
    return queues.isEmpty();
  }

  /** Hands every job back, once the pass has ended. */
  void abandon() {
    queues
        .values()
        .forEach(queue -> queue.forEach(each -> each.jobs().forEach(scheduler::handBack)));
    queues.clear();
  }

  private List<ScheduledJob> remove(RemoteWorker holder, Supplier<Waiting> fromQueue) {
    List<ScheduledJob> jobs = fromQueue.get().jobs();
    queues.computeIfPresent(holder, (same, queue) -> queue.isEmpty() ? null : queue);
    return jobs;
  }

  private static boolean takesLongerThan(Deque<Waiting> queue, double limit) {
    double seconds = 0;
    for (Iterator<Waiting> each = queue.iterator(); each.hasNext() && seconds <= limit; ) {
      seconds += each.next().seconds();
    }
    return seconds > limit;
  }

  private double secondsOf(List<ScheduledJob> jobs) {
    double[] nanos = {0};
    jobs.forEach(job -> job.calls().countWhile(step -> (nanos[0] += remote.nanosOf(step)) >= 0));
    return Double.isFinite(nanos[0]) ? nanos[0] / 1e9 : 0;
  }

  private static RemoteWorker holderOf(ScheduledJob job, RemoteWorker asking) {
    Map<RemoteWorker, Double> bytes = bytesHeld(List.of(job));
    RemoteWorker best = asking;
    for (Map.Entry<RemoteWorker, Double> holder : bytes.entrySet()) {
      if (holder.getKey().isAlive() && holder.getValue() > bytes.getOrDefault(best, 0.0)) {
        best = holder.getKey();
      }
    }
    return best;
  }

  private double secondsToMove(List<ScheduledJob> jobs, RemoteWorker to) {
    double[] bytes = {0};
    jobs.forEach(
        job -> job.calls().forEachHeld(handle -> bytes[0] += RemoteValue.bytesMissing(handle, to)));
    return bytes[0] / backend.bytesPerSecond();
  }
}
