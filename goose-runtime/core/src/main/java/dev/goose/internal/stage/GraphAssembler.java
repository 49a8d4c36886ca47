package dev.goose.internal.stage;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.internal.program.Axis;
import dev.goose.internal.program.NodePrototype;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins the calls of many stages into one flat graph. Each call of the user's code is a node, named
 * by the positions of its keys, as in {@code signal[3]/score[0,1]}. GOOSE's own steps have no
 * nodes: edges pass through them, so a gather becomes an input for each key.
 */
public final class GraphAssembler {
  /** Stands for the whole graph, in a source that is one of its inputs. */
  private static final int OUTSIDE = -1;

  private final IdentityHashMap<CellTree.Address, Sources> byAddress = new IdentityHashMap<>();
  private final List<Runnable> unlinked = new ArrayList<>();
  private final List<Node> nodes = new ArrayList<>();
  private final List<DirectedEdge> edges = new ArrayList<>();
  private final List<List<Graph.Port>> inputTargets = new ArrayList<>();
  private final Map<String, Integer> timesNamed = new HashMap<>();
  private long reads;

  /** Starts a graph with some number of inputs, which are the program's first constants. */
  public GraphAssembler(int inputs) {
    while (inputTargets.size() < inputs) {
      inputTargets.add(new ArrayList<>());
    }
  }

  /** Returns how many values the calls so far read, which bounds the number of edges. */
  public long reads() {
    return reads;
  }

  /**
   * Adds a call of the user's code, which has no edges until {@link #link}. Nodes are listed as
   * added.
   */
  public void add(CellTree.Address address, StageCall call, NodePrototype prototype) {
    Sources cells = cellsAt(address);
    int node = nodes.size();
    nodes.add(
        prototype.node().toBuilder()
            .id(unique(nameOf(call, cells, prototype.path())))
            .axes(List.of())
            .build());
    unlinked.add(() -> connect(node, cells, call, prototype));
    List<Port> writes = call.step().writes();
    for (int write = 0; write < writes.size(); write++) {
      List<Graph.Port> output = List.of(new Graph.Port(node, write));
      cells.write(writes.get(write), call.cell(), () -> output);
    }
  }

  /** Adds a call that has no node. Its readers read whatever it does. */
  public void passThrough(CellTree.Address address, StageCall call) {
    Sources cells = cellsAt(address);
    List<Port> writes = call.step().writes();
    List<StageCall.Read> all =
        call.reads().subList(0, Math.min(call.reads().size(), call.step().operands()));
    for (Port port : writes) {
      // The end of a round hands on the new state, and has the next round wait for the rest.
      List<StageCall.Read> passed =
          !(call.step().operation() instanceof Operation.EndOfRound)
              ? all
              : port.equals(writes.get(0)) ? all.subList(2, 3) : all.subList(3, all.size());
      cells.write(
          port,
          call.cell(),
          () -> {
            List<Graph.Port> sources =
                passed.stream().flatMap(read -> cells.of(read).stream()).distinct().toList();
            reads += sources.size() > 1 ? sources.size() : 0;
            cells.write(port, call.cell(), () -> sources);
            return sources;
          });
      unlinked.add(() -> cells.of(port, call.cell()));
    }
  }

  /**
   * Gives edges to the calls that have none, once all that they read has been added. It stops when
   * there are more than some number of {@link #reads}.
   */
  public void link(long mostReads) {
    unlinked.stream().takeWhile(unused -> reads <= mostReads).forEach(Runnable::run);
    unlinked.clear();
  }

  private void connect(int node, Sources cells, StageCall call, NodePrototype prototype) {
    List<Endpoint> declared = prototype.node().inputs();
    List<Endpoint> inputs = new ArrayList<>();
    for (int read = 0; read < call.reads().size(); read++) {
      Port port = call.reads().get(read).port();
      // The prototype need not list the conditions.
      Endpoint endpoint = read < declared.size() ? declared.get(read) : Endpoint.named(port.name());
      Cost cost =
          read >= declared.size() || port.step().equals(call.step())
              ? Cost.unknown()
              : prototype.edgeCosts().get(read);
      List<Graph.Port> sources = cells.of(call.reads().get(read));
      for (Graph.Port source : sources) {
        if (source.node() == OUTSIDE) {
          inputTargets.get(source.endpoint()).add(new Graph.Port(node, inputs.size()));
        } else {
          edges.add(new DirectedEdge(source.node(), source.endpoint(), node, inputs.size(), cost));
        }
        inputs.add(endpoint);
      }
      if (sources.isEmpty()) {
        inputs.add(endpoint);
      }
      reads += sources.size();
    }
    nodes.set(node, nodes.get(node).toBuilder().inputs(inputs).build());
  }

  /** Returns the outputs of nodes that make up a port of the root space. */
  public List<Graph.Port> outputsAt(CellTree.Address root, Port port) {
    return cellsAt(root).of(port, 0).stream().filter(source -> source.node() != OUTSIDE).toList();
  }

  /** Returns the nodes and edges, for a graph that has some of the nodes' outputs as its own. */
  public Graph.Members members(List<Graph.Port> outputSources) {
    return new Graph.Members(nodes, edges, inputTargets, outputSources);
  }

