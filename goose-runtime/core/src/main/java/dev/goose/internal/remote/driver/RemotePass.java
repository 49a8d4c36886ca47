package dev.goose.internal.remote.driver;

import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.program.Step;
import dev.goose.internal.remote.protocol.DriverEnvironment;
import dev.goose.internal.remote.protocol.JobMessages;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.PassDescription;
import dev.goose.internal.schedule.JobSlice;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.store.Gathered;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * One pass on other JVMs, as its driver sees it. Thread-safe, but for what the dispatcher guards.
 */
final class RemotePass {
  /** A gather that workers keep, once they have built it, for the next job that reads it. */
  record KeptGather(long id, Set<RemoteWorker> holders) {}

  final RemoteRun run;
  final Pass pass;
  final Messages.PassId id;
  final PassDescription description;
  final Suspects suspects;

  // Guarded by the dispatcher.
  final Recovery recovery;
  final RemotePlacement placement;

  /** Copies on workers of values that the driver holds, which need last only for this pass. */
  final Queue<RemoteValue> copied = new ConcurrentLinkedQueue<>();

  private final EnvironmentCheck environmentCheck;
  private final DriverEnvironment environment;
  private final Map<Gathered, KeptGather> gathers = new ConcurrentHashMap<>();

  /** How long a call of each step last took. A stale figure does no harm. */
  private final float[] latestNanos;

  RemotePass(RemoteRun run, Pass pass, Messages.PassId id) {
    this.run = run;
    this.pass = pass;
    this.id = id;
    description = PassDescription.of(pass);
    environmentCheck = run.environmentCheck(pass, description.stepsToCome());
    environment = environmentCheck.current(run.codec);
    latestNanos = new float[pass.program().steps().size()];
    Arrays.fill(latestNanos, Float.POSITIVE_INFINITY);
    suspects = new Suspects(pass, run.backend.executor);
    recovery = new Recovery(this);
    placement = new RemotePlacement(this, pass, run.backend);
  }

  PassStatus status() {
    return pass.status();
  }

  Messages.OpenPass opening(RemoteWorker worker) {
    environmentCheck.check(worker);
    return new Messages.OpenPass(
        worker.driver,
        worker.firstId,
        run.programId(),
        description,
        environment,
        pass.run().scratch().options().scratch().toString(),
        pass.run().clock().seconds());
  }

  /** Returns the nanoseconds that a call should take; infinite until one has been made. */
  double nanosOf(Step step) {
    return latestNanos[step.index()];
  }

  /** Shares a slice's time evenly among the calls that it made. */
  void time(JobSlice slice, JobMessages.SliceResult result) {
    int calls = result.stop().calls();
    for (int call = 0; call < calls; call++) {
      latestNanos[slice.stepOf(pass.program(), call).index()] = (float) result.nanos() / calls;
    }
  }

  /** Returns how workers keep a gather, which they do until its last reader or this pass ends. */
  KeptGather kept(Gathered gathered) {
    return gathers.computeIfAbsent(
        gathered,
        unused -> {
          gathered.whenFreed(() -> free(gathered));
          return new KeptGather(run.nextId(), ConcurrentHashMap.newKeySet());
        });
  }

  void freeWhatLastsOnePass() {
    gathers.keySet().forEach(this::free);
    copied.forEach(RemoteValue::freeCopies);
  }

  /** Has the workers drop a gather that they keep. A later reader gets a new one. */
  void free(Gathered gathered) {
    KeptGather kept = gathers.remove(gathered);
    if (kept != null) {
      gathered.whenFreed(() -> {}); // It may outlive this pass, and must not keep it.
      kept.holders().forEach(worker -> run.channel(worker).free(kept.id(), false));
    }
  }
}
