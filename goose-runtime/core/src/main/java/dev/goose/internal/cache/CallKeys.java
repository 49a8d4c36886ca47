package dev.goose.internal.cache;

import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The cells of a run's keyed steps, each found by its keys in the step's own order of axes. */
final class CallKeys {
  private final Map<Step, Map<List<Object>, CallKey>> byStep = new HashMap<>();
  private final Map<Step, Map<List<Object>, List<CallKey>>> gathered = new HashMap<>();

  boolean has(Step step) {
    return byStep.containsKey(step);
  }

  Map<List<Object>, CallKey> of(Step step) {
    return Objects.requireNonNull(byStep.get(step));
  }

  /** Makes a step's cells, once the keys of its axes have been observed. */
  Map<List<Object>, CallKey> create(Step step) {
    List<List<Object>> combinations = List.of(List.of());
    for (Axis axis : step.order()) {
      List<List<Object>> longer = new ArrayList<>();
      for (List<Object> outer : combinations) {
        for (Object key : read(step, outer, axis.keys()).axis.keySet()) {
          List<Object> keys = new ArrayList<>(outer.size() + 1);
          keys.addAll(outer);
          keys.add(key);
          longer.add(keys);
        }
      }
      combinations = longer;
    }
    Map<List<Object>, CallKey> cells = new LinkedHashMap<>();
    combinations.forEach(keys -> cells.put(keys, new CallKey()));
    byStep.put(step, cells);
    return cells;
  }

  /** Returns the one cell of a port that a step's cell reads. */
  CallKey read(Step reader, List<Object> keys, Port port) {
    return Objects.requireNonNull(of(port.step()).get(project(reader, keys, port.step())));
  }

  /** Returns all the cells that a step's cell takes from one of its reads. */
  List<CallKey> readAll(Step reader, List<Object> keys, int position) {
    if (position > 0 || !reader.gathers()) {
      return List.of(read(reader, keys, reader.reads().get(position)));
    }
    return gathered.computeIfAbsent(reader, this::group).getOrDefault(keys, List.of());
  }

  private Map<List<Object>, List<CallKey>> group(Step gather) {
    Step source = gather.reads().get(0).step();
    Map<List<Object>, List<CallKey>> groups = new HashMap<>();
    of(source)
        .forEach(
            (keys, cell) ->
                groups
                    .computeIfAbsent(project(source, keys, gather), unused -> new ArrayList<>())
                    .add(cell));
    return groups;
  }

  private static List<Object> project(Step from, List<Object> keys, Step onto) {
    if (onto.order().isEmpty()) {
      return List.of();
    }
    List<Object> projected = new ArrayList<>(onto.order().size());
    onto.order().forEach(axis -> projected.add(keys.get(from.order().indexOf(axis))));
    return projected;
  }
}
