package dev.goose.cli;

import dev.goose.cli.traces.EstimateQueries;
import dev.goose.cli.traces.ExecutionsCsv;
import dev.goose.cli.traces.Traces;
import dev.goose.cost.Call;
import dev.goose.history.Store;
import dev.goose.history.TaskStatistics;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.TaskModel;
import dev.goose.internal.history.TaskModels;
import dev.goose.internal.history.store.JdbcStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "stats",
    description = "Reads and adds to the history of what tasks cost.",
    footer = "Without --store, the history is $GOOSE_STORE, or else .goose/history.db.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StatsCommand {
  private static final int MOST_NAMED = 5;
  private static final int LONGEST_RETENTION = 36_500;

  @Spec CommandSpec spec;

  @Command(
      name = "import",
      description = "Adds Nextflow traces, WfFormat runs or GOOSE's CSV: every row, or none.")
  void importFiles(
      @Parameters(paramLabel = "FILE", arity = "1..*") List<Path> files, @Mixin StoreOption option)
      throws IOException {
    List<ExecutionRow> rows = new ArrayList<>();
    for (Path file : files) {
      rows.addAll(Traces.read(file, this::note));
    }
    // The store then works through its indexes in order, and not at random.
    rows.sort(Comparator.comparing(row -> row.execution().call().task()));
    try (Store store = option.create()) {
      int added = store.importRows(rows);
      out().printf("Executions added: %d. Already there: %d.%n", added, rows.size() - added);
      store.rollUp();
    }
  }

  @Command(description = "Prints the statistics of some tasks, or of all.")
  void show(
      @Parameters(paramLabel = "TASK", arity = "0..*") @Nullable List<String> tasks,
      @Option(
              names = "--format",
              paramLabel = "FORMAT",
              defaultValue = "text",
              description = "text (the default), or csv for every figure.")
          StatisticsFormat format,
      @Mixin StoreOption option) {
    try (Store store = option.open()) {
      Map<String, TaskStatistics> found =
          tasks == null ? store.statistics() : store.statistics(tasks);
      Collection<String> asked = tasks == null ? found.keySet() : tasks;
      format.print(asked.stream().map(found::get).filter(Objects::nonNull).toList(), out());
      noteUnknown(asked.stream().filter(task -> !found.containsKey(task)).toList());
    }
  }

  @Command(description = "Prints an estimate for each row of a CSV file of task,input_bytes.")
  void estimate(@Parameters(paramLabel = "QUERIES") Path file, @Mixin StoreOption option)
      throws IOException {
    List<Call> calls = EstimateQueries.read(file);
    Set<String> tasks = new LinkedHashSet<>(calls.stream().map(Call::task).toList());
    try (Store store = option.open()) {
      TaskModels models = store.lookUp(tasks);
      EstimateQueries.answer(calls, models, out());
      noteUnknown(
          tasks.stream().filter(task -> models.of(task).equals(TaskModel.UNKNOWN)).toList());
    }
  }

  @Command(description = "Prints the raw rows as CSV, which import reads.")
  void export(@Mixin StoreOption option) {
    try (JdbcStore store = option.openDatabase()) {
      store.export(ExecutionsCsv.writer(out()));
    }
  }

  @Command(description = "Prints or sets how long raw rows are kept. Statistics are kept for good.")
  void retention(
      @Parameters(paramLabel = "DAYS", arity = "0..1") @Nullable Integer days,
      @Mixin StoreOption option) {
    if (days != null && (days < 1 || days > LONGEST_RETENTION)) {
      throw new IllegalArgumentException(
          "raw rows are kept for 1 to " + LONGEST_RETENTION + " days, not " + days);
    }
    try (JdbcStore store = option.openDatabase()) {
      if (days != null) {
        store.retainFor(days);
      }
      out().printf("Days that raw rows are kept: %d.%n", store.retentionDays());
    }
  }

  private void noteUnknown(List<String> tasks) {
    if (!tasks.isEmpty()) {
      int named = Math.min(tasks.size(), MOST_NAMED);
      String more = named < tasks.size() ? " and " + (tasks.size() - named) + " more" : "";
      note("there is no history of " + String.join(", ", tasks.subList(0, named)) + more);
    }
  }

  private void note(String note) {
    Main.say(spec.commandLine().getErr(), note);
  }

  private PrintWriter out() {
    return spec.commandLine().getOut();
  }
}
