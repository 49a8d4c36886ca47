package dev.goose.internal.prepare;

import dev.goose.graph.Cost;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import dev.goose.internal.program.Axis;
import dev.goose.internal.program.CachedSteps;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.GraphInliner;
import dev.goose.internal.program.Guards;
import dev.goose.internal.program.NodePrototype;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Space;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.program.Step;
import dev.goose.internal.stage.CellTree;
import dev.goose.internal.stage.Extent;
import dev.goose.internal.stage.GraphAssembler;
import dev.goose.internal.stage.Stage;
import dev.goose.internal.stage.StageCall;
import dev.goose.internal.stage.Window;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import dev.goose.plan.TimeLimit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Every call of a graph with axes at some widths, and the stages that a run would make of them. */
final class UnrolledGraph implements Stage.Costs {
  /** A job for each call. */
  final Plan plan;

  /** Each after those that it reads. */
  final List<UnrolledStage> stages = new ArrayList<>();

  private final GraphInliner inlined;
  private final Program program;
  private final Map<Axis, Integer> widths;
  private final Map<Space, List<CellTree.Address>> addresses = new HashMap<>();
  private final GraphAssembler assembler;

  /** By port, the size of its value in one cell. */
  private final double[] bytes;

  private int nodes;

  UnrolledGraph(Graph graph, GraphInliner inlined, Map<Axis, Integer> widths, int mostElements) {
    this.inlined = inlined;
    this.widths = widths;
    program = inlined.program;
    BitSet outputs = new BitSet();
    program.results().forEach(port -> outputs.set(port.index()));
    CulledProgram culled =
        new CulledProgram(program, inlined.needed, outputs, CachedSteps.NONE, Guards.NONE);
    checkSize(culled, mostElements);
    bytes = sizes(culled);
    assembler = new GraphAssembler(graph.inputs().size());
    for (StageTemplate template : culled.templates()) {
      List<CellTree.Address> copies = addressesOf(template.space());
      Extent extent = copies.get(0).extent();
      int width = Window.widthFor(template, extent, Window.MOST_CALLS);
      for (int from = 0; from < extent.cells(); from += width) {
        TimeLimit.check();
        add(
            new Stage(culled, template, copies.get(0), Window.at(from, width, extent), null),
            copies);
      }
    }
    assembler.link(Long.MAX_VALUE);
    plan = Plan.of(flat(graph));
  }

  /** Returns how many combinations of keys some axes have, which may be far past any int. */
  static double cells(List<Axis> axes, Map<Axis, Integer> widths) {
    double cells = 1;
    for (Axis axis : axes) {
      cells *= Objects.requireNonNull(widths.get(axis));
    }
    return cells;
  }

  @Override
  public Stage.Estimate estimate(Step step, int cell, double inputBytes) {
    NodePrototype task = inlined.prototype(step);
    return task == null
        ? new Stage.Estimate(0, 0)
        : new Stage.Estimate(
            task.node().cost().get(Cost.Dimension.TIME).orElse(Double.NaN), written(step));
  }

  @Override
  public double[] shares(Step step) {
    double total = written(step);
    return step.writes().stream()
        .mapToDouble(port -> total > 0 ? bytes[port.index()] / total : 1.0 / step.writes().size())
        .toArray();
  }

  @Override
  public double bytes(Port port, int cell) {
    return bytes[port.index()];
  }

  private double written(Step step) {
    double total = 0;
    for (Port port : step.writes()) {
      total += bytes[port.index()];
    }
    return total;
  }

  private void add(Stage stage, List<CellTree.Address> copies) {
    TaskGraph tasks = stage.expand(this);
    List<StageCall> calls = IntStream.range(0, tasks.tasks()).mapToObj(stage::call).toList();
    int[] offsets = new int[calls.size()];
    int count = 0;
    for (int task = 0; task < offsets.length; task++) {
      offsets[task] = inlined.prototype(calls.get(task).step()) == null ? -1 : count++;
    }
    for (CellTree.Address copy : copies) {
      for (StageCall call : calls) {
        NodePrototype prototype = inlined.prototype(call.step());
        if (prototype == null) {
          assembler.passThrough(copy, call);
        } else {
          assembler.add(copy, call, prototype);
        }
      }
    }
    if (program.carried().isEmpty()) {
      assembler.link(Long.MAX_VALUE);
    }
    if (count > 0) {
      stages.add(
          new UnrolledStage(stage, Plan.unfused(tasks), offsets, nodes, count, copies.size()));
      nodes += count * copies.size();
    }
  }

