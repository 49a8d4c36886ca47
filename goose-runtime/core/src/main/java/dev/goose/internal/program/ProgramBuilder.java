package dev.goose.internal.program;

import dev.goose.flow.Body;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Numbers a program's steps, ports and spaces, and makes each of GOOSE's own steps only once. */
final class ProgramBuilder {
  /** A space, and the order in which users see all the axes of a step that lies in it. */
  record Place(Space space, List<Axis> order) {
    static Place of(Port port) {
      return new Place(port.space(), port.step().order());
    }
  }

  private record Derivation(String how, Port source, Space space) {}

  final List<Step> steps = new ArrayList<>();
  final List<Port> ports = new ArrayList<>();
  final List<Space> spaces = new ArrayList<>(List.of(new Space(0, null, List.of())));
  final List<TaskId> tasks = new ArrayList<>();
  boolean caches;
  boolean writesFiles;
  final Place root = new Place(spaces.get(0), List.of());

  private final Map<String, Map<String, TaskId>> tasksByPipeline = new HashMap<>();
  private final List<Operation.@Nullable Call> latestCalls = new ArrayList<>();
  private final Map<List<Axis>, Space> spacesByAxes = new HashMap<>();
  private final Map<Derivation, Port> derived = new HashMap<>();

  TaskId task(String pipeline, String name) {
    Map<String, TaskId> known =
        tasksByPipeline.computeIfAbsent(pipeline, unused -> new HashMap<>());
    TaskId task = known.get(name);
    if (task == null) {
      task = new TaskId(tasks.size(), name, pipeline + "." + name);
      tasks.add(task);
      latestCalls.add(null);
      known.put(name, task);
    }
    return task;
  }

  /**
   * Returns the task's previous call if this one is alike, so a long run of them stays in cache.
   */
  Operation.Call shared(Operation.Call call) {
    Operation.Call previous = latestCalls.get(call.task().index());
    if (previous != null && call.isLike(previous)) {
      return previous;
    }
    latestCalls.set(call.task().index(), call);
    caches |= call.policy().caching() != null;
    writesFiles |= call.policy().writesFiles();
    return call;
  }

  /** Returns the place of a step that is mapped over some axes inside an outer place. */
  Place within(Place outer, List<Axis> axes) {
    if (axes.isEmpty()) {
      return outer;
    }
    List<Axis> canonical = new ArrayList<>(axes);
    canonical.sort(
        Comparator.<Axis>comparingInt(axis -> axis.keys().index()).thenComparing(Axis::name));
    Space space = spacesByAxes.get(canonical);
    if (space == null) {
      space = new Space(spaces.size(), outer.space(), List.copyOf(canonical));
      spaces.add(space);
      spacesByAxes.put(canonical, space);
      outer.space().children.add(space);
    }
    List<Axis> order = new ArrayList<>(outer.order());
    order.addAll(axes);
    return new Place(space, List.copyOf(order));
  }

  /** Adds a step with one output, and returns that. */
  Port add(String name, Operation operation, Place place, List<Port> reads) {
    return add(name, operation, Step.Shape.MAP, place, reads, List.of()).get(0);
  }

  /** Adds a step, and returns its result and then its parts. */
  List<Port> add(
      String name,
      Operation operation,
      Step.Shape shape,
      Place place,
      List<Port> reads,
      List<String> parts) {
    Step step = new Step(steps.size(), name, operation, shape, place.space(), place.order(), reads);
    steps.add(step);
    Port[] writes = new Port[1 + parts.size()];
    for (int i = 0; i < writes.length; i++) {
      writes[i] = new Port(ports.size(), i == 0 ? name : parts.get(i - 1), step);
      ports.add(writes[i]);
      place.space().ports.add(writes[i]);
    }
    step.writes = List.of(writes);
    return step.writes;
  }

  Port builtIn(String name, Body body, Place place, List<Port> reads) {
    return add(name, new Operation.BuiltIn(body, List.of()), place, reads);
  }

  Axis axis(String name, int depth, Port collection, Place outer) {
    Operation take = new Operation.TakeKeys(name);
    return new Axis(name, once("keys", name, collection, take, outer, List.of(collection)), depth);
  }

  Port key(Axis axis) {
    Place place = within(Place.of(axis.keys()), List.of(axis));
    return once("key", axis.name(), axis.keys(), new Operation.Key(), place, List.of());
  }

  @SuppressWarnings("serial") // The lambda reaches a private method, which guards nothing.
  Port mapValue(Axis axis, Port map) {
    Port key = key(axis);
    String name = axis.name();
    Body get = in -> valueIn(name, in.get(0), in.get(1));
    Operation builtIn = new Operation.BuiltIn(get, List.of());
    return once("value", axis.name(), map, builtIn, Place.of(key), List.of(map, key));
  }

  /** Returns a port that is written when another is, but keeps nothing of it alive. */
  Port done(Port port) {
    return once("done", port.name(), port, Operation.BuiltIn.DONE, Place.of(port), List.of(port));
  }

  /** Returns a port in the parent space that has a map of a port's values, by the given axes. */
  Port gather(Port port, List<Axis> axes, boolean outcomes, Place outer) {
    String how = outcomes ? "outcomes" : "all";
    return once(
        how, port.name(), port, new Operation.Gather(axes, outcomes), outer, reads(port, axes));
  }

  /** Adds the steps that fold a port's values by the given axes, and returns their result. */
  Port fold(
      String name,
      Operation.Call call,
      Port leaves,
      List<Axis> axes,
      Place outer,
      List<Port> after) {
    Place place = within(outer, axes);
    List<Port> reads = new ArrayList<>(List.of(leaves));
    reads.addAll(after);
    Port branches = add(name, call, Step.Shape.BRANCH, place, reads, List.of()).get(0);
    reads = new ArrayList<>(List.of(leaves, branches));
    reads.addAll(after);
    Operation pass = new Operation.BuiltIn(in -> in.get(0), List.of());
    Port top = add("root(" + name + ")", pass, Step.Shape.ROOT, place, reads, List.of()).get(0);
    return add(name, new Operation.Folded(axes), outer, reads(top, axes));
  }

  private static @Nullable Object valueIn(String name, Map<?, ?> map, @Nullable Object key) {
    Object value = map.get(key);
    if (value == null && !map.containsKey(key)) {
      throw new NoSuchElementException(
          "'%s' does not find a copy of its own key '%s', but keys need value equality"
              .formatted(name, key));
    }
    return value;
  }

  private static List<Port> reads(Port gathered, List<Axis> axes) {
    List<Port> reads = new ArrayList<>(List.of(gathered));
    axes.forEach(axis -> reads.add(axis.keys()));
    return List.copyOf(reads);
  }

  private Port once(
      String how, String of, Port source, Operation operation, Place place, List<Port> reads) {
    return derived.computeIfAbsent(
        new Derivation(how, source, place.space()),
        unused -> add(how + "(" + of + ")", operation, place, reads));
  }
}
