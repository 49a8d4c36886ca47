package dev.goose.internal.dispatch;

import dev.goose.internal.execute.Interruptible;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Work of the driver's own that may take long or run the user's code, such as planning. So it is
 * done away from the lock, and from the thread that may cancel it.
 */
public final class DriverAssignment extends Assignment {
  private final Function<Runnable, CompletableFuture<?>> threads;
  private final Runnable work;
  private final Runnable handBack;
  private final Runnable returnCore;
  private final Interruptible interruptible = new Interruptible();

  /** Takes what starts work on another thread, the work, and what to do under the lock after it. */
  public DriverAssignment(
      Placement placement,
      Function<Runnable, CompletableFuture<?>> threads,
      Runnable work,
      Runnable handBack,
      Runnable returnCore) {
    super(placement);
    this.threads = threads;
    this.work = work;
    this.handBack = handBack;
    this.returnCore = returnCore;
  }

  @Override
  protected CompletableFuture<?> start() {
    return threads.apply(
        reportingFaults(() -> interruptible.run(placement.pass.run().loader(), work)));
  }

  @Override
  protected void interrupt() {
    interruptible.interrupt();
  }

  @Override
  protected void release() {
    returnCore.run();
  }

  @Override
  protected void handBack() {
    handBack.run();
  }
}
