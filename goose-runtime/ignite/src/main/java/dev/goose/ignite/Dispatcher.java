package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.internal.execute.OverheadEstimate;
import dev.goose.internal.execute.Pass;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.PlanningJob;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Carries jobs from schedulers to workers. This object's monitor guards the passes, their
 * schedulers and recoveries, and the workers' capacities. Each trip has a thread, which waits for
 * the worker without the monitor, hands the jobs back, and dispatches whatever that made ready.
 */
final class Dispatcher {
  static final Duration GRACE = Duration.ofMillis(Pass.GRACE_MILLIS);

  private static final double FIRST_GUESS_SECONDS = 1e-3;
  private static final double FIRST_GUESS_BYTES_PER_SECOND = 125e6;

  private final Driver driver;
  private final Duration patience;
  private final OverheadEstimate overhead =
      new OverheadEstimate(FIRST_GUESS_SECONDS, FIRST_GUESS_SECONDS / 10);
  private final Deque<Mission> missions = new ArrayDeque<>();
  private double bytesPerSecond = FIRST_GUESS_BYTES_PER_SECOND;
  private long lastActive;

  Dispatcher(Driver driver, Duration patience) {
    this.driver = driver;
    this.patience = patience;
  }

  double overheadSeconds() {
    return overhead.seconds();
  }

  synchronized double bytesPerSecond() {
    return bytesPerSecond;
  }

  void execute(Mission mission) {
    begin(mission);
    mission.pass.supervise(() -> tick(mission), () -> withdraw(mission));
  }

  /** Makes lost values again once the jobs are done, unless the verdict is reached first. */
  void recover(Mission mission, List<Remote> lost) {
    CompletableFuture<Void> recovered = new CompletableFuture<>();
    synchronized (this) {
      mission.recovery.await(lost, () -> recovered.complete(null));
    }
    try {
      begin(mission);
      Delivery.await(mission.pass.status(), recovered, () -> tick(mission));
    } finally {
      withdraw(mission);
    }
  }

  /** Gives work to every free core that some can be found for. */
  void dispatch() {
    plan().forEach(this::start);
  }

  /** Fails the passes of the runs that had anything on the workers. */
  synchronized void failBegun(GooseException cause) {
    for (Mission mission : missions) {
      if (mission.session.begun || !mission.trips.isEmpty()) {
        mission.pass.status().end(new PassStatus.Crashed(cause));
      }
    }
  }

  synchronized void measure(long roundTripNanos, Messages.Account account) {
    overhead.observe(roundTripNanos - account.busyNanos());
    if (account.fetchedBytes() >= Messages.CHUNK) {
      double latest = account.fetchedBytes() / (account.fetchNanos() / 1e9);
      bytesPerSecond = (bytesPerSecond + latest) / 2;
    }
  }

  private void begin(Mission mission) {
    synchronized (this) {
      missions.add(mission);
      lastActive = System.nanoTime();
    }
    dispatch();
  }

  private synchronized List<Trip> plan() {
    List<Trip> planned = new ArrayList<>();
    for (boolean progress = true; progress; ) {
      progress = false;
      for (int turn = missions.size(); turn > 0; turn--) {
        Mission mission = missions.remove();
        missions.add(mission);
        try {
          startPlanning(mission);
          for (Member member : driver.members) {
            progress |=
                member.capacity.hasFreeCore()
                    && !mission.pass.status().hasEnded()
                    && new Loading(mission, driver.members, planned::add).offer(member);
          }
        } catch (RuntimeException | Error e) {
          mission.pass.status().end(new PassStatus.Crashed(e));
        }
      }
    }
    missions.forEach(this::reclaimForIdleWorker);
    return planned;
  }

