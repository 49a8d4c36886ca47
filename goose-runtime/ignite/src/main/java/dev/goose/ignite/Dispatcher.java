package dev.goose.ignite;

import dev.goose.execute.Overhead;
import dev.goose.execute.Pass;
import dev.goose.graph.Quantities;
import dev.goose.program.Step;
import dev.goose.schedule.Handle;
import dev.goose.schedule.Job;
import dev.goose.schedule.Scheduler;
import dev.goose.schedule.Verdict;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Carries jobs from schedulers to workers. This object's monitor guards the passes, their
 * schedulers and the workers' capacities. Each batch that is out has a thread, which waits for the
 * worker without the monitor, hands the jobs back, and dispatches whatever that made ready.
 */
final class Dispatcher {
  private static final double FIRST_GUESS_SECONDS = 1e-3;
  private static final double FIRST_GUESS_BYTES_PER_SECOND = 125e6;
  private static final Duration GRACE = Duration.ofMillis(500);

  private final Driver driver;
  private final Duration patience;
  private final Overhead overhead = new Overhead(FIRST_GUESS_SECONDS, FIRST_GUESS_SECONDS / 10);
  private final Deque<Pass> passes = new ArrayDeque<>();

  /** The trips that hold a core. */
  private final List<Trip> trips = new ArrayList<>();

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

  void execute(Pass pass) {
    driver.session(pass);
    synchronized (this) {
      passes.add(pass);
      lastActive = System.nanoTime();
      dispatch();
    }
    pass.supervise(() -> tick(pass), () -> withdraw(pass));
  }

  /** Gives work to every free core that some can be found for. */
  synchronized void dispatch() {
    for (boolean progress = true; progress; ) {
      progress = false;
      for (int turn = passes.size(); turn > 0; turn--) {
        Pass pass = passes.remove();
        passes.add(pass);
        try {
          for (Member member : driver.members()) {
            progress |= member.capacity.hasFreeCore() && dispatch(pass, member);
          }
        } catch (RuntimeException | Error e) {
          pass.scheduler().verdict().end(new Verdict.Crashed(e));
        }
      }
    }
  }

  synchronized boolean startRepeat(Pass pass, Step step) {
    return pass.scheduler().startRepeat(step);
  }

  synchronized void endRepeat(Pass pass, Step step) {
    pass.scheduler().endRepeat(step);
  }

  /** Ends a pass that has waited too long, since some moment, for a worker to join. */
  void failIfPatienceIsOut(Verdict verdict, long since) {
    if (System.nanoTime() - since > patience.toNanos()) {
      String waited = Quantities.formatSeconds(patience.toNanos() / 1e9);
      String message =
          "No worker is left that can run its remaining tasks, and none joined within ";
      verdict.end(new Verdict.Crashed(new IllegalStateException(message + waited)));
    }
  }

  private synchronized void tick(Pass pass) {
    dispatch();
    boolean pausing =
        pass.scheduler().nanosUntilRetry() != Long.MAX_VALUE && !driver.members().isEmpty();
    if (!trips.isEmpty() || pausing) {
      lastActive = System.nanoTime();
    }
    failIfPatienceIsOut(pass.scheduler().verdict(), lastActive);
  }

  private synchronized void withdraw(Pass pass) throws InterruptedException {
    passes.remove(pass);
    try {
      long end = System.nanoTime() + GRACE.toNanos();
      while (trips.stream().anyMatch(trip -> trip.pass == pass) && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
    } finally {
      // Their workers are about to give up on them too.
      trips.stream()
          .filter(trip -> trip.pass == pass)
          .toList()
          .forEach(trip -> returnCore(trip, Double.NaN));
      pass.scheduler().abandon();
    }
  }

  private boolean dispatch(Pass pass, Member free) {
    Scheduler scheduler = pass.scheduler();
    List<Job> batch = scheduler.next(free.capacity);
    if (batch.isEmpty()) {
      return false;
    }
    Job first = batch.get(0);
    Member member = first.hasPermit() ? free : place(batch, free);
    member.capacity.takeCore();
    if (scheduler.needsPermit(first.calls().step(), member.capacity)
        && !scheduler.acquire(first, member.capacity)) {
      member.capacity.returnCore();
      batch.forEach(scheduler::handBack);
    } else {

      Trip trip = new Trip(this, driver.session(pass), pass, member, batch);
      trips.add(trip);
      driver.threads.execute(trip::make);
    }
    return true;
  }

  /**
   * Picks the free worker that fits the first job, then holds most of the inputs, then is idlest.
   */
  private Member place(List<Job> batch, Member fallback) {
    List<Member> free = new ArrayList<>(driver.members());
    free.removeIf(member -> !member.capacity.hasFreeCore());
    if (free.size() > 1) {
      free.sort(
          Comparator.<Member, Boolean>comparing(member -> batch.get(0).fits(member.spec))
              .thenComparingDouble(member -> bytesOn(member, batch))
              .thenComparingInt(member -> member.capacity.freeCores())
              .reversed());
    }
    return free.isEmpty() ? fallback : free.get(0);
  }

  private static double bytesOn(Member member, List<Job> batch) {
    double[] bytes = {0};
    for (Job job : batch) {
      job.calls()
          .forEachHeld(
              handle ->
                  Remote.forEachIn(
                      handle,
                      remote -> bytes[0] += remote.isOn(member) ? Handle.bytesOf(remote) : 0));
    }
    return bytes[0];
  }

  synchronized void measure(Errand errand, Messages.Done done) {
    overhead.observe(errand.roundTripNanos() - done.busyNanos());
    if (done.fetchedBytes() >= Messages.CHUNK) {
      bytesPerSecond = (bytesPerSecond + done.fetchedBytes() / (done.fetchNanos() / 1e9)) / 2;
    }
  }

  /** Takes back a job's permit early. */
  synchronized void releasePermit(Pass pass, Job job) {
    pass.scheduler().release(job, Double.NaN);
  }

  /** Takes back a batch and its core, with the bytes of files written under its permit, or NaN. */
  synchronized void handBack(Trip trip, double writtenBytes) {
    returnCore(trip, writtenBytes);
    lastActive = System.nanoTime();
    notifyAll();
    trip.batch.forEach(trip.pass.scheduler()::handBack);
  }

  private void returnCore(Trip trip, double writtenBytes) {
    if (trips.remove(trip)) {
      trip.member.capacity.returnCore();
      trip.pass.scheduler().release(trip.batch.get(0), writtenBytes);
    }
  }
}