  private static String nameOf(StageCall call, Sources cells, List<String> path) {
    Step step = call.step();
    StringJoiner name = new StringJoiner("/");
    boolean branch = step.shape() == Step.Shape.BRANCH;
    List<Axis> axes = step.order();
    int named = axes.size() - (branch ? step.along().size() : 0);
    for (int depth = 0, next = 0; depth < path.size(); depth++) {
      StringJoiner positions = new StringJoiner(",", "[", "]").setEmptyValue("");
      while (next < named && axes.get(next).depth() == depth) {
        positions.add(Integer.toString(cells.positionInRun(axes.get(next++), call.cell())));
      }
      name.add(path.get(depth) + positions);
    }
    return name + (branch ? range(cells.extent, call) : "");
  }

  /** Returns the keys that a branch of a fold covers, or nothing if that is all of them. */
  private static String range(Extent extent, StageCall branch) {
    int leaves = extent.cellsAlong(branch.step().along());
    int middle = extent.positionOf(branch.cell(), branch.step().along());
    int from = middle - Integer.lowestOneBit(middle);
    int to = Math.min(leaves, middle + Integer.lowestOneBit(middle));
    return to - from == leaves ? "" : "[" + from + ".." + (to - 1) + "]";
  }

  /** A later pass may repeat a call, and a blueprint may use one name for many tasks. */
  private String unique(String name) {
    int times = timesNamed.merge(name, 1, Integer::sum);
    return times == 1 ? name : unique(name + "#" + times);
  }

  /** A later pass may have other keys in the same place, and a loop has, and so another address. */
  private Sources cellsAt(CellTree.Address address) {
    Sources cells = byAddress.get(address);
    if (cells == null) {
      CellTree.Address outer = address.parent();
      Sources parent = outer == null ? null : cellsAt(outer);
      cells = new Sources(address, parent);
      byAddress.put(address, cells);
      if (parent != null) {
        parent.setChild(address.parentCell(), cells.space, cells);
      }
    }
    return cells;
  }

  /** For each slot, the nodes' outputs and the graph's inputs that its value is made of. */
  private final class Sources extends CellTree<Sources> {
    /** For a loop, the rounds before these, and how many there have been. */
    private final @Nullable Sources earlier;

    private final int earlierRounds;

    /** Only a few slots of a wide fan-out may be in the graph. */
    private final Map<Integer, Supplier<List<Graph.Port>>> bySlot = new HashMap<>();

    Sources(Address address, @Nullable Sources parent) {
      super(address.extent(), parent, address.parentCell());
      earlier = parent != null && space.isLoop() ? parent.child(parentCell(), space) : null;
      earlierRounds = earlier == null ? 0 : earlier.earlierRounds + earlier.extent.cells();
    }

    /** Returns the position of a cell's key on an axis, counting a loop's rounds from its first. */
    int positionInRun(Axis axis, int cell) {
      return space.axes().contains(axis)
          ? earlierRounds + position(axis, cell)
          : parent().positionInRun(axis, parentCell());
    }

    void write(Port port, int cell, Supplier<List<Graph.Port>> sources) {
      bySlot.put(slot(port, cell), sources);
    }

    List<Graph.Port> of(StageCall.Read read) {
      return of(read.port(), read.cell());
    }

    List<Graph.Port> of(Port port, int cell) {
      Operation operation = port.step().operation();
      if (operation instanceof Operation.Constant constant) {
        return constant.position() < inputTargets.size()
            ? List.of(new Graph.Port(OUTSIDE, constant.position()))
            : List.of();
      } else if (operation instanceof Operation.Key) {
        return of(port.space().axes().get(0).keys(), cell);
      } else if (operation instanceof Operation.StartOfRounds) {
        int write = port.step().writes().indexOf(port);
        if (earlier == null) {
          return write == 0 ? of(port.step().reads().get(0), cell) : List.of();
        }
        Step end =
            space.ports().stream()
                .map(Port::step)
                .filter(step -> step.operation() instanceof Operation.EndOfRound)
                .findFirst()
                .orElseThrow();
        return earlier.of(end.writes().get(write), earlier.extent.cells() - 1);
      }
      Sources holder = findHolder(port.space());
      if (holder == null) {
        return List.of();
      }
      int own = cellIn(port.space(), cell);
      return port.step().gathers()
          ? holder.collected(port.step(), own)
          : holder.bySlot.getOrDefault(holder.slot(port, own), List::of).get();
    }

    private List<Graph.Port> collected(Step step, int cell) {
      Port port = step.reads().get(0);
      Sources inner = parentOfGathered(step).child(parentCellOfGathered(step, cell), port.space());
      List<Graph.Port> sources = new ArrayList<>();
      if (inner != null) {
        IntUnaryOperator cellAt = inner.extent.gatheredBy(step, cell);
        int count = inner.extent.cellsAlong(step.along());
        if (step.operation() instanceof Operation.Loop) {
          return port.step().writes().stream()
              .flatMap(write -> inner.of(write, inner.extent.cells() - 1).stream())
              .distinct()
              .toList();
        }
        count = step.operation() instanceof Operation.Folded ? Math.min(1, count) : count;

        for (int position = 0; position < count; position++) {
          sources.addAll(inner.of(port, cellAt.applyAsInt(position)));
        }
      }
      return sources;
    }
  }
}
