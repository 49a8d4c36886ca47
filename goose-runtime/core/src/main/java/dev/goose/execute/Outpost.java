package dev.goose.execute;

import dev.goose.program.Program;
import dev.goose.report.RunListener;
import dev.goose.schedule.Batch;
import dev.goose.schedule.Verdict;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A pass on a worker whose scheduler is in another JVM. It runs the slices that it is sent, on the
 * threads that bring them. The sender has already taken any permit that they need. Thread-safe.
 *
 * @hidden
 */
public final class Outpost {
  private static final Timeouts TIMEOUTS = new Timeouts(Outpost.class);

  private final Bench bench;
  private final Pass.Brief brief;
  private final Semaphore slots;
  private final Deque<Meter> idleMeters = new ArrayDeque<>();
  private final List<Turn> turns = new ArrayList<>();
  private boolean halted;

  /** Opens a pass on a worker, whose slots all its runs share. */
  public Outpost(Program program, RunContext run, Pass.Brief brief, Semaphore slots) {
    this.brief = brief;
    this.slots = slots;
    bench =
        new Bench(
            program, run, brief.demands(program), task -> brief.typicalSeconds()[task.index()]);
  }

  /**
   * Runs a batch once there is a slot, as far as it goes. The listener hears if the driver's do.
   */
  public Turn run(Batch batch, long expectedNanos, RunListener listener) {
    Turn turn = new Turn();
    ClassLoader own = turn.thread.getContextClassLoader();
    Meter meter = null;
    try {
      begin(turn);
      slots.acquire();
      meter = takeSlot(turn);
      turn.thread.setContextClassLoader(bench.run.loader());
      new JobRunner(bench, turn.verdict, meter, turn, brief.listening() ? listener : null)
          .run(batch, expectedNanos);
    } catch (InterruptedException e) {
      turn.verdict.end(new Verdict.Cancelled());
    } finally {
      finish(turn, meter);
      turn.thread.setContextClassLoader(own);
      Thread.interrupted(); // Any interrupt was meant for this batch.
    }
    return turn;
  }

  /** Interrupts what still runs, and lets nothing more start. */
  public synchronized void halt() {
    if (!halted) {
      halted = true;
      for (Turn turn : turns) {
        turn.verdict.end(new Verdict.Cancelled());
        turn.thread.interrupt();
      }
    }
  }

  /** Halts, and gives the slots of tasks that have not stopped to other work. */
  public synchronized void end() {
    halt();
    turns.forEach(this::returnSlot);
  }

  /** Returns whether it has been halted. */
  public synchronized boolean isHalted() {
    return halted;
  }

  /** Returns whether no batch is running. */
  public synchronized boolean isIdle() {
    return turns.isEmpty();
  }

  /** Returns who is still to read each port. */
  public Demands demands() {
    return bench.demands;
  }

  /** Returns what each task cost in each slot, once the pass has ended. */
  public List<Tally> tallies() {
    return bench.tallies();
  }

  /** Returns when attempts ran, once the pass has ended. */
  public List<Span> spans() {
    return bench.spans();
  }

  private synchronized void begin(Turn turn) throws InterruptedException {
    if (halted) {
      throw new InterruptedException();
    }
    turns.add(turn);
  }

  private synchronized Meter takeSlot(Turn turn) {
    turn.hasSlot = true;
    return idleMeters.isEmpty() ? bench.newMeter() : idleMeters.pop();
  }

  private synchronized void finish(Turn turn, @Nullable Meter meter) {
    turns.remove(turn);
    if (meter != null) {
      idleMeters.push(meter);
    }
    returnSlot(turn);
  }

  private void returnSlot(Turn turn) {
    if (turn.hasSlot) {
      turn.hasSlot = false;
      slots.release();
    }
  }

  /**
   * One batch's stay on a thread.
   *
   * @hidden
   */
  public final class Turn implements Host {
    private final Thread thread = Thread.currentThread();
    private final Verdict verdict = new Verdict(step -> !brief.critical().get(step.index()));
    private boolean hasSlot;
    private double writtenBytes = Double.NaN;

    private Turn() {}

    /** Returns the failures that were tolerated, and the one that was not. */
    public Verdict verdict() {
      return verdict;
    }

    /** Returns the bytes of files that the last call with a permit wrote, or NaN. */
    public double writtenBytes() {
      return writtenBytes;
    }

    @Override
    public boolean acquire(int job) {
      return true;
    }

    @Override
    public void release(int job, double bytesWritten) {
      writtenBytes = bytesWritten;
    }

    @Override
    public @Nullable Object within(Duration timeout, Attempt attempt) throws Throwable {
      return TIMEOUTS.within(timeout, attempt);
    }

    @Override
    public void interrupted() {
      // Only the end of the pass interrupts this thread, so a task that does so fails alone.
    }
  }
}
