package dev.goose.internal.run;

import dev.goose.GooseException;
import dev.goose.graph.Needs;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.plan.WorkerSpec;
import java.util.List;
import java.util.stream.Collectors;

/** Refuses, before anything runs, a pass with a task that no worker can hold. */
public final class NeedsCheck {
  private static final int MOST_NAMED = 4;

  private NeedsCheck() {}

  static void check(RequestPlan requestPlan, List<WorkerSpec> workers, String advice) {
    requestPlan.needs.forEach(
        (needs, step) -> {
          if (workers.stream().noneMatch(worker -> worker.fits(needs))) {
            throw cannotHold(step.name(), needs, describe(workers), advice);
          }
        });
  }

  /** Returns the error for such a task, given what the workers have and how to get a larger one. */
  public static GooseException cannotHold(String task, Needs needs, String workers, String advice) {
    return new GooseException(
        "No worker can hold task '%s'. It needs %s, but %s. Lower its needs, or %s."
            .formatted(task, describe(needs), workers, advice));
  }

  private static String describe(List<WorkerSpec> workers) {
    int others = workers.size() - MOST_NAMED;
    return workers.stream()
        .limit(MOST_NAMED)
        .map(NeedsCheck::describe)
        .collect(
            Collectors.joining(
                ", and ", "", others > 0 ? ", of " + workers.size() + " workers" : ""));
  }

  private static String describe(WorkerSpec worker) {
    var has = new Needs(worker.cores(), worker.memory(), worker.gpus(), worker.labels(), 0);
    return "'" + worker.name() + "' has " + describe(has);
  }

  private static String describe(Needs needs) {
    return "cpus = %s, memory = %s, gpus = %s, labels = %s"
        .formatted(
            needs.cpus(),
            Quantities.formatBytes((double) needs.memory()),
            needs.gpus(),
            needs.labels());
  }
}
