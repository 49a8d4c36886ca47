package dev.goose.history;

import dev.goose.cost.Call;
import dev.goose.graph.Cost;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** What the history's tests record, and how they read it back. */
final class Rows {
  private Rows() {}

  static Execution took(String task, double seconds) {
    return Execution.builder(Call.of(task)).seconds(seconds).build();
  }

  static RawRow row(String id, Execution execution) {
    return new RawRow(id, "run", 1000, execution);
  }

  /**
   * Returns a batch of 100 rows, ten for each of ten tasks, that is the same whenever it is made.
   */
  static List<RawRow> batch(int number) {
    return IntStream.range(0, 100)
        .mapToObj(
            i -> {
              var execution = Execution.builder(Call.of("task" + i % 10)).seconds(1).cpuSeconds(2);
              return row(number + "/" + i, execution.build());
            })
        .toList();
  }

  /** Returns the time that a history expects of a task, or NaN. */
  static double expectedSeconds(History history, String task) {
    Cost cost = history.lookUp(List.of(task)).estimate(Call.of(task));
    return cost.get(Cost.Dimension.TIME).orElse(Double.NaN);
  }

  /** Opens a history that writes every few milliseconds. */
  static History eager(String url) {
    Duration patient = Duration.ofSeconds(30);
    var patience = new StoreLink.Patience(patient, patient, Duration.ofMillis(5));
    return new History("test", () -> JdbcStore.open(StoreUrl.of(url)), false, patience);
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("the condition never came true");
      }
      Thread.sleep(5);
    }
  }
}
