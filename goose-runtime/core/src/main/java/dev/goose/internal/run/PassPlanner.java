package dev.goose.internal.run;

import dev.goose.cost.Call;
import dev.goose.cost.Estimator;
import dev.goose.graph.Cost;
import dev.goose.graph.Cost.Dimension;
import dev.goose.internal.execute.CallFeatures;
import dev.goose.internal.execute.TaskCosts;
import dev.goose.internal.plan.Waits;
import dev.goose.internal.program.CacheActions;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.run.PlanRecord.CachedCalls;
import dev.goose.internal.stage.Schedule;
import dev.goose.internal.stage.Stage;
import dev.goose.internal.stage.StagePlanner;
import dev.goose.internal.storage.LruCache;
import dev.goose.internal.store.Handle;
import dev.goose.optimise.Optimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plans one pass's stages: it asks what each call will cost, and has the optimiser make jobs. */
final class PassPlanner implements StagePlanner {

  /** A task that takes less than this in all varies from run to run, to no effect on a plan. */
  private static final double NEGLIGIBLE_SECONDS = 100e-6;

  private static final Stage.Estimate BUILT_IN = new Stage.Estimate(0, 0);

  /** The first plan that a template was given, and how many times it was planned. */
  record Planned(PlannedStage first, int times) {}

  /** The stages of one wave, which run side by side: the longest of them, and all their work. */
  private record WaveTime(double longest, double work) {
    WaveTime beside(WaveTime other) {
      return new WaveTime(Math.max(longest, other.longest), work + other.work);
    }
  }

  final RequestPlan requestPlan;

  private final String costSource;
  private final @Nullable CacheActions actions;
  private final Estimator estimator;
  private final Optimiser optimiser;
  private final Cluster cluster;
  private final int mostCalls;
  private final double[] seconds;
  private final double[] bytes;
  private final double[] memory;
  private final LruCache<PlanCache.Shape, PlannedStage> cache;
  private final Map<StageTemplate, Boolean> byKey = new HashMap<>();
  private final Map<StageTemplate, Planned> planned = new HashMap<>();
  private final Map<Integer, WaveTime> predictions = new HashMap<>();
  private @Nullable PlanRecord record;

  PassPlanner(
      RequestPlan requestPlan, Settings settings, Cluster cluster, @Nullable CacheActions actions) {
    this.actions = actions;
    this.requestPlan = requestPlan;
    costSource = settings.costSource();
    estimator = settings.costs().lookUp(requestPlan.historyNames);
    optimiser = settings.optimiser();
    mostCalls = settings.mostCallsInAStage();
    this.cluster = cluster;
    seconds = new double[requestPlan.culled.program().tasks().size()];
    Arrays.fill(seconds, Double.NaN);
    bytes = seconds.clone();
    memory = seconds.clone();
    for (TaskId task : requestPlan.culled.tasks()) {
      Cost typical = estimator.estimate(Call.of(task.qualifiedName()));
      seconds[task.index()] = typical.get(Dimension.TIME).orElse(Double.NaN);
      memory[task.index()] = typical.get(Dimension.MEMORY).orElse(Double.NaN);
      bytes[task.index()] = typical.get(Dimension.BYTES_STORED).orElse(Double.NaN);
    }
    cache = requestPlan.plansBy(optimiser).madeFor(cluster, timesThatMatter());
  }

  /** Has the stages that are planned from now on added to a run's record, as its next pass. */
  public synchronized void recordIn(PlanRecord record) {
    this.record = record;
    record.startPass();
  }

  /** Returns, in words, where the costs came from. */
  String costSource() {
    return costSource;
  }

  Cluster cluster() {
    return cluster;
  }

  TaskCosts taskCosts() {
    return new TaskCosts(seconds, memory);
  }

  /** Returns how long a call typically takes, or NaN. */
  double typicalSeconds(TaskId task) {
    return seconds[task.index()];
  }

  /** Returns how large a call's result typically is, or NaN. */
  double typicalBytes(TaskId task) {
    return bytes[task.index()];
  }

  @Override
  public int mostCalls() {
    return mostCalls;
  }

  @Override
  public @Nullable Schedule cachedPlan(Stage stage) {
    PlannedStage known = actions != null || isDetailed(stage) ? null : cache.find(shapeOf(stage));
    return known == null ? null : adopt(stage, known, CachedCalls.NONE);
  }

  @Override
  public Schedule plan(Stage stage) {
    Schedule known = cachedPlan(stage);
    if (known != null) {
      return known;
    }
    boolean detailed = isDetailed(stage);
    Stage.Costs costs =
        detailed ? new CostsByKey(stage) : new TypicalCosts(stage.measuredSeconds());
    if (actions != null) {
      CachedCalls cached = new CachedCalls();
      return adopt(stage, make(stage, new CacheAwareCosts(stage, actions, costs, cached)), cached);
    }
    PlannedStage plan = make(stage, costs);
    return adopt(
        stage, detailed ? plan : cache.get(shapeOf(stage), shape -> plan), CachedCalls.NONE);
  }

  private static PlanCache.Shape shapeOf(Stage stage) {
    return new PlanCache.Shape(stage.template(), stage.extent(), stage.window());
  }

  private synchronized boolean isDetailed(Stage stage) {
    return byKey.computeIfAbsent(stage.template(), this::isWorthEstimating);
  }

