package dev.goose.internal.schedule;

import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.program.Step;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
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

  private final CulledProgram culled;
  private final StageTemplate block;
  private final Extent extent;
  private final Window window;
  private final @Nullable Grid grid;
  private @Nullable StageUnroller unroller;

  Stage(
      CulledProgram culled,
      StageTemplate block,
      Extent extent,
      Window window,
      @Nullable Grid grid) {
    this.culled = culled;
    this.block = block;
    this.extent = extent;
    this.window = window;
    this.grid = grid;
  }

  /** Returns a block over one unnamed key, to show its plan before anything has run. */
  public static Stage preview(CulledProgram culled, StageTemplate block) {
    return new Stage(culled, block, Extent.single(block.space()), new Window(0, 1, 1), null);
  }

  /** Returns the steps. */
  public StageTemplate block() {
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
    unroller = new StageUnroller(culled, this, costs);
    return unroller.calls.graph();
  }

  /** Compiles a plan of the graph that {@link #expand} returned. */
  public Schedule compile(Plan plan, double overheadSeconds) {
    if (unroller == null || !plan.graph().equals(unroller.calls.graph())) {
      throw new IllegalArgumentException("The plan is of another graph than the one to be run");
    }
    return new ScheduleWriter(
            culled.program(), unroller.calls, unroller.boundaries.cut(plan, overheadSeconds))
        .write();
  }

  /** Returns whether what a cell reads from a port is yet to be written; never in a preview. */
  boolean awaits(Port port, int cell) {
    return grid != null && peek(port, cell) == null;
  }
}
