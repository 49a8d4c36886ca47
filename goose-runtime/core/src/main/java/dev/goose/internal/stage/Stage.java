package dev.goose.internal.stage;

import dev.goose.internal.plan.Waits;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.program.Step;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some steps of one space with the keys that they are to run over: the unit of planning. */
public final class Stage {
  /**
   * For calls that take less than this, estimating each or searching for a plan costs more than it
   * saves.
   */
  public static final double BRIEF_SECONDS = 200e-6;

  /** What the calls of a stage are expected to cost; NaN where that is unknown. */
  public interface Costs {
    /** Returns the cost of one call. */
    Estimate estimate(Step step, int cell, double inputBytes);

    /** Returns the fraction of a call's bytes that each of its several writes has. */
    double[] shares(Step step);

    /** Returns the size of a value that is made outside the stage and read in a cell. */
    double bytes(Port port, int cell);
  }

  /** The keys and values that a run has for a stage's cells. */
  public interface Values {
    /** Returns a call's keys, outermost first. */
    List<Object> keysOf(Step step, int cell);

    /** Returns the handle that a cell will read from a port, if it is already written. */
    @Nullable Object peek(Port port, int cell);
  }

  /** A call's time, and the size of all that it returns. */
  public record Estimate(double seconds, double bytes) {}

  private final CulledProgram culled;
  private final StageTemplate template;
  private final CellTree.Address address;
  private final Window window;
  private final @Nullable Values values;
  private @Nullable StageUnroller unroller;
  private double measuredSeconds = Double.NaN;

  /** Makes a stage, which has no values if it is planned outside a run. */
  public Stage(
      CulledProgram culled,
      StageTemplate template,
      CellTree.Address address,
      Window window,
      @Nullable Values values) {
    this.culled = culled;
    this.template = template;
    this.address = address;
    this.window = window;
    this.values = values;
  }

  /** Returns a stage over one unnamed key, to show its plan before anything has run. */
  public static Stage preview(CulledProgram culled, StageTemplate template) {
    var address = new CellTree.Address(Extent.of(template.space(), axis -> 1), null, 0);
    return new Stage(culled, template, address, new Window(0, 1, 1), null);
  }

  /** Returns the steps. */
  public StageTemplate template() {
    return template;
  }

  /** Returns what a call of an earlier window took on average, if that was brief; or else NaN. */
  public double measuredSeconds() {
    return measuredSeconds;
  }

  /** Sets {@link #measuredSeconds()}. */
  public void measured(double seconds) {
    measuredSeconds = seconds;
  }

  /** Returns how many keys they run over. */
  public Extent extent() {
    return address.extent();
  }

  /** Returns where its cells lie. */
  public CellTree.Address address() {
    return address;
  }

  /** Returns which of those keys this stage is for. */
  public Window window() {
    return window;
  }

  /** Returns a call's keys, outermost first; none in a preview. */
  public List<Object> keys(Step step, int cell) {
    return values == null ? List.of() : values.keysOf(step, cell);
  }

  /** Returns the handle that a cell will read from a port, if it is already written. */
  public @Nullable Object peek(Port port, int cell) {
    return values == null ? null : values.peek(port, cell);
  }

  /** Returns the stage as a graph with a task for each call, for an optimiser to make jobs of. */
  public TaskGraph expand(Costs costs) {
    unroller = new StageUnroller(culled, this, costs);
    return unroller.calls.graph();
  }

  /** Compiles a plan of the graph that {@link #expand} returned. */
  public Schedule compile(Plan plan, double overheadSeconds) {
    Plan cut = cut(plan, overheadSeconds);
    return new ScheduleWriter(culled.program(), culled.guards(), unrolled().calls, cut).write();
  }

  /**
   * Returns a plan of that graph, with its long jobs cut where they meet other stages. Whichever
   * optimiser made it, each wait is then a job of its own.
   */
  public Plan cut(Plan plan, double overheadSeconds) {
    if (!plan.graph().equals(unrolled().calls.graph())) {
      throw new IllegalArgumentException("The plan is of another graph than the one to be run");
    }
    Plan cut = unrolled().boundaries.cut(Waits.separate(plan), overheadSeconds);
    return template.awaitedAlong().isEmpty() ? cut : StageBoundaries.cutForCycle(cut);
  }

  /** Returns the call that a task of that graph stands for. */
  public StageCall call(int task) {
    CallGraph calls = unrolled().calls;
    TaskGraph graph = calls.graph();
    List<StageCall.Read> reads = new ArrayList<>(graph.readCount(task));
    for (int i = 0; i < graph.readCount(task); i++) {
      int value = graph.read(task, i);
      Port port = culled.program().ports().get(calls.valuePorts().get(value));
      reads.add(
          StageCall.Read.at(port, calls.valuePlaces().get(value), graph.producer(value) >= 0));
    }
    Step step = culled.program().steps().get(calls.taskSteps().get(task));
    return new StageCall(step, calls.taskCells().get(task), graph.seconds(task), reads);
  }

  private StageUnroller unrolled() {
    return Objects.requireNonNull(unroller, "The stage has not been expanded");
  }

  /** Returns whether what a cell reads from a port is yet to be written; never in a preview. */
  boolean awaits(Port port, int cell) {
    return values != null && peek(port, cell) == null;
  }
}
