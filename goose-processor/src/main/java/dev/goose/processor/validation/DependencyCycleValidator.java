package dev.goose.processor.validation;

import dev.goose.internal.graph.Topology;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredStep.Dependency;
import dev.goose.processor.model.DeclaredValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** Orders a pipeline's steps, and reports each cycle that stands in the way. */
final class DependencyCycleValidator {
  private final List<DeclaredStep> steps;
  private final Map<String, Integer> providers = new HashMap<>();
  private final BitSet onCycle = new BitSet();

  private DependencyCycleValidator(List<DeclaredStep> declared, Set<String> ambiguous) {
    // Compilers list members in different orders, and must all generate the same code.
    steps = new ArrayList<>(declared);
    steps.sort(Comparator.comparing(DeclaredStep::name));
    for (int step = 0; step < steps.size(); step++) {
      for (DeclaredValue value : steps.get(step).values()) {
        providers.put(value.name(), step);
      }
    }
    providers.keySet().removeAll(ambiguous);
  }

  /** Returns every step after those that it depends on, but for steps that are on a cycle. */
  static List<DeclaredStep> order(
      List<DeclaredStep> declared, Set<String> ambiguous, Problems problems) {
    DependencyCycleValidator validator = new DependencyCycleValidator(declared, ambiguous);
    Topology topology = validator.topology();
    for (Optional<int[]> cycle = topology.cycle(); cycle.isPresent(); cycle = topology.cycle()) {
      validator.report(cycle.get(), problems);
      topology = validator.topology();
    }
    List<DeclaredStep> ordered = new ArrayList<>();
    for (int step : topology.order()) {
      ordered.add(validator.steps.get(step));
    }
    return ordered;
  }

  private Topology topology() {
    int most = 0;
    for (DeclaredStep step : steps) {
      most += step.dependencies().size();
    }
    int[] sources = new int[most];
    int[] targets = new int[most];
    int arcs = 0;
    for (int step = 0; step < steps.size(); step++) {
      for (Dependency dependency : steps.get(step).dependencies()) {
        Integer provider = providers.get(dependency.source());
        if (provider != null && !onCycle.get(step)) {
          sources[arcs] = provider;
          targets[arcs++] = step;
        }
      }
    }
    return new Topology(steps.size(), Arrays.copyOf(sources, arcs), Arrays.copyOf(targets, arcs));
  }

  /** Arcs run from a provider to its reader, and the message the other way. */
  private void report(int[] cycle, Problems problems) {
    DeclaredStep first = steps.get(cycle[0]);
    StringJoiner path = new StringJoiner(" -> ").add(first.name());
    for (int i = cycle.length - 1; i >= 0; i--) {
      path.add(steps.get(cycle[i]).name());
      onCycle.set(cycle[i]);
    }
    Dependency start =
        first.dependencies().stream()
            .filter(on -> Objects.equals(providers.get(on.source()), cycle[cycle.length - 1]))
            .findFirst()
            .orElseThrow();
    boolean couldCarry =
        start.mode().isArgument()
            && start.mode() != Dependency.Mode.PREVIOUS
            && Arrays.stream(cycle)
                .allMatch(
                    step -> steps.get(step).dependencies().stream().anyMatch(Dependency::maps));
    String otherwise = couldCarry ? ", or take the value for the key before with @Previous" : "";
    problems.add(start.site(), Fault.DEPENDENCY_CYCLE, first.name(), path, otherwise);
  }
}
