package dev.goose.internal.program;

import static dev.goose.internal.program.Lists.joined;

import dev.goose.flow.Body;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Numbers a program's steps, ports and spaces, and makes each of GOOSE's own steps only once. */
final class ProgramBuilder {
  /** A space, and the order in which users see all the axes of a step that lies in it. */
  record Place(Space space, List<Axis> order) {
    static Place of(Port port) {
      return new Place(port.space(), port.step().order());
    }
  }

  /** Where a step runs, and which cells it reads. */
  record Cells(Step.Shape shape, Place place, List<Axis> along) {}

  private record Derivation(String how, Port source, Space space) {}

  final List<Step> steps = new ArrayList<>();
  final List<Port> ports = new ArrayList<>();
  final List<Space> spaces = new ArrayList<>(List.of(new Space(0, null, List.of())));
  final List<TaskId> tasks = new ArrayList<>();

  /** The steps, by index, that are known to be skipped, and so are to have no needs. */
  final BitSet skipped = new BitSet();

  private boolean caches;
  private boolean writesFiles;
  final ConditionTable conditions = new ConditionTable(this);
  final Place root = new Place(spaces.get(0), List.of());

  private final Map<String, Map<String, TaskId>> tasksByPipeline = new HashMap<>();
  private final List<Operation.@Nullable Call> latestCalls = new ArrayList<>();
  private final Map<List<Axis>, Space> spacesByAxes = new HashMap<>();
  private final Map<Derivation, Port> derived = new HashMap<>();
  private final Set<Axis> carried = new HashSet<>();

  /**
   * Returns the program.
   *
   * @throws IllegalArgumentException if a carried value can never come round to the next key
   */
  Program build(String name, List<Port> results, List<Port> finals) {
    Map<Port, List<Port>> asked = conditions.withProjections();

    if (!carried.isEmpty()) {
      Component.of(steps, Step::reads).forEach(Component::check);
    }
    return new Program(
        name, steps, ports, spaces, tasks, results, finals, asked, carried, caches, writesFiles);
  }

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
    return add(name, operation, place, reads, List.of(), List.of()).get(0);
  }

  /** Adds a step that has some conditions of its own, and returns its result and then its parts. */
  List<Port> add(
      String name,
      Operation operation,
      Place place,
      List<Port> reads,
      List<Port> conditions,
      List<String> parts) {
    return add(
        name, operation, new Cells(Step.Shape.MAP, place, List.of()), reads, conditions, parts);
  }

  private Port add(
      String name, Operation operation, Cells cells, List<Port> reads, List<Port> conditions) {
    return add(name, operation, cells, reads, conditions, List.of()).get(0);
  }

  List<Port> add(
      String name,
      Operation operation,
      Cells cells,
      List<Port> inputs,
      List<Port> own,
      List<String> parts) {
    Place place = cells.place();
    List<Port> all = conditions.of(operation, cells, inputs, own);

    Step step =
        new Step(
            steps.size(),
            name,
            skipped.get(steps.size()) && operation instanceof Operation.Call call
                ? call.withoutNeeds()
                : operation,
            cells.shape(),
            place.space(),
            place.order(),
            cells.along(),
            all.isEmpty() ? inputs : joined(inputs, all),
            all);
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

  /** Returns a port that is written once another is done or skipped, and fails with it. */
  Port finished(Port effect) {
    return conditions.isEmpty() && carried.isEmpty() ? effect : done(effect);
  }

  Port wrap(Port port, Operation.Wrap how) {
    return once(
        how.name().toLowerCase(Locale.ROOT), port.name(), port, how, Place.of(port), List.of(port));
  }

  /** Adds a step that has a value of the key before, which {@link #carry} is to name. */
  Port previous(String name, Port first, Axis axis, Place place) {
    carried.add(axis);
    Cells cells = new Cells(Step.Shape.CARRY, place, List.of(axis));
    return add(
        "previous(" + name + ")", new Operation.Previous(), cells, List.of(first), List.of());
  }

  void carry(Port previous, Port value) {
    previous.step().reads = List.of(previous.step().reads.get(0), value);
  }

  /** Returns a port in a place without some axes that has a map of a port's values by them. */
  Port gather(Port port, List<Axis> axes, boolean outcomes, Place target) {
    String how = outcomes ? "outcomes" : "all";
    Port gathered =
        derived.computeIfAbsent(
            new Derivation(how, port, target.space()),
            unused ->
                collect(
                    how + "(" + port.name() + ")",
                    new Operation.Gather(outcomes),
                    port,
                    axes,
                    target));
    return outcomes && !Collections.disjoint(target.order(), carried)
        ? wrap(gathered, Operation.Wrap.OBSERVED)
        : gathered;
  }

  /** Adds the steps that fold a port's values along some axes, and returns their result. */
  Port fold(
      String name,
      Operation.Call call,
      Port leaves,
      List<Axis> axes,
      Place target,
      List<Port> after,
      List<Port> conditions) {
    Place place = new Place(leaves.space(), joined(target.order(), axes));
    Port branches =
        add(
            name,
            call,
            new Cells(Step.Shape.BRANCH, place, axes),
            joined(List.of(leaves), after),
            conditions);
    Operation pass = new Operation.BuiltIn(in -> in.get(0), List.of());
    Port top =
        add(
            "root(" + name + ")",
            pass,
            new Cells(Step.Shape.ROOT, place, axes),
            joined(List.of(leaves, branches), after),
            List.of());
    return collect(name, new Operation.Folded(), top, axes, target);
  }

  /** Adds a step that brings the values of a port out along some axes. */
  Port collect(String name, Operation.Collect how, Port port, List<Axis> axes, Place target) {
    List<Port> reads = joined(List.of(port), axes.stream().map(Axis::keys).toList());
    // What only waits for a skipped task need not have its collection made, so the gather that it
    // waits for takes the task's conditions.
    Step source = port.step();
    List<Port> awaited =
        source.operation() == Operation.BuiltIn.DONE
            ? source.reads().get(0).step().conditions().stream()
                .filter(condition -> Collections.disjoint(condition.step().order(), axes))
                .toList()
            : List.of();
    return add(name, how, new Cells(Step.Shape.MAP, target, axes), reads, awaited);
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

  Port once(
      String how, String of, Port source, Operation operation, Place place, List<Port> reads) {
    Derivation derivation = new Derivation(how, source, place.space());
    Port port = derived.get(derivation);
    if (port == null) {
      port = add(how + "(" + of + ")", operation, place, reads); // This may derive others.
      derived.put(derivation, port);
    }
    return port;
  }
}
