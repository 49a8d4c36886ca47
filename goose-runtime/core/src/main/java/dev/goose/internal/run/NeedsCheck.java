package dev.goose.internal.run;

import dev.goose.internal.graph.format.Quantities;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.Demand;
import java.util.List;
import java.util.stream.Collectors;

/** Refuses, before anything runs, a pass with a task that no worker can hold. */
final class NeedsCheck {
  private static final int MOST_NAMED = 4;

  private NeedsCheck() {}

  static void check(RequestPlan requestPlan, List<WorkerSpec> workers, String advice) {
    requestPlan.needs.forEach(
        (needs, step) -> {
          if (workers.stream().noneMatch(worker -> worker.fits(needs))) {
            throw new Demand.Group(step.name(), needs, 1, Double.NaN, 0)
                .cannotBeHeld(describe(workers), advice);
          }
        });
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
    return "'%s' has cpus = %s, memory = %s, gpus = %s, labels = %s"
        .formatted(
            worker.name(),
            worker.cores(),
            Quantities.formatBytes((double) worker.memory()),
            worker.gpus(),
            worker.labels());
  }
}
