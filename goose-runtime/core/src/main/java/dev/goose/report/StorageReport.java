package dev.goose.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * What a run's files and values occupied.
 *
 * @param files those that tasks made, and those that values were spilled to
 * @param heaps the values on each worker that had any
 * @param seconds the length of the run
 * @param passedBudget whether the storage budget could not be met
 */
public record StorageReport(
    List<StoredFile> files, List<WorkerHeap> heaps, double seconds, boolean passedBudget) {
  /** An amount that holds from a moment until the next point. */
  public record Point(double seconds, long amount) {}

  /** An amount over time. */
  public record Curve(List<Point> points) {
    /** Returns the highest amount. */
    public long peak() {
      return points.stream().mapToLong(Point::amount).max().orElse(0);
    }
  }

  /**
   * The values of a kilobyte or more on one worker.
   *
   * @param values the first 2,000
   * @param bytes the heap that they all take, which leaves out those that are spilled
   * @param count how many are alive, spilled or not
   * @param spilledBytes the heap that was freed by spilling, each time that it was
   * @param writtenBytes what was written for that, since some were cached or could be made again
   */
  public record WorkerHeap(
      String worker,
      List<StoredValue> values,
      Curve bytes,
      Curve count,
      long spilledBytes,
      long writtenBytes) {}

  /** Returns the values that the workers list. */
  public List<StoredValue> values() {
    return heaps.stream().flatMap(heap -> heap.values().stream()).toList();
  }

  /** Returns a file's lifetime over the run's length, from 0 to 1. */
  public double retentionRate(StoredFile file) {
    return shareOfRun(file.freed() - file.created());
  }

  /** Returns a value's lifetime over the run's length, from 0 to 1. */
  public double retentionRate(StoredValue value) {
    return shareOfRun(value.freed() - value.created());
  }

  /** Returns the accumulated storage consumption: the bytes of all files and values. */
  public Curve bytes() {
    return sum(files, StoredFile::bytes, heaps.stream().map(WorkerHeap::bytes));
  }

  /** Returns the bytes of the files alone, which is what a storage budget limits. */
  public Curve diskBytes() {
    return sum(files, StoredFile::bytes, Stream.of());
  }

  /** Returns the bytes of the values on the heap alone. */
  public Curve heapBytes() {
    return sum(List.of(), StoredFile::bytes, heaps.stream().map(WorkerHeap::bytes));
  }

  /** Returns the accumulated file count: how many files exist. */
  public Curve fileCount() {
    return sum(files, file -> 1, Stream.of());
  }

  /** Returns how many values are alive. */
  public Curve valueCount() {
    return sum(List.of(), file -> 1, heaps.stream().map(WorkerHeap::count));
  }

  /** Returns the bytes of files and values on each worker that held any. */
  public Map<String, Curve> bytesByWorker() {
    Map<String, Curve> curves = new TreeMap<>();
    Stream.concat(files.stream().map(StoredFile::worker), heaps.stream().map(WorkerHeap::worker))
        .distinct()
        .forEach(worker -> curves.put(worker, on(worker).bytes()));
    return curves;
  }

  /** Returns the heap that was freed by spilling. */
  public long spilledBytes() {
    return heaps.stream().mapToLong(WorkerHeap::spilledBytes).sum();
  }

  /** Returns the part of this that is of one worker. */
  public StorageReport on(String worker) {
    return new StorageReport(
        files.stream().filter(file -> file.worker().equals(worker)).toList(),
        heaps.stream().filter(heap -> heap.worker().equals(worker)).toList(),
        seconds,
        passedBudget);
  }

  private double shareOfRun(double lifetime) {
    return seconds == 0 ? 0 : Math.min(1, lifetime / seconds);
  }

  private static Curve sum(
      List<StoredFile> files, ToLongFunction<StoredFile> amount, Stream<Curve> others) {
    List<Point> changes = new ArrayList<>();
    files.forEach(file -> changes.add(new Point(file.created(), amount.applyAsLong(file))));
    files.forEach(file -> changes.add(new Point(file.freed(), -amount.applyAsLong(file))));
    for (Curve other : others.toList()) {
      long before = 0;
      for (Point point : other.points()) {
        changes.add(new Point(point.seconds(), point.amount() - before));
        before = point.amount();
      }
    }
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
