package dev.goose.cache;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A note of the results that a pass may store, and of the files that their keys rest on. A pass
 * that ends checks those files itself. One that is killed leaves this for the next run, since a
 * file that changed under it may have been changed back since.
 */
record Pledge(Store store, String pipeline) {
  private static final String RESULT = "result";
  private static final String FILE = "file";
  private static final String LAST_CHANGE = "last change";

  void make(Collection<String> keys, Collection<Path> files) {
    if (!keys.isEmpty() && !files.isEmpty()) {
      Map<String, String> note = new HashMap<>();
      keys.forEach(key -> note.put(key, RESULT));
      files.forEach(file -> note.put(file.toString(), FILE));
      note.put(LAST_CHANGE, lastChange(files));
      store.note(name(), note);
    }
  }

  /** Withdraws the note, once the pass has checked the files. */
  void redeem() {
    if (!store.note(name()).isEmpty()) {
      store.note(name(), Map.of());
    }
  }

  /**
   * Discards the results of a killed pass if any of their files has been touched since it began.
   */
  void enforce() {
    Map<String, String> note = store.note(name());
    List<Path> files = marked(note, FILE).stream().map(Path::of).toList();
    if (!files.isEmpty() && !lastChange(files).equals(note.get(LAST_CHANGE))) {
      marked(note, RESULT).forEach(store::discard);
    }
  }

  private String lastChange(Collection<Path> files) {
    try {
      return new FileFingerprints(store).lastChange(files).toString();
    } catch (UnsureException e) {
      return UUID.randomUUID().toString(); // It equals no other.
    }
  }

  private String name() {
    return "pledge " + pipeline;
  }

  private static List<String> marked(Map<String, String> note, String mark) {
    return note.keySet().stream().filter(key -> mark.equals(note.get(key))).toList();
  }
}
