package dev.goose.ignite;

import dev.goose.internal.execute.Pass;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobSlice;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.store.Gathered;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;

/** One pass as its driver sees it. Thread-safe, but for what the dispatcher's monitor guards. */
final class Mission {
  /** A gather that workers keep, once they have built it, for the next job that reads it. */
  record Kept(long id, Set<Member> holders) {}

  final Session session;
  final Pass pass;
  final Messages.PassId id;
  final Pass.Brief brief;
  private final Expectations expectations;
  private final DriverState state;

  // Guarded by the dispatcher.
  final List<Trip> trips = new ArrayList<>();
  final Recovery recovery = new Recovery(this);
  Future<?> planning = CompletableFuture.completedFuture(null);

  /** Copies on workers of values that the driver holds, which need last only for this pass. */
  final Queue<Remote> copied = new ConcurrentLinkedQueue<>();

  private final Map<Gathered, Kept> gathers = new ConcurrentHashMap<>();

  /** How long a call of each step last took. A stale figure does no harm. */
  private final float[] pace;

  Mission(Session session, Pass pass, Messages.PassId id) {
    this.session = session;
    this.pass = pass;
    this.id = id;
    brief = pass.brief();
    expectations = new Expectations(pass, brief.stepsToCome(), session.inputClasses);
    state = expectations.state(session.codec);
    pace = new float[pass.program().steps().size()];
    Arrays.fill(pace, Float.POSITIVE_INFINITY);
  }

  Messages.Open opening(Member member) {
    expectations.check(member);
    ScratchSpace scratch = pass.run().scratch();
    return new Messages.Open(
        member.node.id,
        member.firstId,
        session.programId(),
        brief,
        state,
        scratch.options().scratch().toString(),
        scratch.now());
  }

  /** Returns the nanoseconds that a call should take; infinite until one has been made. */
  double nanosOf(Step step) {
    return pace[step.index()];
  }

  /** Shares a slice's time evenly among the calls that it made. */
  void time(JobSlice slice, Messages.Result result) {
    int calls = result.stop().calls();
    for (int call = 0; call < calls; call++) {
      pace[slice.stepOf(pass.program(), call).index()] = (float) result.nanos() / calls;
    }
  }

  /** Returns how workers keep a gather, which they do until its last reader or this pass ends. */
  Kept kept(Gathered gathered) {
    return gathers.computeIfAbsent(
        gathered,
        unused -> {
          gathered.whenFreed(() -> free(gathered));
          return new Kept(session.nextId(), ConcurrentHashMap.newKeySet());
        });
  }

  void freeWhatLastsOnePass() {
    gathers.keySet().forEach(this::free);
    copied.forEach(Remote::freeCopies);
  }

  private void free(Gathered gathered) {
    Kept kept = gathers.remove(gathered);
    if (kept != null) {
      gathered.whenFreed(() -> {}); // It may outlive this pass, and must not keep it.
      kept.holders().forEach(member -> session.contact(member).free(kept.id(), false));
    }
  }
}
