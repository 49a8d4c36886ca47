package dev.goose.cache;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Scratch;
import dev.goose.codec.Codec;
import dev.goose.codec.Encoded;
import dev.goose.graph.Quantities;
import dev.goose.program.Order;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A worker's side of the cache: it loads and keeps values, as ordered. Thread-safe. */
public final class Shelf {
  /** The store is trimmed whenever this worker has added one part in so many of its limit. */
  private static final int TRIMS_IN_A_FILL = 10;

  private final Store store;
  private final long mostBytes;
  private final Codec codec;
  private final AtomicLong bytesSinceTrim = new AtomicLong();
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  /** Serves a run whose values are of one loader's classes. */
  public Shelf(Order.Place place, ClassLoader loader) {
    store = new Store(Path.of(place.folder()));
    mostBytes = place.mostBytes();
    codec = new Codec(loader);
  }

  /**
   * Returns a stored value, whose files are copies that are made in scratch space.
   *
   * @throws UnreadableEntryException having discarded the entry, if it cannot be had
   */
  public @Nullable Object load(Order.Load order, Scratch scratch) {
    Path file = store.entry(order.key());
    try {
      Object value = codec.decode(EntryFile.read(file, order.key(), scratch).value());
      boolean unused = file.toFile().setLastModified(System.currentTimeMillis());
      return value;
    } catch (IOException | RuntimeException | LinkageError e) {
      if (!Thread.currentThread().isInterrupted()) {
        store.discard(order.key());
      }
      throw new UnreadableEntryException(e);
    }
  }

  /**
   * Stores a value if it can, and returns the value to go on with: one that reads what was saved,
   * if saving computed a table. A failure costs a warning, never the run.
   */
  public @Nullable Object keep(
      Order.Keep order, String task, @Nullable Object value, Scratch scratch) {
    List<DataFile> saved = new ArrayList<>();
    try {
      Encoded encoded =
          codec.encode(
              value,
              name -> {
                saved.add(scratch.create(name));
                return saved.get(saved.size() - 1);
              });
      Map<Path, String> named = order.namesFiles() ? filesNamedBy(value) : Map.of();
      var header = new EntryFile.Header(order.key(), task, Instant.now(), named);
      long bytes =
          store.write(store.entry(order.key()), out -> EntryFile.write(out, header, encoded));
      if (bytes > mostBytes) {
        store.discard(order.key());
        warn(
            task,
            "it is larger than the cache's limit of " + Quantities.formatBytes((double) mostBytes));
      } else if (bytesSinceTrim.addAndGet(bytes) > mostBytes / TRIMS_IN_A_FILL) {
        bytesSinceTrim.set(0);
        store.trim(mostBytes);
      }
      return saved.isEmpty() ? value : codec.decode(encoded);
    } catch (IOException | RuntimeException e) {
      if (!Thread.currentThread().isInterrupted()) {
        warn(task, e instanceof IOException ? e.toString() : String.valueOf(e.getMessage()));
      }
      return value;
    }
  }

  private Map<Path, String> filesNamedBy(@Nullable Object value) {
    FileFingerprints files = new FileFingerprints(store);
    new ValueFingerprint(new CodeFingerprints(new FileFingerprints(store)), files).of(value);
    return files.takeMet();
  }

  private void warn(String task, String reason) {
    if (warned.add(task)) {
      Store.LOG.log(
          System.Logger.Level.WARNING, "The result of " + task + " is not cached: " + reason);
    }
  }
}
