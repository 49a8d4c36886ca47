package dev.goose.internal.cache.keys;

import dev.goose.internal.program.Step;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds whether an observed task changed a static field or a setting that a task downstream reads.
 * A key must show the state in which observed tasks leave those, but a late step's is made from the
 * state before the pass.
 */
final class SettingsCheck {
  private SettingsCheck() {}

  /** Returns whether that has happened in the pass that has just ended. */
  static boolean findsChange(CacheKeys cacheKeys) {
    ReadFingerprints reads = cacheKeys.stepDigests.reads;
    reads.forget();
    // The static fields used by a step and all upstream; and by the observed steps among those.
    Map<Step, Set<String>> used = new HashMap<>();
    Map<Step, Set<String>> usedByObserved = new HashMap<>();
    // A cycle is gone through twice, so that each of its steps is seen upstream of all the others.
    List<Step> steps =
        cacheKeys.roles.components().stream()
            .flatMap(
                component ->
                    Collections.nCopies(component.isCycle() ? 2 : 1, component.steps()).stream())
            .flatMap(List::stream)
            .filter(cacheKeys.calls::has)
            .toList();
    for (Step step : steps) {
      Set<String> all = new HashSet<>();
      Set<String> suspect = new HashSet<>();
      for (Step source : cacheKeys.roles.sources(step)) {
        all.addAll(used.getOrDefault(source, Set.of()));
        suspect.addAll(usedByObserved.getOrDefault(source, Set.of()));
      }
      boolean late = cacheKeys.isLate(step);
      boolean keyedInPass =
          late && cacheKeys.roles.sources(step).stream().anyMatch(cacheKeys::isLate);
      for (StepDigests.StepDigest digest : cacheKeys.of(step).digests()) {
        all.addAll(digest.settings().fields());
        if (keyedInPass && digest.doubt() == null && reads.hasChanged(digest.settings(), suspect)) {
          return true;
        }
      }
      used.put(step, all);
      usedByObserved.put(step, late && cacheKeys.roles.isObserved(step) ? all : suspect);
    }
    return false;
  }
}