  private void startPlanning(Mission mission) {
    PlanningJob planning = mission.pass.scheduler().nextPlanning();
    if (planning != null) {
      mission.planning =
          inBackground(
              mission,
              () -> {
                planning.run();
                synchronized (this) {
                  mission.pass.scheduler().handBack(planning);
                  lastActive = System.nanoTime();
                }
              });
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A fault ends the pass.
  private void reclaimForIdleWorker(Mission mission) {
    for (Member member : driver.members) {
      if (member.capacity.hasFreeCore()
          && mission.pass.scheduler().wantsCallsFor(member.capacity)) {
        mission.trips.stream()
            .filter(Trip::isDueForReclaim)
            .findFirst()
            .ifPresent(trip -> inBackground(mission, () -> trip.reclaim(this)));
        return;
      }
    }
  }

  /** Does something for a pass without the monitor, and dispatches whatever that made ready. */
  private Future<?> inBackground(Mission mission, Runnable work) {
    return driver.threads.submit(
        () -> {
          try {
            work.run();
            dispatch();
          } catch (RuntimeException | Error e) {
            mission.pass.status().end(new PassStatus.Crashed(e));
          }
        });
  }

  private void start(Trip trip) {
    driver.threads.execute(() -> travel(trip));
  }

  /** Makes a trip, and then one of those that it made way for, which saves waking a thread. */
  private void travel(Trip first) {
    for (Trip trip = first; ; ) {
      Mission mission = trip.mission;
      try {
        trip.make();
      } catch (RuntimeException | Error e) {
        mission.pass.status().end(new PassStatus.Crashed(e));
      }
      List<Trip> next = List.of();
      try {
        finish(trip);
        if (mission.pass.scheduler().hasBudget(trip.member.capacity)) {
          // The budget would give way to a figure that is out of date. This worker is not frozen.
          CompletableFuture<?> freed = mission.session.contact(trip.member).flush();
          if (freed != null) {
            freed.join();
          }
        }
        next = plan();
        flush(mission, next);
      } catch (RuntimeException | Error e) {
        mission.pass.status().end(new PassStatus.Crashed(e));
      }
      if (next.isEmpty()) {
        return;
      }
      next.subList(1, next.size()).forEach(this::start);
      trip = next.get(0);
    }
  }

  private synchronized void finish(Trip trip) {
    trip.finish();
    lastActive = System.nanoTime();
  }

  /** Starts to free large values on the workers that no message is about to go to. */
  private void flush(Mission mission, List<Trip> leaving) {
    for (Contact contact : mission.session.contacts()) {
      if (!mission.pass.status().hasEnded()
          && leaving.stream().noneMatch(t -> t.mission == mission && t.member == contact.member)) {
        CompletableFuture<?> freed = contact.flush();
        if (freed != null) {
          var unused = freed.thenRun(this::dispatch);
        }
      }
    }
  }

  /** Starts retries that are due, and ends a pass that has waited too long for a worker. */
  private void tick(Mission mission) {
    synchronized (this) {
      dispatch(); // Under the same hold, or a pass could be caught between two trips.
      boolean pausing =
          mission.pass.scheduler().nanosUntilRetry() != Long.MAX_VALUE
              || mission.recovery.isPausing();
      if (missions.stream().anyMatch(each -> !each.trips.isEmpty() || !each.planning.isDone())
          || (pausing && !driver.members.isEmpty())) {
        lastActive = System.nanoTime();
      } else if (Duration.ofNanos(System.nanoTime() - lastActive).compareTo(patience) > 0) {
        String message =
            "No worker is left that can run its remaining tasks, and none joined within "
                + Quantities.formatSeconds(patience.toMillis() / 1e3);
        mission.pass.status().end(new PassStatus.Crashed(new GooseException(message)));
      }
    }
  }

  /** Interrupts what a pass still has running, and gives up on what does not stop in time. */
  private void withdraw(Mission mission) {
    List<Trip> out;
    synchronized (this) {
      missions.remove(mission);
      out = List.copyOf(mission.trips);
      if (!(mission.pass.status().ending() instanceof PassStatus.Completed)) {
        mission.planning.cancel(true);
      }
    }
    if (!out.isEmpty()) {
      out.stream()
          .map(trip -> mission.session.contact(trip.member))
          .distinct()
          .forEach(contact -> contact.halt(mission.id));
      Waiting.until(() -> isIdle(mission), GRACE);
    }
    synchronized (this) {
      out.forEach(Trip::returnCore);
      mission.recovery.abandon();
      mission.pass.scheduler().abandon();
    }
    dispatch();
  }

  private synchronized boolean isIdle(Mission mission) {
    return mission.trips.isEmpty();
  }
}
