package dev.goose.cli;

import dev.goose.Goose;
import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.graph.format.Quantities;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

@Command(name = "cache", description = "Lists or clears the results that are kept between runs.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CacheCommand {
  private static final String ROW = "%9s  %10s  %-20s  %s%n";

  @Spec CommandSpec spec;

  @Option(
      names = "--cache",
      paramLabel = "FOLDER",
      scope = ScopeType.INHERIT,
      description = "The cache (default: GOOSE_CACHE, or else .goose/cache).")
  Path folder = Goose.defaultCache();

  @Command(name = "list", description = "Shows how many results each task has, and their size.")
  void list() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    List<CacheStore.Usage> tasks = store().usage();
    if (tasks.isEmpty()) {
      out.println("There are no cached results in " + Main.oneLine(folder.toString()));
      return;
    }
    out.printf(ROW, "RESULTS", "SIZE", "LAST USED", "TASK");
    for (CacheStore.Usage task : tasks) {
      out.printf(
          ROW,
          task.entries(),
          Quantities.formatBytes((double) task.bytes()),
          task.lastUsed().truncatedTo(ChronoUnit.SECONDS),
          Main.oneLine(task.task()));
    }
  }

  @Command(name = "clear", description = "Deletes every result, or refreshes some tasks.")
  void clear(
      @Parameters(
              paramLabel = "TASK",
              arity = "0..*",
              description =
                  "A task to compute again, with all that rests on it; as in close or com.acme.Momentum.close.")
          @Nullable List<String> tasks)
      throws IOException {
    int deleted = tasks == null ? store().clear() : store().refresh(tasks);
    spec.commandLine()
        .getOut()
        .println("Deleted " + deleted + (deleted == 1 ? " result" : " results"));
  }

  private CacheStore store() {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new IllegalArgumentException(folder + ": this is a file; give --cache a folder");
    }
    return new CacheStore(folder);
  }
}
