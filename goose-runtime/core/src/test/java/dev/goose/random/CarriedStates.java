package dev.goose.random;

import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.random.RandomPipeline.Def;
import dev.goose.random.RandomPipeline.Kind;
import dev.goose.random.RandomPipeline.Param;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Adds parameters that take the key before. They come last, since they may name later tasks. */
final class CarriedStates {
  private static final int ATTEMPTS = 8;

  private final RandomPipeline pipeline;
  private final Random random;

  private CarriedStates(RandomPipeline pipeline, Random random) {
    this.pipeline = pipeline;
    this.random = random;
  }

  /** Adds one, unless it finds no place for it. */
  static void addOne(RandomPipeline pipeline, Random random) {
    CarriedStates states = new CarriedStates(pipeline, random);
    List<Def> readers =
        pipeline.defs().stream()
            .filter(def -> def.isMapped() && def.kind() != Kind.PART && def.kind() != Kind.REDUCE)
            .toList();
    for (int attempt = 0; attempt < ATTEMPTS && !readers.isEmpty(); attempt++) {
      // An early reader has the most downstream, for its state to pass through.
      int size = readers.size();
      if (states.tryAdding(readers.get(Math.min(random.nextInt(size), random.nextInt(size))))) {
        return;
      }
    }
  }

  private boolean tryAdding(Def reader) {
    List<Def> states =
        pipeline.defs().stream()
            .filter(def -> def.isMapped() && def.kind() != Kind.EFFECT)
            .filter(def -> reader.axes().containsAll(def.axes()))
            .toList();
    List<Def> downstream = states.stream().filter(def -> upstream(def).contains(reader)).toList();
    if (states.isEmpty()) {
      return false;
    }
    List<Def> beyondAUse =
        downstream.stream()
            .filter(
                def ->
                    upstream(def).stream()
                        .anyMatch(
                            each -> each.kind() == Kind.USE && upstream(each).contains(reader)))
            .toList();
    Param previous = previous(reader, any(rather(beyondAUse, rather(downstream, states))));
    List<Param> params = reader.params();
    List<Param> before = new ArrayList<>(params);
    if (reader.kind() == Kind.USE) {
      params.set(random.nextInt(2), previous);
    } else {
      params.add((int) params.stream().filter(each -> each.mode().isArgument()).count(), previous);
    }
    if (RandomPipeline.axesOf(params).equals(reader.axes()) && cyclesAreSound()) {
      return true;
    }
    params.clear();
    params.addAll(before);
    return false;
  }

  private Param previous(Def reader, Def state) {
    String axis = any(state.axes());
    List<Def> firsts =
        pipeline.defs().subList(0, pipeline.defs().indexOf(reader)).stream()
            .filter(def -> def.kind() != Kind.EFFECT && !def.axes().contains(axis))
            .filter(def -> state.axes().containsAll(def.axes()))
            .toList();
    List<Def> mapped = firsts.stream().filter(Def::isMapped).toList();
    Def first = any(rather(mapped, firsts));
    return new Param(first, Mode.PREVIOUS, List.of(axis), random.nextInt(3) == 0, state.name());
  }

  /** Returns whether each state stays with its key all the way round. */
  private boolean cyclesAreSound() {
    for (Def reader : pipeline.defs()) {
      for (Param param : reader.params()) {
        if (param.mode() == Mode.PREVIOUS
            && upstream(pipeline.def(param.carried())).contains(reader)) {
          List<Def> cycle =
              upstream(reader).stream().filter(def -> upstream(def).contains(reader)).toList();
          if (!cycle.stream().allMatch(def -> pairs(def, param.along().get(0), cycle))) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private boolean pairs(Def def, String axis, List<Def> cycle) {
    for (Param param : def.params()) {
      boolean gathers =
          param.gatheredAxes().contains(axis)
              || (param.mode() == Mode.AFTER && !def.axes().containsAll(param.source().axes()));
      boolean turns =
          param.mode() == Mode.PREVIOUS
              && cycle.contains(pipeline.def(param.carried()))
              && !param.along().contains(axis);
      if (turns || (gathers && cycle.contains(param.source()))) {
        return false;
      }
    }
    return def.axes().contains(axis);
  }

  /** Returns a value and all that it rests on, for any key. */
  private Set<Def> upstream(Def start) {
    Set<Def> found = new HashSet<>();
    addUpstream(start, found);
    return found;
  }

  private void addUpstream(Def def, Set<Def> found) {
    if (found.add(def)) {
      for (Param param : def.params()) {
        addUpstream(param.source(), found);
        if (param.mode() == Mode.PREVIOUS) {
          addUpstream(pipeline.def(param.carried()), found);
        }
      }
    }
  }

  private List<Def> rather(List<Def> preferred, List<Def> others) {
    return preferred.isEmpty() || random.nextInt(4) == 0 ? others : preferred;
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
