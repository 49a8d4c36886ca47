package dev.goose.internal.remote.driver;

import dev.goose.internal.dispatch.Assignment;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.program.Step;
import dev.goose.internal.remote.protocol.JobMessages.JobResult;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.schedule.PassStatus;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Calls on their way to a worker and back. No thread waits for the reply. */
abstract class RemoteJob extends Assignment {
  /** How long it runs, at least, before its calls may move. */
  static final long RECLAIM_NANOS = 20_000_000;

  private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

  final RemotePass remote;
  final RemoteWorker worker;
  final CallSelection selection;
  final long id;

  private final boolean brief;
  private final boolean isolated;
  private final int cores;
  private final long assignedAt = System.nanoTime();

  /** The request, while it is out and no reclaim is under way or has succeeded. */
  private final AtomicReference<@Nullable JobRequest> reclaimable = new AtomicReference<>();

  private List<RemoteValue> lostInputs = List.of();
  private volatile boolean started;
  private volatile @Nullable JobRequest described;

  /**
   * Takes a core of the worker, or none for a wait, or all of them for an isolated call, so that no
   * later job does.
   *
   * @param brief whether it is expected back within a few round trips
   */
  RemoteJob(RemotePass remote, RemoteWorker worker, CallSelection selection, boolean brief) {
    super(remote.placement);
    this.brief = brief;
    id = remote.run.nextId();
    this.remote = remote;
    this.worker = worker;
    this.selection = selection;
    isolated = selection.needsIsolation();
    cores = isolated ? worker.spec.cores() : selection.waits() ? 0 : 1;
    worker.isolating |= isolated;
    for (int core = 0; core < cores; core++) {
      worker.capacity.takeCore();
    }
    worker.jobs.incrementAndGet();
  }

  /** Describes the calls, without the dispatcher's lock. */
  abstract JobRequest newRequest();

  /** Takes the worker's last reply, or null if there is none, without the dispatcher's lock. */
  abstract void accept(JobRequest request, @Nullable JobResult result);

  /** Takes the reply to a reclaim, without the dispatcher's lock, if it allows reclaims. */
  void acceptSoFar(JobRequest request, JobResult soFar) {
    throw new UnsupportedOperationException();
  }

  /** Gives the calls back to their owner, however far they got. */
  abstract void returnCalls();

  /** Returns whether a worker has results that the driver will learn of only when this ends. */
  boolean involves(RemoteWorker other) {
    return worker == other;
  }

  /** Returns the handles that its calls read, or null if that is not known just now. */
  final @Nullable List<Object> reads() {
    JobRequest request = described;
    return request == null ? null : request.reads();
  }

  boolean isUnsentTo(RemoteWorker other) {
    return worker == other && !started;
  }

  /** Returns whether it is worth waiting for, since it is brief and not yet late. */
  boolean isDueSoon() {
    return brief
        && remote.pass.scheduler().lookahead().isBrief((double) (System.nanoTime() - assignedAt));
  }

  /** Publishes what a reply tells of the attempts. */
  final void report(JobResult result) {
    for (RunEvent event : result.events()) {
      // Once the pass has ended, a failure may only be an effect of that.
      if (!(event instanceof RunEvent.FailureTolerated && remote.status().hasEnded())) {
        remote.pass.run().events().accept(event);
      }
    }
    endIfFatal(result);
  }

  final void endIfFatal(JobResult result) {
    if (result.fatal() != null) {
      remote.status().end(new PassStatus.TaskFailed(result.fatal()));
    }
  }

  @Override
  protected CompletableFuture<?> start() {
    return remote.run.backend.threads.submitAfter(DONE, this::send);
  }

  @Override
  protected boolean reclaim() {
    JobRequest request = reclaimable.getAndSet(null);
    if (request != null) {
      remote.placement.reclaiming = true;
      remote.run.backend.threads.execute(() -> reclaim(request));
    }
    return request != null;
  }

  @Override
  protected void interrupt() {
    remote.run.channel(worker).cancel(remote.id);
  }

  @Override
  protected void release() {
    for (int core = 0; core < cores; core++) {
      worker.capacity.returnCore();
    }
    worker.isolating &= !isolated;
    worker.jobs.decrementAndGet();
    selection.returnPermits();
  }

  @Override
  protected void handBack() {
    if (lostInputs.isEmpty() || remote.status().hasEnded()) {
      returnCalls();
    } else {
      remote.recovery.await(lostInputs, this::returnCalls);
    }
  }

  @Override
  protected final boolean holdsCore() {
    return cores > 0;
  }

  @Override
  protected Collection<Step> permittedSteps() {
    return selection.permitted;
  }

  private CompletableFuture<?> send() {
    started = true;
    if (isolated && !awaitIdleWorker()) {
      return DONE;
    }
    JobRequest request = newRequest();
    described = request;
    lostInputs = request.lostInputs();
    if (!lostInputs.isEmpty()) {
      return DONE;
    }
    reclaimable.set(request);
    return request.send(
        result -> {
          accept(request, result);
          if (request.mayHaveRun()) {
            request.countLoss();
          }
        });
  }

  /** Takes the request's monitor and then the dispatcher's, so the caller must hold neither. */
  private void reclaim(JobRequest request) {
    try {
      if (!request.reclaim(soFar -> acceptSoFar(request, soFar))) {
        reclaimable.set(request);
      }
    } catch (RuntimeException | Error e) {
      remote.pass.crash(e);
    }
    remote.placement.reclaiming = false;
    remote.run.backend.dispatcher.dispatch();
  }

  /**
   * Waits for the worker's earlier jobs to end, and returns whether it then answers. One that had
   * gone unnoticed must not be counted against the call.
   */
  private boolean awaitIdleWorker() {
    while (worker.jobs.get() > 1 && worker.isAlive() && !remote.status().hasEnded()) {
      Waiting.pause(Waiting.POLL);
    }
    return !remote.status().hasEnded()
        && worker.callIfThere(new Messages.Free(remote.run.id, List.of())) != null;
  }
}