  /** Counts a stage's plan in the pass's prediction and explanation, and the run's record. */
  private synchronized Schedule adopt(Stage stage, PlannedStage plan, CachedCalls cached) {
    if (record != null) {
      record.add(stage, plan.schedule(), cached);
    }
    StageTemplate template = stage.template();
    predictions.merge(
        template.wave(),
        new WaveTime(plan.predictedSeconds(), plan.workSeconds()),
        WaveTime::beside);
    if (stage.window().from() == 0) {
      planned.merge(
          template,
          new Planned(plan, 1),
          (before, next) -> new Planned(before.first(), before.times() + 1));
    }
    return plan.schedule();
  }

  @Override
  public @Nullable CacheActions actions() {
    return actions;
  }

  /** Returns the time that the stages so far should take, wave after wave, or NaN. */
  synchronized double predictedSeconds() {
    return predictions.values().stream()
        .mapToDouble(wave -> Math.max(wave.longest(), wave.work() / cluster.cores()))
        .sum();
  }

  /** Returns how a template was planned, or null if its keys have not arrived. */
  synchronized @Nullable Planned planned(StageTemplate template) {
    return planned.get(template);
  }

  /** Returns how a template would be planned for one key. */
  PlannedStage preview(StageTemplate template) {
    return make(Stage.preview(requestPlan.culled, template), new TypicalCosts(Double.NaN));
  }

  private PlannedStage make(Stage stage, Stage.Costs costs) {
    Plan unfused = Plan.unfused(stage.expand(costs));
    Plan plan =
        Waits.separate(optimiser.optimise(unfused, JobOverheads.toOptimise(unfused, cluster)));
    double work = plan.graph().computingSeconds();
    double predicted = JobOverheads.predictSeconds(plan, cluster);
    return new PlannedStage(
        stage.compile(plan, cluster.overheadSeconds()), stage.window(), predicted, work);
  }

  /** Returns whether every time is known, and on average long enough to estimate call by call. */
  private boolean isWorthEstimating(StageTemplate template) {
    return template.sum(this::typicalSeconds) >= Stage.BRIEF_SECONDS * template.steps().size();
  }

  /** Returns the typical times, levelled for the tasks whose calls are too few to shape a plan. */
  private double[] timesThatMatter() {
    double[] calls = new double[seconds.length];
    for (StageTemplate template : requestPlan.culled.templates()) {
      for (TaskId task : template.tasks()) {
        calls[task.index()] +=
            template.space().isRoot() ? template.calls(task) : Double.POSITIVE_INFINITY;
      }
    }
    double[] times = new double[seconds.length];
    Arrays.setAll(times, task -> Math.max(seconds[task], NEGLIGIBLE_SECONDS / calls[task]));
    return times;
  }

  private double[] sharesOfParts(Step step) {
    double[] parts = new double[step.writes().size() - 1];
    if (step.operation() instanceof Operation.Call call) {
      Arrays.setAll(
          parts,
          part ->
              estimator
                  .estimate(Call.of(call.task().partName(part)))
                  .get(Dimension.BYTES_STORED)
                  .orElse(Double.NaN));
    }
    double total = Arrays.stream(parts).sum();
    // A record's bytes are those of its parts, and must not count twice.
    double[] shares = new double[1 + parts.length];
    for (int part = 0; part < parts.length; part++) {
      shares[1 + part] = total > 0 ? parts[part] / total : 1.0 / parts.length;
    }
    return shares;
  }

  /** Gives every call of a task the same cost. */
  private class TypicalCosts implements Stage.Costs {
    private final Map<Step, double[]> shares = new HashMap<>();

    /** The time of a task that history does not know. */
    private final double unknownSeconds;

    TypicalCosts(double unknownSeconds) {
      this.unknownSeconds = unknownSeconds;
    }

    @Override
    public Stage.Estimate estimate(Step step, int cell, double inputBytes) {
      if (!(step.operation() instanceof Operation.Call call)) {
        return BUILT_IN;
      }
      double typical = typicalSeconds(call.task());
      return new Stage.Estimate(
          Double.isNaN(typical) ? unknownSeconds : typical, typicalBytes(call.task()));
    }

    @Override
    public double[] shares(Step step) {
      return shares.computeIfAbsent(step, PassPlanner.this::sharesOfParts);
    }

    @Override
    public double bytes(Port port, int cell) {
      Step producer = port.step();
      return producer.gathers() ? Double.NaN : estimateOf(producer);
    }

    private double estimateOf(Step producer) {
      return producer.operation() instanceof Operation.Call call ? typicalBytes(call.task()) : 0;
    }
  }

  /** Follows each call's key, numeric parameters and input size. */
  private final class CostsByKey extends TypicalCosts {
    private final Stage stage;

    CostsByKey(Stage stage) {
      super(Double.NaN);
      this.stage = stage;
    }

    @Override
    public Stage.Estimate estimate(Step step, int cell, double inputBytes) {
      if (!(step.operation() instanceof Operation.Call call)) {
        return BUILT_IN;
      }
      Cost cost =
          estimator.estimate(
              CallFeatures.of(
                  call.task(),
                  step,
                  stage.keys(step, cell),
                  inputBytes,
                  position -> valueAt(step.reads().get(position), cell)));
      return new Stage.Estimate(
          cost.get(Dimension.TIME).orElse(Double.NaN),
          cost.get(Dimension.BYTES_STORED).orElse(Double.NaN));
    }

    @Override
    public double bytes(Port port, int cell) {
      Object handle = stage.peek(port, cell);
      boolean resource = port.step().operation() instanceof Operation.Describe;
      return handle == null || resource ? super.bytes(port, cell) : Handle.bytesOf(handle);
    }

    private @Nullable Object valueAt(Port port, int cell) {
      Object handle = stage.peek(port, cell);
      return handle == null ? null : Handle.valueOf(handle);
    }
  }
}
