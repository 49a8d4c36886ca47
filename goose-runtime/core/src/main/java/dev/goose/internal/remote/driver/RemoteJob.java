package dev.goose.internal.remote.driver;

import dev.goose.internal.dispatch.Assignment;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.program.Step;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.PassDescription;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Calls on their way to a worker and back. A driver thread waits for the reply. */
abstract class RemoteJob extends Assignment {
  final RemotePass remote;
  final RemoteWorker worker;
  final CallSelection selection;

  private final boolean isolated;
  private final int cores;
  private List<RemoteValue> lostInputs = List.of();
  private volatile boolean started;

  /** Takes a core of the worker, or all of them for an isolated call, so that no later job does. */
  RemoteJob(RemotePass remote, RemoteWorker worker, CallSelection selection) {
    super(remote.placement);
    this.remote = remote;
    this.worker = worker;
    this.selection = selection;
    isolated = selection.needsIsolation();
    cores = isolated ? worker.spec.cores() : 1;
    for (int core = 0; core < cores; core++) {
      worker.capacity.takeCore();
    }
    worker.jobs.incrementAndGet();
  }

  /** Returns the pass that first made the calls, if they are being made again. */
  abstract @Nullable PassDescription original();

  /** Has the calls made, without the dispatcher's lock. */
  abstract void send(JobRequest request);

  /** Gives the calls back to their owner, however far they got. */
  abstract void returnCalls();

  boolean isUnsentTo(RemoteWorker other) {
    return worker == other && !started;
  }

  @Override
  protected CompletableFuture<?> start() {
    return remote.run.backend.threads.submit(
        () -> {
          started = true;
          if (isolated && !awaitIdleWorker()) {
            return;
          }
          JobRequest request = new JobRequest(remote, worker, selection, original());
          lostInputs = request.lostInputs();
          if (lostInputs.isEmpty()) {
            send(request);
          }
          if (request.mayHaveRun()) {
            request
                .jobs()
                .forEach(job -> remote.suspects.countLoss(job, worker, original() != null));
          }
        });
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
  protected Collection<Step> permittedSteps() {
    return selection.permitted;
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
