package dev.goose.internal.execute;

import dev.goose.cost.Call;
import dev.goose.cost.CostAnnotator;
import dev.goose.graph.Cost;
import dev.goose.history.Execution;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.WorkLog;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What lazy values see of a run: its events, its history and its store. Thread-safe. */
final class RunWorkLog implements WorkLog {
  /** The most kinds of work that one JVM puts into words. */
  private static final int MOST_EXPLAINED = 30;

  private final RunContext run;
  private final @Nullable CostAnnotator history;
  private final Set<String> explained = new HashSet<>();

  RunWorkLog(RunContext run, @Nullable CostAnnotator history) {
    this.run = run;
    this.history = history;
  }

  @Override
  public synchronized void explain(String kind, Supplier<String> paragraph) {
    boolean first = explained.size() < MOST_EXPLAINED && explained.add(kind);
    run.events().accept(new RunEvent.WorkExplained(kind, first ? paragraph.get() : null));
  }

  @Override
  public void profile(String operation, double seconds) {
    run.events().accept(new RunEvent.OperationTimed(operation, seconds));
  }

  @Override
  public void charge(String task, double seconds) {
    run.events().accept(new RunEvent.TaskCharged(task, seconds));
  }

  @Override
  public double recall(String work, double inputBytes) {
    return history == null
        ? Double.NaN
        : history
            .lookUp(List.of(work))
            .estimate(Call.of(work, inputBytes))
            .get(Cost.Dimension.TIME)
            .orElse(Double.NaN);
  }

  @Override
  public void remember(String work, double inputBytes, double seconds) {
    Execution execution = Execution.builder(Call.of(work, inputBytes)).seconds(seconds).build();
    run.events().accept(new RunEvent.WorkMeasured(execution));
  }

  @Override
  public void freeWithRun(Lease lease) {
    run.values().freeWithRun(lease);
  }

  @Override
  public void freeWithOwner(Lease lease) {
    run.values().freeWithOutputs(lease);
  }
}
