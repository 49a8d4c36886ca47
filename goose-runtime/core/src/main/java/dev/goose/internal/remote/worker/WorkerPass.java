package dev.goose.internal.remote.worker;

import dev.goose.internal.codec.Codec;
import dev.goose.internal.execute.PassContext;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.program.Program;
import dev.goose.internal.remote.protocol.PassDescription;
import dev.goose.internal.remote.protocol.ValueSummary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One pass as a worker sees it: the jobs of it that are here. Thread-safe. */
final class WorkerPass {
  final PassDescription description;
  final PassContext context;

  private final Map<Long, JobExecution> jobs = new HashMap<>();
  private volatile boolean cancelled;

  WorkerPass(Program program, RunContext run, Codec codec, PassDescription description) {
    this.description = description;
    context =
        new PassContext(
            program,
            run,
            description.demands(program),
            description.typical(),
            (value, origin) -> ValueSummary.ofLarge(value, origin, codec));
  }

  synchronized void add(long id, JobExecution job) {
    jobs.put(id, job);
    if (cancelled) {
      job.cancel();
    }
  }

  synchronized void remove(long id) {
    jobs.remove(id);
  }

  synchronized @Nullable JobExecution job(long id) {
    return jobs.get(id);
  }

  boolean isCancelled() {
    return cancelled;
  }

  /** Interrupts what still runs, lets nothing more start, and returns the ends of the jobs. */
  synchronized List<CompletableFuture<Void>> cancel() {
    if (!cancelled) {
      cancelled = true;
      jobs.values().forEach(JobExecution::cancel);
    }
    return jobs.values().stream().map(job -> job.ended).toList();
  }

  /** Cancels it, and gives the slots of tasks that have not stopped to other work. */
  synchronized void end() {
    cancel();
    jobs.values().forEach(JobExecution::returnSlot);
  }
}
