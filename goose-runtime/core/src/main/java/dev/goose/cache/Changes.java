package dev.goose.cache;

import dev.goose.program.Program;
import dev.goose.program.Step;
import java.util.HashMap;
import java.util.Map;

/**
 * Compares what goes into a pipeline's keys with what did last time, to say why there is a miss.
 */
final class Changes {
  private final Store store;
  private final String name;
  private final Map<String, String> before;
  private final Map<String, String> now;
  private final Map<Step, String> own = new HashMap<>();
  private final Map<Step, String> passedOn = new HashMap<>();

  Changes(Store store, Program program) {
    this.store = store;
    name = "pipeline " + program.name();
    before = store.note(name);
    now = new HashMap<>(before);
  }

  /** Notes something that a step's key rests on, by the words that would tell of a change in it. */
  String note(Step step, String change, String digest) {
    if (differs(change, digest)) {
      own.putIfAbsent(step, change);
    }
    return digest;
  }

  /** Completes a step's account with those of the steps that it reads. */
  void inherit(Step step) {
    for (Step source : Roles.sources(step)) {
      String change = passedOn.get(source);
      if (change != null) {
        own.putIfAbsent(step, change);
      }
    }
    if (own.containsKey(step)) {
      passedOn.put(step, own.get(step));
    }
  }

  /** Notes a step's values, which are all that its readers see of whatever changed upstream. */
  void observed(Step step, String change, String digest) {
    if (differs(change, digest)) {
      passedOn.put(step, change);
    } else {
      passedOn.remove(step);
    }
  }

  String whyMissing(Step step) {
    return own.getOrDefault(step, "not stored yet");
  }

  void save() {
    if (!now.equals(before)) {
      store.note(name, now);
    }
  }

  private boolean differs(String change, String digest) {
    now.put(change, digest);
    return !digest.equals(before.getOrDefault(change, digest));
  }
}
