package dev.goose.internal.cache;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Scratch;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.codec.Encoded;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Observation;
import dev.goose.internal.storage.ContentChecksum;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.storage.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A worker's side of the cache: it loads and keeps values, as the driver decided. Thread-safe. */
public final class WorkerCache implements AutoCloseable {
  /** The store is trimmed whenever this worker has added one part in so many of its limit. */
  private static final int TRIMS_IN_A_FILL = 10;

  private final CacheStore store;
  private final long mostBytes;
  private final Codec codec;
  private final ScratchSpace space;
  private final Versions.Writer versions;
  private final FirstOrders firstOrders;
  private final AtomicLong bytesSinceTrim = new AtomicLong();
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  /**
   * Serves a run whose values are of one loader's classes.
   *
   * @throws CacheFailedException if the folder that this worker sees is not the driver's
   */
  public WorkerCache(CacheAction.Place place, ClassLoader loader, ScratchSpace space) {
    this.space = space;
    store = new CacheStore(Path.of(place.folder()));
    mostBytes = place.mostBytes();
    codec = new Codec(loader);
    versions = new Versions.Writer(store, space.worker());
    firstOrders = new FirstOrders(store);
    if (!store.hasIdentity(place.identity())) {
      throw new CacheFailedException(
          CacheFailedException.Kind.NOT_SHARED,
          "worker '%s' does not see the driver's folder %s. Put it on a file system that they share, with Goose.builder().cache(folder) or GOOSE_CACHE"
              .formatted(space.worker(), place.folder()));
    }
  }

  @Override
  public void close() {
    versions.close();
  }

  /**
   * Returns a stored value, whose files are copies that are made in scratch space.
   *
   * @throws CacheFailedException having discarded the entry, if it cannot be had
   */
  public @Nullable Object load(CacheAction.Load action, Scratch scratch) {
    Path file = store.entry(action.key());
    try {
      EntryFile.Contents contents =
          action.entry() == null
              ? EntryFile.read(file, action.key(), scratch)
              : EntryFile.read(action.entry(), action.key(), scratch);
      Object value = codec.decode(contents.value());
      boolean unused = file.toFile().setLastModified(System.currentTimeMillis());
      return value;
    } catch (IOException | RuntimeException | LinkageError e) {
      if (!Thread.currentThread().isInterrupted()) {
        store.discard(action.key(), "its entry could not be loaded: " + e.getMessage());
      }
      throw new CacheFailedException(e);
    }
  }

  /**
   * Stores a value if it is to and can, and returns the value to go on with: one that reads what
   * was saved, if saving computed a table. A failure to store costs a warning, never the run.
   *
   * @throws CacheFailedException if the value's readers could be stored under keys that say too
   *     little, or hits may have been made from another version of it
   */
  public @Nullable Object keep(
      CacheAction.Keep action,
      String task,
      @Nullable Object result,
      List<@Nullable Object> arguments,
      Scratch scratch) {
    Optional<Set<Path>> paths = Optional.of(Set.of());
    Object value;
    boolean same;
    try {
      value = firstOrders.apply(result);
      if (action.watch() != null) {
        paths = space.pathsIn(value);
        noteNewPaths(action.watch(), paths, arguments);
      }
      same = action.version() == null || versions.add(action.version(), checksumOf(value));
    } catch (IOException | RuntimeException e) {
      throw new CacheFailedException(e);
    }
    action.place().constantOwners().forEach(codec::keepConstantsOf);
    Object kept = value;
    String key = action.key();
    try {
      kept = key == null ? value : store(key, task, value, paths, scratch);
    } catch (IOException | RuntimeException e) {
      if (key != null && !Thread.currentThread().isInterrupted()) {
        refuse(key, task, e instanceof IOException ? e.toString() : String.valueOf(e.getMessage()));
      }
    }
    if (!same) {
      throw new CacheFailedException(
          CacheFailedException.Kind.VALUE_DIFFERS, task + " gave another value when it ran again");
    }
    return kept;
  }

  /** Returns what the driver needs in order to make keys from the values that a call wrote. */
  public Observation observe(List<@Nullable Object> values) {
    FileFingerprints files = new FileFingerprints(store);
    List<Observation.Content> contents =
        values.stream().map(value -> ContentDigest.of(value, files)).toList();
    // The first value holds any others. A file that a path names takes no room while it is held.
    Object whole = values.get(0);
    boolean namesFiles = !contents.get(0).paths().isEmpty();
    return new Observation(contents, namesFiles ? Sizes.inHeap(whole) : Sizes.of(whole));
  }

  /** A table that reads files is not computed for this: its key or its data files tell its rows. */
  private long checksumOf(@Nullable Object value) {
    return ContentChecksum.of(
        value,
        table ->
            table.sources().isEmpty()
                ? table.checksum(null)
                : checksumOf(space.dataFilesIn(table)));
  }

  private @Nullable Object store(
      String key, String task, @Nullable Object value, Optional<Set<Path>> paths, Scratch scratch)
      throws IOException {
    // Before a table is computed from them, so that a change meanwhile makes a miss.
    Map<Path, String> named = new HashMap<>();
    FileFingerprints files = new FileFingerprints(store);
    paths.orElse(Set.of()).forEach(path -> named.put(path, files.of(path)));
    List<DataFile> saved = new ArrayList<>();
    Encoded encoded =
        codec.encode(
            value,
            name -> {
              saved.add(scratch.create(name));
              return saved.get(saved.size() - 1);
            });
    if (paths.isEmpty()) {
      throw new UnsureException("part of it cannot be looked into, and may name a file");
    }
    var header = new EntryFile.Header(key, task, Instant.now(), named);
    long bytes = store.write(store.entry(key), out -> EntryFile.write(out, header, encoded));
    if (bytes > mostBytes) {
      Files.deleteIfExists(store.entry(key));
      refuse(
          key,
          task,
          "it is larger than the cache's limit of " + Quantities.formatBytes((double) mostBytes));
    } else if (bytesSinceTrim.addAndGet(bytes) > mostBytes / TRIMS_IN_A_FILL
        || store.shortfall() > 0) {
      bytesSinceTrim.set(0);
      store.trim(mostBytes);
    }
    return saved.isEmpty() ? value : codec.decode(encoded);
  }

  /** Notes the paths that no key covers yet: those that no argument and no earlier note names. */
  private void noteNewPaths(
      CacheAction.Watch watch, Optional<Set<Path>> paths, List<@Nullable Object> arguments)
      throws IOException {
    Set<Path> fresh = new HashSet<>(paths.orElse(Set.of()));
    fresh.removeIf(path -> watch.known().contains(path.toString()));
    for (int i = 0; i < arguments.size() && !fresh.isEmpty(); i++) {
      Set<Path> given = space.pathsIn(arguments.get(i)).orElse(Set.of());
      fresh.removeIf(path -> given.contains(path) || liesIn(given, path.normalize()));
    }
    if (paths.isEmpty()) {
      DiscoveredFiles.noteOpaque(store, watch);
    } else if (!fresh.isEmpty()) {
      DiscoveredFiles.note(store, watch, fresh);
    }
  }

  private static boolean liesIn(Set<Path> folders, Path path) {
    return Stream.iterate(path, Objects::nonNull, Path::getParent).anyMatch(folders::contains);
  }

  private void refuse(String key, String task, String reason) {
    store.discards.add(List.of(key), "its result could not be stored: " + reason);
    if (warned.add(task)) {
      CacheStore.LOG.log(
          System.Logger.Level.WARNING, "The result of " + task + " is not cached: " + reason);
    }
  }
}
