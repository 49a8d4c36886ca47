package dev.goose.processor.validation;

import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredStep.Dependency;
import dev.goose.processor.model.DeclaredValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Puts the steps that provide a boolean in the order of the source, where their dependencies allow,
 * since a run asks conditions in the order in which they are declared to it.
 */
final class ConditionOrder {
  private ConditionOrder() {}

  /** Takes a pipeline's steps as they are written, and in an order in which values flow. */
  static List<DeclaredStep> of(List<DeclaredStep> written, List<DeclaredStep> ordered) {
    List<DeclaredStep> conditions = written.stream().filter(DeclaredStep::providesBoolean).toList();
    if (conditions.size() < 2) {
      return ordered;
    }
    // With all else first, a condition is held back by nothing but another that it depends on.
    List<DeclaredStep> preferred = new ArrayList<>(ordered);
    preferred.removeIf(DeclaredStep::providesBoolean);
    preferred.addAll(conditions);
    return earliestReady(preferred);
  }

  /** Takes, again and again, the earliest of the steps whose dependencies have all been taken. */
  private static List<DeclaredStep> earliestReady(List<DeclaredStep> steps) {
    Map<String, List<Integer>> readers = new HashMap<>();
    for (DeclaredStep step : steps) {
      step.values().forEach(value -> readers.put(value.name(), new ArrayList<>()));
    }
    int[] waiting = new int[steps.size()];
    Queue<Integer> ready = new PriorityQueue<>();
    for (int step = 0; step < steps.size(); step++) {
      for (Dependency dependency : steps.get(step).dependencies()) {
        List<Integer> others = readers.get(dependency.source());
        if (others != null) {
          others.add(step);
          waiting[step]++;
        }
      }
      if (waiting[step] == 0) {
        ready.add(step);
      }
    }
    List<DeclaredStep> taken = new ArrayList<>();
    while (!ready.isEmpty()) {
      DeclaredStep step = steps.get(ready.remove());
      taken.add(step);
      for (DeclaredValue value : step.values()) {
        for (int reader : readers.getOrDefault(value.name(), List.of())) {
          if (--waiting[reader] == 0) {
            ready.add(reader);
          }
        }
      }
    }
    return taken;
  }
}
