package dev.goose.schedule;

import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import dev.goose.program.Agenda;
import dev.goose.program.Block;
import dev.goose.program.Port;
import dev.goose.program.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block with the keys that it is to run over: the unit of planning. */
public final class Stage {
  /** What the calls of a stage are expected to cost; NaN where that is unknown. */
  public interface Costs {
    /** Returns the cost of one call. */
    Estimate estimate(Step step, int cell, double inputBytes);

    /** Returns how a result's bytes divide among its parts, as fractions. */
    double[] shares(Step step);

    /** Returns the size of a value that is made outside the stage and read in a cell. */
    double bytes(Port port, int cell);
  }

  /** A call's time, and the size of all that it returns. */
  public record Estimate(double seconds, double bytes) {}

  private final Agenda agenda;
  private final Block block;
  private final Extent extent;
  private final Window window;
  private final @Nullable Grid grid;
  private @Nullable Unrolling unrolling;

  Stage(Agenda agenda, Block block, Extent extent, Window window, @Nullable Grid grid) {
    this.agenda = agenda;
    this.block = block;
    this.extent = extent;
    this.window = window;
    this.grid = grid;
  }

  /** Returns a block over one unnamed key, to show its plan before anything has run. */
  public static Stage preview(Agenda agenda, Block block) {
    return new Stage(agenda, block, Extent.single(block.space()), new Window(0, 1, 1), null);
  }

  /** Returns the steps. */
  public Block block() {
    return block;
  }

  /** Returns how many keys they run over. */
  public Extent extent() {
    return extent;
  }

  /** Returns which of those keys this stage is for. */
  public Window window() {
    return window;
  }

  /** Returns a call's keys, outermost first; none in a preview. */
  public List<Object> keys(Step step, int cell) {
    return grid == null ? List.of() : grid.keysOf(step, cell);
  }

  /** Returns the handle that a cell will read from a port, if it is already written. */
  public @Nullable Object peek(Port port, int cell) {
    if (grid == null) {
      return null;
    }
    Grid holder = grid.holderOf(port.space());
    return holder.handles[holder.slot(port, grid.cellIn(port.space(), cell))];
  }

  /** Returns the stage as a graph with a task for each call, for an optimiser to make jobs of. */
  public TaskGraph expand(Costs costs) {
    unrolling = new Unrolling(agenda, this, costs);
    return unrolling.calls.graph();
  }

  /** Compiles a plan of the graph that {@link #expand} returned. */
  public Schedule compile(Plan plan, double overheadSeconds) {
    if (unrolling == null || !plan.graph().equals(unrolling.calls.graph())) {
      throw new IllegalArgumentException("The plan is of another graph than the one to be run");
    }
    return new ScheduleWriter(
            agenda.program(), unrolling.calls, unrolling.seams.cut(plan, overheadSeconds))
        .write();
  }

  /** Returns whether what a cell reads from a port is yet to be written; never in a preview. */
  boolean awaits(Port port, int cell) {
    return grid != null && peek(port, cell) == null;
  }
}