  private List<CellTree.Address> addressesOf(Space space) {
    List<CellTree.Address> all = addresses.get(space);
    if (all == null) {
      all = new ArrayList<>();
      Extent extent =
          Extent.of(space, axis -> Objects.requireNonNull(widths.get(space.axes().get(axis))));
      if (space.isRoot()) {
        all.add(new CellTree.Address(extent, null, 0));
      } else {
        for (CellTree.Address parent : addressesOf(space.parent())) {
          for (int cell = 0; cell < parent.extent().cells(); cell++) {
            all.add(new CellTree.Address(extent, parent, cell));
          }
        }
      }
      addresses.put(space, all);
    }
    return all;
  }

  /** Returns the graph of the calls, in which an output that is mapped is one for each key. */
  private Graph flat(Graph graph) {
    CellTree.Address root = addressesOf(program.root()).get(0);
    List<Endpoint> outputs = new ArrayList<>();
    List<Graph.Port> sources = new ArrayList<>();
    for (int output = 0; output < graph.outputs().size(); output++) {
      List<Graph.Port> values = assembler.outputsAt(root, program.results().get(output));
      outputs.addAll(Collections.nCopies(values.size(), graph.outputs().get(output)));
      sources.addAll(values);
    }
    return graph.toBuilder().outputs(outputs).build(Graph.Kind.REGION, assembler.members(sources));
  }

  /** Counts the calls and the values that they read and write, before any is made. */
  private void checkSize(CulledProgram culled, int mostElements) {
    double[] values = amounts(culled, port -> 1);
    double elements = 0;
    for (Step step : culled.steps()) {
      // Each cell that takes keys brings a fan-out of its own, even one that has no calls.
      boolean fansOut = step.operation() instanceof Operation.TakeKeys && !step.space().isRoot();
      double each = fansOut ? 1 : 0;
      if (step.operation() instanceof Operation.Call) {
        each = step.writes().size();
        for (Port read : step.reads()) {
          each += Math.max(1, values[read.index()]);
        }
      }
      elements += each == 0 ? 0 : each * cells(step.order(), widths);
      checkRoom(elements, mostElements, step.name());
    }
    for (Port output : program.results()) {
      elements += Math.max(0, values[output.index()] - 1);
      checkRoom(elements, mostElements, output.name());
    }
  }

  private static void checkRoom(double elements, int mostElements, String name) {
    if (elements > mostElements) {
      throw new InvalidGraphException(
          "At these widths, '%s' takes the graph past %s nodes and edges"
              .formatted(name, mostElements));
    }
  }

  /** An output is as large as its edges say, or else has an equal share of what its task stores. */
  private double[] sizes(CulledProgram culled) {
    double[] carried = new double[program.ports().size()];
    Arrays.fill(carried, -1);
    for (int i = culled.steps().size() - 1; i >= 0; i--) {
      Step step = culled.steps().get(i);
      NodePrototype task = inlined.prototype(step);
      List<Port> reads = task == null ? step.handsOn() : step.inputs();
      for (int read = 0; read < reads.size(); read++) {
        // A fold's calls have one more input than its step has reads, at the front.
        int input = step.shape() == Step.Shape.BRANCH ? read + 1 : read;
        double size =
            task == null
                ? carried[step.writes().get(0).index()]
                : task.edgeCosts().get(input).get(Cost.Dimension.BYTES_MOVED).orElse(-1);
        carried[reads.get(read).index()] = Math.max(carried[reads.get(read).index()], size);
      }
    }
    return amounts(
        culled,
        port -> {
          Node task = Objects.requireNonNull(inlined.prototype(port.step())).node();
          double stored = task.cost().get(Cost.Dimension.BYTES_STORED).orElse(Double.NaN);
          double share = task.outputs().isEmpty() ? 0 : stored / task.outputs().size();
          return carried[port.index()] < 0 ? share : carried[port.index()];
        });
  }

  /** Returns, by port, the sum of some amount over the tasks' outputs that make up its value. */
  private double[] amounts(CulledProgram culled, ToDoubleFunction<Port> ofOutput) {
    double[] amounts = new double[program.ports().size()];
    for (Step step : culled.steps()) {
      double sum = step.handsOn().stream().mapToDouble(port -> amounts[port.index()]).sum();
      if (sum > 0 && step.operation() instanceof Operation.Gather) {
        sum *= cells(step.along(), widths);
      }
      for (Port port : step.writes()) {
        amounts[port.index()] =
            step.operation() instanceof Operation.Call ? ofOutput.applyAsDouble(port) : sum;
      }
    }
    return amounts;
  }
}
