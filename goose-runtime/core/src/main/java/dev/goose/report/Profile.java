package dev.goose.report;

import dev.goose.internal.graph.format.Quantities;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Where a run's time went, dearest first. It prints as a table.
 *
 * @param entries one for each task
 * @param operations one for each kind of work that tasks had a lazy table do
 */
public record Profile(List<Entry> entries, List<Entry> operations) {
  /**
   * One task's attempts, failed ones included, or one operation's calls.
   *
   * @param seconds their time added up, over all threads. A lazy table's work counts for the task
   *     that defined it, and not for the one that read it.
   * @param share their part of all tasks' time, from 0 to 1
   * @param waitedSeconds roughly how much of their time they held a core while they slept or waited
   *     for the network. It is sampled, and is 0 for a task that has {@code cpus = 0}.
   */
  public record Entry(String task, long calls, double seconds, double share, double waitedSeconds) {
    private static final double LEAST_WAITED_SECONDS = 1;
    private static final double LEAST_WAITED_SHARE = 0.7;

    /**
     * Returns whether the task held a core while it mostly waited, so {@code cpus = 0} suits it.
     */
    public boolean mostlyWaited() {
      return waitedSeconds >= Math.max(LEAST_WAITED_SECONDS, LEAST_WAITED_SHARE * seconds);
    }
  }

  /** Sorts the entries. */
  public Profile {
    Comparator<Entry> dearestFirst =
        Comparator.comparingDouble(Entry::seconds).reversed().thenComparing(Entry::task);
    entries = entries.stream().sorted(dearestFirst).toList();
    operations = operations.stream().sorted(dearestFirst).toList();
  }

  /** Returns a task's entry, if it was called. */
  public Optional<Entry> entry(String task) {
    return entries.stream().filter(entry -> entry.task().equals(task)).findFirst();
  }

  @Override
  public String toString() {
    return table("task", entries)
        + advice()
        + (operations.isEmpty() ? "" : System.lineSeparator() + table("operation", operations));
  }

  private String advice() {
    StringBuilder advice = new StringBuilder();
    for (Entry entry : entries) {
      if (entry.mostlyWaited()) {
        advice.append(
            "'%s' held a core while it waited, for about %s of its %s. Give it cpus = 0, so that it holds none.%n"
                .formatted(
                    entry.task(),
                    Quantities.formatSeconds(entry.waitedSeconds()),
                    Quantities.formatSeconds(entry.seconds())));
      }
    }
    return advice.toString();
  }

  private static String table(String title, List<Entry> entries) {
    int width =
        entries.stream().mapToInt(entry -> entry.task().length()).reduce(title.length(), Math::max);
    String format = "%-" + width + "s %10s %7s %10s%n";
    StringBuilder table = new StringBuilder(format.formatted(title, "time", "share", "calls"));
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
