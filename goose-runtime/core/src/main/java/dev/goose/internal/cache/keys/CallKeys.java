package dev.goose.internal.cache.keys;

import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Space;
import dev.goose.internal.program.Step;
import dev.goose.internal.stage.CellTree;
import dev.goose.internal.stage.Extent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The {@link CallKey} of each call of a run's keyed steps. They lie in the same tree of cells as
 * the run's values do, but keys whose order was left to chance are sorted here.
 */
final class CallKeys {
  /** The calls in the cells of one space. */
  static final class Cells extends CellTree<Cells> {
    /** For each of the space's axes, the call that took its keys. */
    private final List<CallKey> axes;

    /** By the slot of a step's first write. */
    private final @Nullable CallKey[] calls;

    private Cells(Space space, @Nullable Cells parent, int parentCell, List<CallKey> axes) {
      super(Extent.of(space, axis -> axes.get(axis).keyDigests.length), parent, parentCell);
      this.axes = axes;
      calls = new CallKey[slots()];
    }

    private CallKey at(Step step, int cell) {
      return Objects.requireNonNull(calls[slot(step.writes().get(0), cell)]);
    }

    private Cells expand(int cell, Space inner) {
      Cells child = child(cell, inner);
      if (child == null) {
        List<CallKey> taken =
            inner.axes().stream().map(axis -> at(axis.keys().step(), cell)).toList();
        child = new Cells(inner, this, cell, taken);
        setChild(cell, inner, child);
      }
      return child;
    }

    /** Returns the cell that has those of a call's keys that are on these axes, or -1. */
    private int cellOf(Step step, List<Object> keys) {
      return extent.cellAt(
          axis ->
              axes.get(axis).positionOf(keys.get(step.order().indexOf(space.axes().get(axis)))));
    }
  }

  private final Cells root;
  private final Map<Step, List<CallKey>> byStep = new HashMap<>();

  CallKeys(Program program) {
    root = new Cells(program.root(), null, 0, List.of());
  }

  boolean has(Step step) {
    return byStep.containsKey(step);
  }

  /** Returns a step's calls, by {@link CallKey#index}. */
  List<CallKey> of(Step step) {
    return Objects.requireNonNull(byStep.get(step));
  }

  /** Makes a step's calls, once the keys of its axes have been observed. */
  List<CallKey> create(Step step) {
    List<CallKey> made = new ArrayList<>();
    forEachCell(
        step.space(),
        step.order(),
        (cells, cell) -> {
          CallKey call = new CallKey(step, cells, cell, made.size());
          cells.calls[cells.slot(step.writes().get(0), cell)] = call;
          made.add(call);
        });
    byStep.put(step, made);
    return made;
  }

  /** Returns the call of a step that has some keys, if they are among those observed. */
  @Nullable CallKey find(Step step, List<Object> keys) {
    Cells cells = locate(step.space(), step, keys);
    int cell = cells == null ? -1 : cells.cellOf(step, keys);
    return cells == null || cell < 0 ? null : cells.at(step, cell);
  }

  /** Returns the call whose write to a port another call reads. */
  static CallKey source(CallKey reader, Port port) {
    Space space = port.space();
    return reader.cells.holderOf(space).at(port.step(), reader.cells.cellIn(space, reader.cell));
  }

  /** Returns all the calls that a call takes from one of its step's reads. */
  static List<CallKey> sources(CallKey reader, int read) {
    Step step = reader.step;
    Port port = step.reads().get(read);
    Cells cells = reader.cells;
    if (step.shape() == Step.Shape.CARRY) {
      int before = cells.extent.before(reader.cell, step.along().get(0));
      if (step.carries(read)) {
        return before < 0 ? List.of() : List.of(cells.at(port.step(), before));
      }
      return before < 0 ? List.of(source(reader, port)) : List.of();
    } else if (read > 0 || !step.gathers()) {
      return List.of(source(reader, port));
    }
    Cells inner =
        cells
            .parentOfGathered(step)
            .expand(cells.parentCellOfGathered(step, reader.cell), port.space());
    IntUnaryOperator cellAt = inner.extent.gatheredBy(step, reader.cell);
    return IntStream.range(0, inner.extent.cellsAlong(step.along()))
        .mapToObj(position -> inner.at(port.step(), cellAt.applyAsInt(position)))
        .toList();
  }

  /** Visits the calls that give a call its keys, and then those that it reads. */
  static void forEachSource(CallKey reader, Consumer<CallKey> visit) {
    reader.step.order().forEach(axis -> visit.accept(source(reader, axis.keys())));
    for (int read = 0; read < reader.step.reads().size(); read++) {
      sources(reader, read).forEach(visit);
    }
  }

  /**
   * Returns the calls whose values one branch of a fold brings together; none if chance ordered
   * their keys, as the tree's shape is then unknown.
   */
  static List<CallKey> leavesOf(Step branch, CallKey call) {
    Cells cells = call.cells;
    if (cells.axes.stream().anyMatch(axis -> axis.sorted)) {
      return List.of();
    }
    int position = cells.extent.positionOf(call.cell, branch.along());
    int first = cells.extent.positionOf(call.cell, branch.ownAxes()) - position;
    int half = Integer.lowestOneBit(position);
    return IntStream.range(
            first + position - half,
            first + Math.min(position + half, cells.extent.cellsAlong(branch.along())))
        .map(cells.extent.inOrder(branch.ownAxes()))
        .mapToObj(cell -> source(cells.at(branch, cell), branch.reads().get(0)))
        .toList();
  }

  /** Returns the digest of a call's key on an axis, or null if that is in doubt. */
  static @Nullable String keyDigest(CallKey call, Axis axis) {
    return source(call, axis.keys()).keyDigests[call.cells.position(axis, call.cell)];
  }

  private void forEachCell(Space space, List<Axis> order, ObjIntConsumer<Cells> visit) {
    if (space.isRoot()) {
      visit.accept(root, 0);
      return;
    }
    int outer = order.size() - space.axes().size();
    forEachCell(
        space.parent(),
        order.subList(0, outer),
        (parent, parentCell) -> {
          Cells cells = parent.expand(parentCell, space);
          IntUnaryOperator cellAt = cells.extent.inOrder(order.subList(outer, order.size()));
          for (int position = 0; position < cells.extent.cells(); position++) {
            visit.accept(cells, cellAt.applyAsInt(position));
          }
        });
  }

  private @Nullable Cells locate(Space space, Step step, List<Object> keys) {
    if (space.isRoot()) {
      return root;
    }
    Cells parent = locate(space.parent(), step, keys);
    int cell = parent == null ? -1 : parent.cellOf(step, keys);
    return parent == null || cell < 0 ? null : parent.child(cell, space);
  }
}
