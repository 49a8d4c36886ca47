package dev.goose.internal.cache.keys;

import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses whether an observed fan-out's values are held until all are known, or stream.
 *
 * <p>Holding them lets a hit cull all that lies between, so it is chosen if they were small last
 * time. With no last time there is no hit to lose, and they stream. Keys are the same either way.
 */
final class StreamingChoice {
  private final CacheStore store;
  private final String name;
  private final long mostHeldBytes;
  private @Nullable Map<String, String> note;
  private boolean changed;

  StreamingChoice(CacheStore store, Program program, long mostHeldBytes) {
    this.store = store;
    this.mostHeldBytes = mostHeldBytes;
    name = "streaming " + program.name();
  }

  /**
   * Returns whether the values of some calls of a step are to stream.
   *
   * @param identity stands for the step's code
   */
  boolean streams(Step step, String identity, int calls) {
    String each = note().get("bytes of " + step);
    return calls > 0
        && !identity.equals(note().get("hold " + step))
        && (each == null || Double.parseDouble(each) * calls > mostHeldBytes);
  }

  /** Notes the sizes of a step's values. One that cannot be measured counts as large. */
  void noteSizes(Step step, List<CallKey> calls) {
    calls.stream()
        .filter(call -> call.reported)
        .mapToDouble(call -> Double.isNaN(call.bytes) ? Double.POSITIVE_INFINITY : call.bytes)
        .average()
        // Rounded up to a power of two, so that most runs have nothing new to write.
        .ifPresent(mean -> put("bytes of " + step, "" + Math.scalb(2.0, Math.getExponent(mean))));
  }

  /** Has a step's values held, whatever their size, for as long as its code is the same. */
  void alwaysHold(Step step, String identity) {
    put("hold " + step, identity);
  }

  void save() {
    if (changed) {
      store.note(name, note());
      changed = false;
    }
  }

  private void put(String what, String value) {
    changed |= !value.equals(note().put(what, value));
  }

  private Map<String, String> note() {
    if (note == null) {
      note = new HashMap<>(store.note(name));
    }
    return note;
  }
}
