package dev.goose.internal.history;

import dev.goose.history.Execution;
import dev.goose.internal.history.estimate.CallIdentity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A task's most recent successes and fan-out widths: all that estimates are made from. */
public final class Sample {
  public static final Sample EMPTY = new Sample(List.of(), List.of());

  public static final int MOST_ENTRIES = 1024;

  /** A call that is repeated daily keeps so many runs, which leaves room for rarer calls. */
  public static final int MOST_RUNS_OF_A_CALL = 16;

  private static final int WIDTHS = 3;

  /** An execution, and the run that it belongs to. */
  public record Entry(long run, long ranAt, Execution execution) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      return Long.compare(ranAt, other.ranAt);
    }
  }

  /** How many calls a run made, whether or not they succeeded. */
  public record Width(long run, long ranAt, long calls) implements Comparable<Width> {
    Width plus(@Nullable Width other) {
      return other == null
          ? this
          : new Width(run, Math.max(ranAt, other.ranAt), calls + other.calls);
    }

    @Override
    public int compareTo(Width other) {
      return Long.compare(ranAt, other.ranAt);
    }
  }

  private final List<Entry> entries;
  private final List<Width> widths;

  public Sample(List<Entry> entries, List<Width> widths) {
    this.entries = entries;
    this.widths = widths;
  }

  /** Returns the entries, oldest first. */
  public List<Entry> entries() {
    return entries;
  }

  /** Returns the widths of the last few runs, oldest first. */
  public List<Width> widths() {
    return widths;
  }

  /** Returns the model that this sample supports. */
  public TaskModel fit() {
    return new TaskModel(this);
  }

  /** Returns the median width of the last three runs, or the later of two. */
  OptionalInt typicalWidth() {
    if (widths.isEmpty()) {
      return OptionalInt.empty();
    }
    List<Long> calls = new ArrayList<>();
    for (Width width : widths) {
      calls.add(width.calls());
    }
    if (calls.size() == WIDTHS) {
      Collections.sort(calls);
    }
    return OptionalInt.of((int) Math.min(calls.get(calls.size() / 2), Integer.MAX_VALUE));
  }

  /** Returns this sample with more rows, less whatever is then too old to keep. */
  public Sample with(List<ExecutionRow> rows) {
    List<Entry> allEntries = new ArrayList<>(entries);
    Map<Long, Width> byRun = new LinkedHashMap<>();
    for (Width width : widths) {
      byRun.put(width.run(), width);
    }
    for (ExecutionRow row : rows) {
      long run = hash(row.run() == null ? row.id() : row.run());
      if (!row.execution().failed()) {
        allEntries.add(new Entry(run, row.ranAt(), row.execution()));
      }
      if (row.run() != null) {
        Width more = new Width(run, row.ranAt(), row.execution().count());
        byRun.put(run, more.plus(byRun.get(run)));
      }
    }
    Collections.sort(allEntries);
    List<Width> allWidths = new ArrayList<>(byRun.values());
    Collections.sort(allWidths);
    int count = allWidths.size();
    return new Sample(
        mostRecent(allEntries), List.copyOf(allWidths.subList(Math.max(0, count - WIDTHS), count)));
  }

  private static List<Entry> mostRecent(List<Entry> oldestFirst) {
    record Seen(long lastRun, int runs) {}
    Map<Long, Seen> seen = new HashMap<>();
    List<Entry> kept = new ArrayList<>();
    for (int index = oldestFirst.size() - 1; index >= 0 && kept.size() < MOST_ENTRIES; index--) {
      Entry entry = oldestFirst.get(index);
      Long identity = CallIdentity.of(entry.execution().call());
      Seen before = seen.get(identity);
      int runs = before == null ? 1 : before.runs() + (before.lastRun() == entry.run() ? 0 : 1);
      if (runs <= MOST_RUNS_OF_A_CALL) {
        seen.put(identity, new Seen(entry.run(), runs));
        kept.add(entry);
      }
    }
    Collections.reverse(kept);
    return kept;
  }

  /** FNV-1a, since {@link String#hashCode} gives names as alike as "r1a" and "r2B" one value. */
  private static long hash(String name) {
    long hash = 0xCBF29CE484222325L;
    for (int index = 0; index < name.length(); index++) {
      hash = (hash ^ name.charAt(index)) * 0x100000001B3L;
    }
    return hash;
  }
}
