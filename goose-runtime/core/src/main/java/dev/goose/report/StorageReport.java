package dev.goose.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * What a run's files occupied.
 *
 * @param seconds the length of the run
 * @param passedBudget whether the storage budget could not be met
 */
public record StorageReport(List<StoredFile> files, double seconds, boolean passedBudget) {
  /** An amount that holds from a moment until the next point. */
  public record Point(double seconds, long amount) {}

  /** An amount over time. */
  public record Curve(List<Point> points) {
    /** Returns the highest amount. */
    public long peak() {
      return points.stream().mapToLong(Point::amount).max().orElse(0);
    }
  }

  /** Returns a file's lifetime over the run's length, from 0 to 1. */
  public double retentionRate(StoredFile file) {
    return seconds == 0 ? 0 : Math.min(1, (file.freed() - file.created()) / seconds);
  }

  /** Returns the accumulated storage consumption: the bytes of all the files that exist. */
  public Curve bytes() {
    return curve(files, StoredFile::bytes);
  }

  /** Returns the accumulated file count: how many files exist. */
  public Curve fileCount() {
    return curve(files, file -> 1);
  }

  /** Returns the bytes on each worker that held a file. */
  public Map<String, Curve> bytesByWorker() {
    return files.stream()
        .collect(
            Collectors.groupingBy(
                StoredFile::worker,
                TreeMap::new,
                Collectors.collectingAndThen(
                    Collectors.toList(), own -> curve(own, StoredFile::bytes))));
  }

  private static Curve curve(List<StoredFile> files, ToLongFunction<StoredFile> amount) {
    List<Point> changes = new ArrayList<>();
    files.forEach(file -> changes.add(new Point(file.created(), amount.applyAsLong(file))));
    files.forEach(file -> changes.add(new Point(file.freed(), -amount.applyAsLong(file))));
    changes.sort(Comparator.comparingDouble(Point::seconds));
    List<Point> points = new ArrayList<>(changes.size());
    long total = 0;
    for (Point change : changes) {
      total += change.amount();
      points.add(new Point(change.seconds(), total));
    }
    return new Curve(List.copyOf(points));
  }
}
