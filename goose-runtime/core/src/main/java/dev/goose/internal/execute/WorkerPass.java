package dev.goose.internal.execute;

import dev.goose.internal.program.Program;
import dev.goose.internal.schedule.Batch;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.report.RunListener;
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
 */
public final class WorkerPass {
  private static final Timeouts TIMEOUTS = new Timeouts(WorkerPass.class);

  private final PassContext context;
  private final Pass.Brief brief;
  private final Semaphore slots;
  private final Deque<ThreadMetrics> idleMeters = new ArrayDeque<>();
  private final List<Turn> turns = new ArrayList<>();
  private boolean halted;

  /** Opens a pass on a worker, whose slots all its runs share. */
  public WorkerPass(Program program, RunContext run, Pass.Brief brief, Semaphore slots) {
    this.brief = brief;
    this.slots = slots;
    context =
        new PassContext(
            program, run, brief.demands(program), task -> brief.typicalSeconds()[task.index()]);
  }

  /**
   * Runs a batch once there is a slot, as far as it goes. The listener hears if the driver's do.
   */
  public Turn run(Batch batch, long expectedNanos, RunListener listener) {
    Turn turn = new Turn();
    ClassLoader own = turn.thread.getContextClassLoader();
    ThreadMetrics metrics = null;
    try {
      begin(turn);
      slots.acquire();
      metrics = takeSlot(turn);
      turn.thread.setContextClassLoader(context.run.loader());
      new JobRunner(context, turn.status, metrics, turn, brief.listening() ? listener : null)
          .run(batch, expectedNanos);
    } catch (InterruptedException e) {
      turn.status.end(new PassStatus.Cancelled());
    } finally {
      finish(turn, metrics);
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
        turn.status.end(new PassStatus.Cancelled());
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
    return context.demands;
  }

  /** Returns what each task cost in each slot, once the pass has ended. */
  public List<TaskMetrics> tallies() {
    return context.tallies();
  }

  /** Returns when attempts ran, once the pass has ended. */
  public List<AttemptSpan> spans() {
    return context.spans();
  }

  private synchronized void begin(Turn turn) throws InterruptedException {
    if (halted) {
      throw new InterruptedException();
    }
    turns.add(turn);
  }

  private synchronized ThreadMetrics takeSlot(Turn turn) {
    turn.hasSlot = true;
    return idleMeters.isEmpty() ? context.newThreadMetrics() : idleMeters.pop();
  }

  private synchronized void finish(Turn turn, @Nullable ThreadMetrics metrics) {
    turns.remove(turn);
    if (metrics != null) {
      idleMeters.push(metrics);
    }
    returnSlot(turn);
  }

  private void returnSlot(Turn turn) {
    if (turn.hasSlot) {
      turn.hasSlot = false;
      slots.release();
    }
  }

  /** One batch's stay on a thread. */
  public final class Turn implements RunnerHost {
    private final Thread thread = Thread.currentThread();
    private final PassStatus status = new PassStatus(step -> !brief.critical().get(step.index()));
    private boolean hasSlot;
    private double writtenBytes = Double.NaN;

    private Turn() {}

    /** Returns the failures that were tolerated, and the one that was not. */
    public PassStatus status() {
      return status;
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
    public @Nullable Object within(Duration timeout, UserCode attempt) throws Throwable {
      return TIMEOUTS.within(timeout, attempt);
    }

    @Override
    public void interrupted() {
      // Only the end of the pass interrupts this thread, so a task that does so fails alone.
    }
  }
}
