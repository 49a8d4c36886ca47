package dev.goose.internal.store;

import dev.goose.internal.storage.KeyLabels;
import dev.goose.report.StorageReport;
import dev.goose.report.StoredValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/**
 * What one store's values have occupied, for the report. It takes the same room however long the
 * run is. Not thread-safe.
 */
final class ValueLog {
  private static final int MOST_ROWS = 2_000;

  private final String worker;
  private final DoubleSupplier clock;
  private final List<StoredValue> rows = new ArrayList<>();
  private final Level bytes = new Level();
  private final Level count = new Level();
  private long alive;
  private long spilledBytes;
  private long writtenBytes;

  ValueLog(String worker, DoubleSupplier clock) {
    this.worker = worker;
    this.clock = clock;
  }

  /** Notes a new value, and returns its row, or -1 if there are too many to list. */
  int created(String name, Supplier<List<Object>> keys, long size) {
    double now = clock.getAsDouble();
    count.set(now, ++alive);
    if (rows.size() == MOST_ROWS) {
      return -1;
    }
    rows.add(new StoredValue(name, KeyLabels.of(keys.get()), worker, size, now, Double.NaN));
    return rows.size() - 1;
  }

  void freed(int row) {
    double now = clock.getAsDouble();
    count.set(now, --alive);
    if (row >= 0) {
      rows.set(row, until(rows.get(row), now));
    }
  }

  long alive() {
    return alive;
  }

  void setResident(long size) {
    bytes.set(clock.getAsDouble(), size);
  }

  void spilled(long size, long written) {
    spilledBytes += size;
    writtenBytes += written;
  }

  /** Returns all so far; values that are still alive are given as lasting until {@code end}. */
  StorageReport.WorkerHeap usage(double end) {
    return new StorageReport.WorkerHeap(
        worker,
        rows.stream().map(row -> Double.isNaN(row.freed()) ? until(row, end) : row).toList(),
        bytes.curve(end),
        count.curve(end),
        spilledBytes,
        writtenBytes);
  }

  private static StoredValue until(StoredValue row, double freed) {
    return new StoredValue(row.name(), row.keys(), row.worker(), row.bytes(), row.created(), freed);
  }

  /** An amount over time. Changes that lie close together are merged, and keep their peak. */
  private static final class Level {
    private static final int MOST_SPANS = 1_000;

    /** Some changes: when the first and last came, the highest amount, and the last. */
    private record Span(double from, double to, long most, long last) {
      Span then(Span next) {
        return new Span(from, next.to, Math.max(most, next.most), next.last);
      }
    }

    private List<Span> spans = new ArrayList<>();
    private double width;

    void set(double now, long amount) {
      add(spans, new Span(now, now, amount, amount));
      if (spans.size() > MOST_SPANS) {
        width = 2 * Math.max(width, (now - spans.get(0).from()) / MOST_SPANS);
        List<Span> fewer = new ArrayList<>();
        spans.forEach(span -> add(fewer, span));
        spans = fewer;
      }
    }

    StorageReport.Curve curve(double end) {
      List<StorageReport.Point> points = new ArrayList<>();
      for (Span span : spans) {
        points.add(new StorageReport.Point(span.from(), span.most()));
        if (span.last() != span.most()) {
          points.add(new StorageReport.Point(span.to(), span.last()));
        }
      }
      if (!spans.isEmpty() && spans.get(spans.size() - 1).last() != 0) {
        points.add(new StorageReport.Point(Math.max(end, spans.get(spans.size() - 1).to()), 0));
      }
      return new StorageReport.Curve(List.copyOf(points));
    }

    private void add(List<Span> all, Span next) {
      int last = all.size() - 1;
      if (last >= 0 && width > 0 && next.to() - all.get(last).from() <= width) {
        all.set(last, all.get(last).then(next));
      } else {
        all.add(next);
      }
    }
  }
}
