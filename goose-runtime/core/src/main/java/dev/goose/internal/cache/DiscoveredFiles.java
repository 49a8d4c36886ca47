package dev.goose.internal.cache;

import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.value.Hasher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The files that one step's results have turned out to name, though its type did not say that they
 * would. A worker notes each before any reader can see the result, and never changes a note.
 *
 * <p>The readers in that run have keys that know nothing of the file. So a file adds nothing to a
 * key for as long as it is untouched since it was noted, and adds its content ever after.
 */
public final class DiscoveredFiles {
  /** Stands for the path of whatever a part that cannot be looked into may name. */
  private static final String OPAQUE = "?";

  /** Stands for the working directory of the run that made a note. */
  private static final String DIRECTORY = ".";

  private final String directory = System.getProperty("user.dir");

  /** What was noted of one call: the state of each path, by each run that noted it. */
  private final Map<String, List<Map<String, String>>> byKey = new HashMap<>();

  private final String step;

  /** Reads the notes on a step, which is known by its own digest. */
  public DiscoveredFiles(CacheStore store, String step) {
    this.step = step;
    try {
      for (Path file : CacheStore.filesIn(store.discoveredFiles(step))) {
        String key = String.valueOf(file.getFileName()).replaceFirst("-.*", "");
        byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(CheckedProperties.read(file));
      }
    } catch (IOException e) {
      throw new UnsureException("the notes of the files that it names are unreadable: " + e);
    }
  }

  static void note(CacheStore store, CacheAction.Watch watch, Set<Path> paths) throws IOException {
    FileFingerprints files = new FileFingerprints(store);
    Map<String, String> states = new TreeMap<>();
    for (Path path : paths) {
      try {
        states.put(path.toString(), files.state(path).toString());
      } catch (UnsureException e) {
        states.put(path.toString(), e.reason()); // It equals no state.
      }
    }
    states.put(DIRECTORY, watch.directory());
    write(store, watch, states);
  }

  static void noteOpaque(CacheStore store, CacheAction.Watch watch) throws IOException {
    write(store, watch, Map.of(OPAQUE, ""));
  }

  public CacheAction.Watch watch(String key) {
    Set<String> known = new HashSet<>();
    byKey.getOrDefault(key, List.of()).forEach(note -> known.addAll(note.keySet()));
    return new CacheAction.Watch(step, key, directory, Set.copyOf(known));
  }

  /**
   * Returns a call's key for this working directory. Code that found a file by itself in another
   * may find a different one here, as in a copy of a project.
   */
  public String keyHere(String key) {
    boolean elsewhere =
        byKey.getOrDefault(key, List.of()).stream()
            .anyMatch(note -> !directory.equals(note.getOrDefault(DIRECTORY, directory)));
    return elsewhere ? Hasher.of(key, directory) : key;
  }

  /** Returns what a call's files add to its readers' keys, or throws {@link UnsureException}. */
  public String digest(String key, FileFingerprints files) {
    Map<String, String> touched = new TreeMap<>();
    for (Map<String, String> note : byKey.getOrDefault(key, List.of())) {
      if (note.isEmpty()) {
        throw new UnsureException("the note of its files is damaged; clear the cache");
      } else if (note.containsKey(OPAQUE)) {
        throw new UnsureException("part of it cannot be looked into, and may name a file");
      }
      for (Map.Entry<String, String> then : note.entrySet()) {
        if (!then.getKey().equals(DIRECTORY)) {
          FileFingerprints.State now = files.ofRewritable(Path.of(then.getKey()));
          if (!now.toString().equals(then.getValue())) {
            touched.put(then.getKey(), now.digest());
          }
        }
      }
    }
    return touched.isEmpty() ? "" : Hasher.of(touched.toString());
  }

  private static void write(CacheStore store, CacheAction.Watch watch, Map<String, String> note)
      throws IOException {
    Path folder = Files.createDirectories(store.discoveredFiles(watch.step()));
    store.write(
        folder.resolve(watch.callKey() + "-" + Hasher.of(note.toString())),
        out -> CheckedProperties.write(out, note));
  }
}
