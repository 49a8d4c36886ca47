package dev.goose.internal.stage;

import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.program.Step;
import dev.goose.plan.TaskGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** A stage unrolled over its cells: a task for each call, and where each task and value is from. */
final class StageUnroller {
  final CallGraph calls;
  final StageBoundaries boundaries = new StageBoundaries();
  private final IntList taskSteps;
  private final IntList taskCells;
  private final IntList valuePorts;
  private final IntList valuePlaces;
  private final CulledProgram culled;
  private final Stage stage;
  private final StageTemplate template;
  private final Extent extent;
  private final Window window;
  private final Stage.Costs costs;
  private final WaitingSteps waiting;
  private final TaskGraph.Builder builder = TaskGraph.builder();
  private final IntList arguments = new IntList(4);

  private double[] bytes;
  private double seconds;

  // One more than the value in each slot, so that zero is none.
  private final int[] ownValues;
  private final Map<Port, int[]> outsideValues = new HashMap<>();

  StageUnroller(CulledProgram culled, Stage stage, Stage.Costs costs) {
    this.culled = culled;
    this.stage = stage;
    template = stage.template();
    extent = stage.extent();
    window = stage.window();
    this.costs = costs;
    waiting = new WaitingSteps(culled, template);
    int tasks = window.width() * template.steps().size();
    bytes = new double[tasks + 1];
    taskSteps = new IntList(tasks);
    taskCells = new IntList(tasks);
    valuePorts = new IntList(tasks);
    valuePlaces = new IntList(tasks);
    ownValues = new int[window.width() * template.space().ports().size()];
    List<Step> roots = new ArrayList<>();

    for (int cell = window.from(); cell < window.to(); cell++) {
      for (Step step : template.steps()) {
        if (step.shape() == Step.Shape.MAP) {
          add(step, cell, 0);
        } else if (step.shape() == Step.Shape.CARRY) {
          carry(step, cell);
        } else if (step.shape() == Step.Shape.ROOT && cell == window.from()) {
          roots.add(step);
        }
      }
    }
    if (!template.carriesOverKeys()) {
      builder.mappedOver(window.width()); // Fusing each key's calls would leave none to run ahead.
    }
    roots.forEach(this::fold);
    if (template.isOneChain() && seconds < Stage.BRIEF_SECONDS * template.calls(window.width())) {
      builder.sequence();
    }
    calls = new CallGraph(builder.build(), taskSteps, taskCells, valuePorts, valuePlaces);
  }

  private void carry(Step step, int cell) {
    int before = extent.before(cell, step.along().get(0));
    Port carried = step.reads().get(1);
    if (before < 0) {
      arguments.add(value(step.reads().get(0), cell));
    } else {
      arguments.add(before < window.from() ? outside(carried, before) : value(carried, before));
    }
    add(step, cell, 2);
  }

  /** Adds the trees of a fold: one, or one for each key of the axes that it leaves. */
  private void fold(Step root) {
    boolean whole = Window.foldsAllAxes(root);
    int width = whole ? window.width() : extent.cellsAlong(root.along());
    IntUnaryOperator cellAt = extent.inOrder(root.ownAxes());
    Port branches = root.reads().get(1);
    for (int from = window.from(); from < window.to(); from += width) {
      int top = tree(root, cellAt, from, width);
      for (Window.Join join : whole ? window.joins() : List.<Window.Join>of()) {
        arguments.add(outside(branches, join.earlierCell()));
        arguments.add(top);
        top = add(branches.step(), join.cell(), 1);
      }
      if (!whole || window.isLast()) {
        arguments.add(top);
        add(root, whole ? 0 : cellAt.applyAsInt(from), 2);
      }
    }
  }

