package dev.goose.internal.remote.driver;

import dev.goose.internal.schedule.JobSlice;
import dev.goose.internal.store.Gathered;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Bounds the heap that one run's lineage takes on the driver, by dropping the oldest recipes. A
 * lineage that no live value descends from is garbage, and stops counting. Thread-safe.
 */
final class LineageLimit {
  // Estimates of the heap that each takes.
  private static final int LINEAGE_BYTES = 400;
  private static final int OUTPUT_BYTES = 250;
  private static final int KEY_OR_INPUT_BYTES = 24;

  private static final class Entry extends WeakReference<Lineage> {
    final long bytes;

    Entry(Lineage lineage, long bytes, ReferenceQueue<Lineage> collected) {
      super(lineage, collected);
      this.bytes = bytes;
    }
  }

  final long mostBytes;

  private final Set<Entry> oldestFirst = new LinkedHashSet<>();
  private final ReferenceQueue<Lineage> collected = new ReferenceQueue<>();
  private final Set<Gathered> countedGathers = Collections.newSetFromMap(new WeakHashMap<>());
  private long bytes;

  LineageLimit(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** Counts a lineage whose outputs are known. */
  synchronized void add(Lineage lineage, Lineage.Recipe recipe) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      bytes -= oldestFirst.remove(gone) ? ((Entry) gone).bytes : 0;
    }
    Entry entry = new Entry(lineage, bytesOf(lineage, recipe), collected);
    oldestFirst.add(entry);
    bytes += entry.bytes;
    for (Iterator<Entry> each = oldestFirst.iterator(); bytes > mostBytes; each.remove()) {
      Entry oldest = each.next();
      bytes -= oldest.bytes;
      Lineage dropped = oldest.get();
      if (dropped != null) {
        dropped.recipe = null;
      }
    }
  }

  /** Returns the cells of a gather, the first time that a recipe holds it. */
  private long newCellsOf(Object input) {
    return input instanceof Gathered gathered && countedGathers.add(gathered)
        ? gathered.cells().size() + gathered.cells().stream().mapToLong(this::newCellsOf).sum()
        : 0;
  }

  private long bytesOf(Lineage lineage, Lineage.Recipe recipe) {
    JobSlice slice = recipe.slice();
    long cells = recipe.inputs().stream().mapToLong(this::newCellsOf).sum();
    return LINEAGE_BYTES
        + (long) Integer.BYTES * (slice.code().length + 2L * slice.size() + slice.inputs().length)
        + (long) KEY_OR_INPUT_BYTES * (slice.keys().size() + recipe.inputs().size() + 2 * cells)
        + (long) OUTPUT_BYTES * lineage.outputs.size();
  }
}
