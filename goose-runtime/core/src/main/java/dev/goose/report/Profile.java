package dev.goose.report;

import dev.goose.graph.Quantities;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Where a run's time went, dearest task first. It prints as a table. */
public record Profile(List<Entry> entries) {
  /**
   * One task's attempts, failed ones included.
   *
   * @param seconds their time added up, over all threads
   * @param share their part of all tasks' time, from 0 to 1
   */
  public record Entry(String task, long calls, double seconds, double share) {}

  /** Sorts the entries. */
  public Profile {
    entries =
        entries.stream().sorted(Comparator.comparingDouble(Entry::seconds).reversed()).toList();
  }

  /** Returns a task's entry, if it was called. */
  public Optional<Entry> entry(String task) {
    return entries.stream().filter(entry -> entry.task().equals(task)).findFirst();
  }

  @Override
  public String toString() {
    int width = entries.stream().mapToInt(entry -> entry.task().length()).reduce(4, Math::max);
    String format = "%-" + width + "s %10s %7s %10s%n";
    StringBuilder table = new StringBuilder(format.formatted("task", "time", "share", "calls"));
    for (Entry entry : entries) {
      table.append(
          format.formatted(
              entry.task(),
              Quantities.formatSeconds(entry.seconds()),
              String.format(Locale.ROOT, "%.1f%%", 100 * entry.share()),
              String.format(Locale.ROOT, "%,d", entry.calls())));
    }
    return table.toString();
  }
}
