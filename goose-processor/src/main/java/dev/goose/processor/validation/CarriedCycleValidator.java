package dev.goose.processor.validation;

import dev.goose.processor.model.ResolvedPipeline.Access;
import dev.goose.processor.model.ResolvedPipeline.Axis;
import dev.goose.processor.model.ResolvedPipeline.Read;
import dev.goose.processor.model.ResolvedPipeline.ResolvedStep;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.ToIntFunction;

/**
 * Finds each state that would wait for itself. A way round through {@code @Previous} is no cycle
 * while it goes key by key, since each turn leads to an earlier key. It is one if some step on the
 * way waits for every key of the state's axis.
 */
final class CarriedCycleValidator {
  private final List<ResolvedStep> steps;
  private final List<List<Arc>> into = new ArrayList<>();
  private final List<List<Arc>> outOf = new ArrayList<>();
  private final List<Arc> states = new ArrayList<>();

  /** Joins the step that provides a value to one that reads it, by their positions. */
  private record Arc(int provider, int reader, Read read) {}

  private CarriedCycleValidator(List<ResolvedStep> steps) {
    this.steps = steps;
    Map<String, Integer> providers = new HashMap<>();
    for (ResolvedStep step : steps) {
      step.step().values().forEach(value -> providers.put(value.name(), into.size()));
      into.add(new ArrayList<>());
      outOf.add(new ArrayList<>());
    }
    for (int reader = 0; reader < steps.size(); reader++) {
      for (Read read : steps.get(reader).reads()) {
        Integer source = providers.get(read.source().name());
        if (source != null) {
          add(new Arc(source, reader, read));
        }
        Integer carried = providers.get(read.dependency().carried());
        if (carried != null && !read.along().isEmpty()) {
          Arc state = new Arc(carried, reader, read);
          add(state);
          states.add(state);
        }
      }
    }
  }

  static void check(List<ResolvedStep> steps, Problems problems) {
    if (steps.stream()
        .flatMap(step -> step.reads().stream())
        .anyMatch(read -> read.access() == Access.PREVIOUS)) {
      new CarriedCycleValidator(steps).report(problems);
    }
  }

  private void report(Problems problems) {
    // No cycle can pass through a sound state, so to take it away may show that another is sound.
    for (int before = -1; before != states.size(); ) {
      before = states.size();
      for (Arc state : List.copyOf(states)) {
        if (barrier(state).isEmpty()) {
          remove(state);
        }
      }
    }
    for (Arc state : states) {
      Arc barrier = barrier(state).orElseThrow();
      problems.add(
          state.read().dependency().site(),
          Fault.CARRIED_CYCLE,
          steps.get(state.reader()).step().name(),
          state.read().dependency().carried(),
          steps.get(barrier.reader()).step().name(),
          barrier.read().source().name(),
          state.read().along().get(0));
    }
  }

  private void add(Arc arc) {
    into.get(arc.reader()).add(arc);
    outOf.get(arc.provider()).add(arc);
  }

  private void remove(Arc state) {
    into.get(state.reader()).remove(state);
    outOf.get(state.provider()).remove(state);
    states.remove(state);
  }

  /** Returns a read on a state's way round that waits for every key of its axis. */
  private Optional<Arc> barrier(Arc state) {
    String axis = state.read().along().get(0);
    BitSet way = reach(state.reader(), outOf, Arc::reader);
    way.and(reach(state.provider(), into, Arc::provider));
    return way.stream()
        .boxed()
        .flatMap(step -> into.get(step).stream())
        .filter(arc -> way.get(arc.provider()) && awaitedAxes(arc).contains(axis))
        .findFirst();
  }

  /** Returns the axes of its source along which a read waits for every key. */
  private List<String> awaitedAxes(Arc arc) {
    List<String> all = Axis.names(steps.get(arc.provider()).axes());
    Read read = arc.read();
    return switch (read.access()) {
      case GATHER, OUTCOMES, REDUCE -> read.along().isEmpty() ? all : read.along();
      case AFTER -> Axis.names(steps.get(arc.reader()).axes()).containsAll(all) ? List.of() : all;
      case PLAIN, RESOURCE, EACH, EACH_VALUE, EACH_OUTCOME, PREVIOUS, WHEN, UNLESS -> List.of();
    };
  }

  private static BitSet reach(int start, List<List<Arc>> arcs, ToIntFunction<Arc> end) {
    BitSet reached = new BitSet();
    reached.set(start);
    Queue<Integer> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      for (Arc arc : arcs.get(open.remove())) {
        int next = end.applyAsInt(arc);
        if (!reached.get(next)) {
          reached.set(next);
          open.add(next);
        }
      }
    }
    return reached;
  }
}
