package dev.goose.history;

import dev.goose.cost.Call;
import dev.goose.graph.Cost;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.store.JdbcStore;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** What the history's tests record, and how they read it back. */
public final class Rows {
  private Rows() {}

  public static Execution took(String task, double seconds) {
    return Execution.builder(Call.of(task)).seconds(seconds).build();
  }

  public static ExecutionRow row(String id, Execution execution) {
    return new ExecutionRow(id, "run", 1000, execution);
  }

  /**
   * Returns a batch of 100 rows, ten for each of ten tasks, that is the same whenever it is made.
   */
  public static List<ExecutionRow> batch(int number) {
    return IntStream.range(0, 100)
        .mapToObj(
            i -> {
              var execution = Execution.builder(Call.of("task" + i % 10)).seconds(1).cpuSeconds(2);
              return row(number + "/" + i, execution.build());
            })
        .toList();
  }

  /** Returns the time that a history expects of a task, or NaN. */
  public static double expectedSeconds(History history, String task) {
    Cost cost = history.lookUp(List.of(task)).estimate(Call.of(task));
    return cost.get(Cost.Dimension.TIME).orElse(Double.NaN);
  }

  /** Opens a history that writes every few milliseconds. */
  public static History eager(String url) {
    Duration patient = Duration.ofSeconds(30);
    var timeouts = new StoreSync.Timeouts(patient, patient, Duration.ofMillis(5));
    return new History("test", () -> JdbcStore.open(StoreUrl.of(url)), false, timeouts);
  }

  public static void await(BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("the condition never came true");
      }
      Thread.sleep(5);
    }
  }
}
