package dev.goose.internal.cache.keys;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.CheckedProperties;
import dev.goose.internal.cache.FileFingerprints;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.value.Hasher;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A note of the results that one pass may store, and of the files that their keys rest on. A pass
 * that ends checks those files itself. One that is killed leaves this for the next run, since a
 * file that changed under it may have been changed back since. A pass holds a lock on its note,
 * which tells other runs whether more results may follow.
 *
 * <p>Keys that are made during the pass are appended, so a note is a sequence of parts, each with a
 * stamp of its own files. A part is written before its results are, so one that a kill cut short
 * lists none that matters.
 */
final class PendingWrites {
  private static final String RESULT = "result";
  private static final String FILE = "file";
  private static final String STAMP = "stamp";

  /** Closing any channel to a file drops all of a process's locks on it, so these are left shut. */
  private static final Map<Path, List<Map<String, String>>> OF_THIS_JVM = new HashMap<>();

  private final CacheStore store;
  private final Path file;
  private final FileChannel channel;
  private final List<Map<String, String>> parts = new ArrayList<>();

  private PendingWrites(CacheStore store, Path file, FileChannel channel) {
    this.store = store;
    this.file = file;
    this.channel = channel;
  }

  static PendingWrites make(CacheStore store, Collection<String> keys, Collection<Path> files)
      throws IOException {
    Map<String, String> part = partOf(store, keys, files);
    Path file = store.pendingWrites.toRealPath().resolve(CacheStore.randomName());
    synchronized (OF_THIS_JVM) {
      PendingWrites pendingWrites =
          new PendingWrites(store, file, FileChannel.open(file, CREATE_NEW, WRITE));
      try {
        // It is written only once it is locked, and nobody deletes one that is empty.
        pendingWrites.lock();
        pendingWrites.append(part);
      } catch (IOException e) {
        pendingWrites.withdraw();
        throw e;
      }
      OF_THIS_JVM.put(file, pendingWrites.parts);
      return pendingWrites;
    }
  }

  /** Adds more results, and the files that their keys rest on besides those listed already. */
  void add(Collection<String> keys, Collection<Path> files) throws IOException {
    Map<String, String> part = partOf(store, keys, files);
    synchronized (OF_THIS_JVM) {
      append(part);
    }
  }

  /** Discards the results of other passes whose files have been touched since those began. */
  static void enforce(CacheStore store) throws IOException {
    synchronized (OF_THIS_JVM) {
      for (Path file : CacheStore.filesIn(store.pendingWrites.toRealPath())) {
        List<Map<String, String>> note = OF_THIS_JVM.get(file);
        boolean ended = note == null && isAbandoned(file);
        note = note == null ? CheckedProperties.readAll(file) : note;
        if (note.stream()
            .anyMatch(part -> !stamp(store, marked(part, FILE)).equals(part.get(STAMP)))) {
          note.stream()
              .flatMap(part -> marked(part, RESULT).stream())
              .forEach(key -> store.discard(key, CachePlanner.FILE_WRITTEN));
        }
        if (ended) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  /** Withdraws the note, once the pass has checked the files. */
  void withdraw() {
    synchronized (OF_THIS_JVM) {
      OF_THIS_JVM.remove(file);
      try (channel) {
        Files.deleteIfExists(file);
      } catch (IOException e) {
        CacheStore.LOG.log(System.Logger.Level.DEBUG, "Could not delete " + file, e);
      }
    }
  }

  private static Map<String, String> partOf(
      CacheStore store, Collection<String> keys, Collection<Path> files) {
    Map<String, String> part = new HashMap<>();
    keys.forEach(key -> part.put(key, RESULT));
    files.forEach(file -> part.put(file.toString(), FILE));
    part.put(STAMP, stamp(store, marked(part, FILE)));
    return part;
  }

  private void append(Map<String, String> part) throws IOException {
    parts.add(part);
    CheckedProperties.append(Channels.newOutputStream(channel), part);
  }

  private void lock() {
    try {
      channel.lock(Long.MAX_VALUE - 1, 1, false); // Past the end, where it stops no reader.
    } catch (IOException noLocksHere) {
      // Nobody else can take one either, so the note is never taken for abandoned.
    }
  }

  private static boolean isAbandoned(Path file) {
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      return channel.size() > 0 && channel.tryLock() != null;
    } catch (IOException | OverlappingFileLockException e) {
      return false;
    }
  }

  private static String stamp(CacheStore store, List<String> files) {
    try {
      FileFingerprints prints = new FileFingerprints(store);
      return Hasher.of(
          files.stream().map(Path::of).map(prints::stampWithFolders).toArray(String[]::new));
    } catch (UnsureException e) {
      return UUID.randomUUID().toString(); // It equals no other.
    }
  }

  private static List<String> marked(Map<String, String> note, String mark) {
    return note.keySet().stream().filter(key -> mark.equals(note.get(key))).sorted().toList();
  }
}
