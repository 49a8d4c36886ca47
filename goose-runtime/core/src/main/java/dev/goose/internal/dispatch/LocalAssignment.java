package dev.goose.internal.dispatch;

import dev.goose.internal.events.RunEvent;
import dev.goose.internal.execute.Batch;
import dev.goose.internal.execute.Interruptible;
import dev.goose.internal.execute.RunnerHost;
import dev.goose.internal.execute.Timeouts;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.ScheduledJob;
import dev.goose.internal.schedule.Scheduler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A batch of jobs, or one wait, on a thread of this JVM. It asks for each permit when it comes to
 * need it.
 */
final class LocalAssignment extends Assignment implements RunnerHost {
  /**
   * How long a batch runs before its calls may move, and how much longer for each of them. With
   * less, a job is split whenever its thread briefly loses its core, as it does to the JIT
   * compiler.
   */
  private static final long RECLAIM_NANOS = 3_000_000;

  private static final long RECLAIM_NANOS_FOR_EACH_CALL = 1_000;

  private static final long POLLING_NANOS = 2_000_000_000;

  private final long start = System.nanoTime();
  private final LocalPlacement local;
  private final Pass pass;
  private final Scheduler scheduler;
  private final List<ScheduledJob> jobs;
  private final Batch batch;
  private final boolean holdsCore;
  private final Threads threads;
  private final Runnable returnCore;
  private final long nanosToHandOut;
  private final Interruptible work = new Interruptible();
  private boolean released;
  private volatile double bytesWrittenByWait = Double.NaN;

  LocalAssignment(
      LocalPlacement placement,
      List<ScheduledJob> jobs,
      Threads threads,
      Runnable returnCore,
      long nanosToHandOut) {
    super(placement);
    local = placement;
    pass = placement.pass;
    scheduler = pass.scheduler();
    this.jobs = jobs;
    holdsCore = !jobs.get(0).waits();
    this.threads = threads;
    this.returnCore = returnCore;
    this.nanosToHandOut = nanosToHandOut;
    batch = new Batch(ScheduledJob.callsOf(jobs));
    allowReclaimAfter(
        RECLAIM_NANOS + RECLAIM_NANOS_FOR_EACH_CALL * jobs.get(0).calls().mostCalls());
  }

  @Override
  protected CompletableFuture<?> start() {
    Runnable calls = () -> pass.context().run(batch, scheduler.batchNanos(), this);
    return threads.start().apply(reportingFaults(() -> work.run(pass.run().loader(), calls)));
  }

  @Override
  protected void interrupt() {
    work.interrupt();
  }

  @Override
  protected void release() {
    released = true;
    returnCore.run();
    batch.kept(jobs).forEach(job -> scheduler.release(job, bytesWrittenByWait));
  }

  @Override
  protected void handBack() {
    long before = System.nanoTime();
    batch.kept(jobs).forEach(scheduler::handBack);
    local.backend.overhead().observe((nanosToHandOut + System.nanoTime() - before) / jobs.size());
  }

  @Override
  protected boolean holdsCore() {
    return holdsCore;
  }

  @Override
  protected List<Step> permittedSteps() {
    return batch.kept(jobs).stream().flatMap(job -> job.permittedStep().stream()).toList();
  }

  @Override
  protected boolean reclaim() {
    return Boolean.TRUE.equals(batch.whileInCall(this::reclaimWhilePaused));
  }

  @Override
  protected boolean giveWay() {
    batch.stop();
    return true;
  }

  private boolean reclaimWhilePaused() {
    if (!batch.hasMovableCalls()) {
      return false;
    }
    ScheduledJob current = jobs.get(batch.position());
    List<ScheduledJob> kept = batch.kept(jobs);
    batch.keepOnlyCurrent();
    kept.stream().filter(job -> job != current).forEach(scheduler::handBack);
    if (scheduler.wantsCallsFor(local.capacity)) {
      scheduler.split(current);
    }
    return true;
  }

  /**
   * Returns whether its task seems to wait for another thread. It may also do so in another of the
   * JDK's native methods, by sleeping between looks or reading a socket. That counts only once the
   * batch has lasted a while, since much of it is for other reasons.
   */
  boolean isWaiting() {
    Thread thread = work.thread();
    Timeouts timeouts = timeouts();
    if (thread == null || timeouts == null) {
      return false;
    }
    StackTraceElement[] stack = timeouts.threadWorkingFor(thread).getStackTrace();
    if (stack.length == 0
        || !stack[0].isNativeMethod()
        || !"java.base".equals(stack[0].getModuleName())) {
      return false;
    }
    String method = stack[0].getMethodName();
    return method.equals("park")
        || method.startsWith("wait")
        || System.nanoTime() - start > POLLING_NANOS;
  }

  @Override
  public PassStatus status() {
    return scheduler.status();
  }

  @Override
  public Consumer<RunEvent> events() {
    return pass.run().events();
  }

  @Override
  public @Nullable Timeouts timeouts() {
    return threads.timeouts();
  }

  @Override
  public boolean acquire(int job) {
    synchronized (local.dispatcher) {
      return !released && scheduler.acquire(jobs.get(job), local.capacity);
    }
  }

  @Override
  public void release(int job, double bytesWritten) {
    if (!holdsCore) {
      // Its job ends here. The next wait must not start before this one's value has been counted.
      bytesWrittenByWait = bytesWritten;
      return;
    }
    synchronized (local.dispatcher) {
      scheduler.release(jobs.get(job), bytesWritten);
    }
    local.dispatcher.dispatch();
  }

  @Override
  public void abandoned(Step step, CompletableFuture<?> attempt) {
    pass.run().abandoned().add(step, attempt);
  }

  @Override
  public void interrupted() {
    local.threadInterrupted();
  }
}
