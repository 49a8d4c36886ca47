package dev.goose.internal.program;

import static dev.goose.internal.program.Lists.joined;

import dev.goose.internal.program.ProgramBuilder.Cells;
import dev.goose.internal.program.ProgramBuilder.Place;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The conditions of a program that is being built, and which of them each step has. */
final class ConditionTable {
  /**
   * Conditions are asked in the order of the booleans that they test. A loop's is its own boolean.
   */
  private static final Comparator<Port> ORDER_OF_ASKING =
      Comparator.<Port>comparingInt(
              port ->
                  port.step().operation() instanceof Operation.Condition
                      ? port.step().reads().get(0).index()
                      : port.index())
          .thenComparing(Port::name);

  private final ProgramBuilder out;
  private final Set<Port> all = new LinkedHashSet<>();

  ConditionTable(ProgramBuilder out) {
    this.out = out;
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  /** Returns the condition that a boolean is true, or that it is false. */
  Port on(Port tested, boolean wanted) {
    return on(tested, new Operation.Condition(tested.name(), wanted, false));
  }

  /** Makes a condition of a port that says whether a loop goes on. */
  void add(Port running) {
    all.add(running);
  }

  /**
   * Returns a new step's own conditions, and those that come with them, its inputs and its keys.
   */
  List<Port> of(Operation operation, Cells cells, List<Port> inputs, List<Port> own) {
    if (all.isEmpty() || !isSkippedWithInputs(operation)) {
      return List.of();
    }
    // A gather or a fold is not skipped with some of its keys.
    Stream<Port> inherited =
        Stream.concat(joined(inputs, own).stream(), cells.place().order().stream().map(Axis::keys))
            .flatMap(source -> source.step().conditions().stream())
            .filter(condition -> Collections.disjoint(condition.step().order(), cells.along()));
    boolean takesFailures =
        operation == Operation.Wrap.OUTCOME
            || (operation instanceof Operation.Condition test && test.orFailed());
    return Stream.concat(own.stream(), inherited)
        .map(condition -> takesFailures ? orFailed(condition) : condition)
        .distinct()
        .sorted(ORDER_OF_ASKING)
        .toList();
  }

  /** Returns what {@link Program#conditions} does. */
  Map<Port, List<Port>> withProjections() {
    Map<Port, List<Port>> table = new LinkedHashMap<>();
    all.stream().sorted(ORDER_OF_ASKING).forEach(each -> table.put(each, projections(each)));
    return table;
  }

  private Port on(Port tested, Operation.Condition test) {
    String how = (test.wanted() ? "when" : "unless") + (test.orFailed() ? "OrFailed" : "");
    Port condition = out.once(how, tested.name(), tested, test, Place.of(tested), List.of(tested));
    all.add(condition);
    return condition;
  }

  /** Returns what a step that takes some keys' failures as outcomes has in place of a condition. */
  private Port orFailed(Port condition) {
    return condition.step().operation() instanceof Operation.Condition test
            && !condition.space().isRoot()
        ? on(
            condition.step().reads().get(0),
            new Operation.Condition(test.name(), test.wanted(), true))
        : condition;
  }

  private static boolean isSkippedWithInputs(Operation operation) {
    return !(operation == Operation.Wrap.OPTIONAL
        || operation == Operation.BuiltIn.DONE
        || operation instanceof Operation.Previous
        || operation instanceof Operation.Describe
        || operation instanceof Operation.Key
        || operation instanceof Operation.StartOfRounds
        || operation instanceof Operation.Any);
  }

  /** Adds a step for whether a condition holds for any key, in each space that lacks some axes. */
  private List<Port> projections(Port condition) {
    List<Port> projections = new ArrayList<>();
    for (Port port = condition;
        !port.space().isRoot() && !port.space().isLoop();
        port = projections.get(projections.size() - 1)) {
      Space space = port.space();
      List<Space> targets = new ArrayList<>(space.parent().children());
      targets.removeIf(other -> other.equals(space) || !space.sees(other));
      targets.sort(Comparator.comparingInt(other -> -other.axes().size()));
      targets.add(space.parent());
      for (Space target : targets) {
        List<Axis> along =
            space.axes().stream().filter(axis -> !target.axes().contains(axis)).toList();
        Place place =
            new Place(
                target,
                port.step().order().stream().filter(axis -> !along.contains(axis)).toList());
        projections.add(
            out.collect("any(" + condition.name() + ")", new Operation.Any(), port, along, place));
      }
    }
    return projections;
  }
}