  /** Adds a balanced tree, whose shape depends only on the number of keys, and returns its top. */
  private int tree(Step root, IntUnaryOperator cellAt, int from, int width) {
    Port leaves = root.reads().get(0);
    Step branch = root.reads().get(1).step();
    int[] folded = new int[width];
    Arrays.setAll(folded, position -> value(leaves, cellAt.applyAsInt(from + position)));
    for (int half = 1; half < width; half *= 2) {
      for (int left = 0; left + half < width; left += 2 * half) {
        arguments.add(folded[left]);
        arguments.add(folded[left + half]);
        folded[left] = add(branch, cellAt.applyAsInt(from + left + half), 1);
      }
    }
    return folded[0];
  }

  /** Adds a call that takes the pending arguments, then its reads from one on. */
  private int add(Step step, int cell, int firstRead) {
    List<Port> reads = culled.reads(step);
    for (int i = firstRead; i < reads.size(); i++) {
      arguments.add(value(reads.get(i), cell));
    }
    double inputBytes = 0;
    for (int i = 0; i < arguments.size(); i++) {
      inputBytes += bytes[arguments.get(i)];
    }
    Stage.Estimate estimate = costs.estimate(step, cell, inputBytes);
    seconds += estimate.seconds();
    String kind =
        step.operation() instanceof Operation.Call call ? call.task().qualifiedName() : step.name();
    builder.task(kind, estimate.seconds(), waiting.needsOf(step));
    for (int i = 0; i < arguments.size(); i++) {
      builder.reads(arguments.get(i));
    }
    arguments.clear();
    taskSteps.add(step.index());
    taskCells.add(cell);
    return addWrites(step, cell, estimate.bytes());
  }

  private int addWrites(Step step, int cell, double total) {
    int first = valuePorts.size();
    int parts = step.writes().size() - 1;
    for (int i = 0; i <= parts; i++) {
      Port port = step.writes().get(i);
      double fraction = parts == 0 ? 1 : costs.shares(step)[i];
      double share = fraction == 0 ? 0 : total * fraction;
      int value = builder.writes(share, culled.escapes(port) || isReadByLaterWindow(port, cell));
      if (culled.isAwaited(port)) {
        boundaries.awaited.set(value);
      }
      describe(value, port, slot(port, cell), share);
      if (step.shape() == Step.Shape.MAP || step.shape() == Step.Shape.CARRY) {
        ownValues[slot(port, cell - window.from())] = value + 1;
      }
    }
    return first;
  }

  private boolean isReadByLaterWindow(Port port, int cell) {
    Step step = port.step();
    if (step.shape() == Step.Shape.BRANCH) {
      return Window.foldsAllAxes(step) && cell == window.highestBranch();
    } else if (window.isLast()) {
      // The rounds of a loop go on in another grid.
      return step.operation() instanceof Operation.EndOfRound && cell == window.to() - 1;
    }
    for (Step carry : template.carries()) {
      if (carry.reads().get(1).equals(port)
          && extent.after(cell, carry.along().get(0)) >= window.to()) {
        return true;
      }
    }
    return false;
  }

  private int value(Port port, int cell) {
    int[] known = ownValues;
    int index;
    if (port.space().equals(template.space())) {
      index = slot(port, cell - window.from());
    } else {
      boolean varies = port.space().isLevelWith(template.space());
      known =
          outsideValues.computeIfAbsent(
              port, unused -> new int[varies ? extent.cellsOf(port.space()) : 1]);
      index = varies ? extent.project(cell, port.space()) : 0;
    }
    if (known[index] == 0) {
      known[index] = outside(port, cell) + 1;
    }
    return known[index] - 1;
  }

  /** Adds a value that another stage makes. */
  private int outside(Port port, int cell) {
    double size = costs.bytes(port, cell);
    int value = builder.input(size);
    describe(value, port, cell, size);
    if (stage.awaits(port, cell)) {
      boundaries.late.set(value);
    }
    return value;
  }

  private int slot(Port port, int cell) {
    return cell * template.space().ports().size() + port.offset();
  }

  private void describe(int value, Port port, int place, double size) {
    valuePorts.add(port.index());
    valuePlaces.add(place);
    if (value == bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * value);
    }
    bytes[value] = size;
  }
}
