package dev.goose.internal.prepare;

import dev.goose.internal.plan.simulate.PoolFit;
import dev.goose.optimise.Explanation;
import dev.goose.optimise.Optimiser;
import dev.goose.optimise.PipelineTrace;
import dev.goose.optimise.PipelineTrace.PassResult;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Simulator;
import dev.goose.plan.TimeLimit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Optimises each stage of an unrolled graph by itself, as a run does, and stitches their plans into
 * one. So no job spans two stages, and the copies of a stage are planned only once.
 */
record StagedOptimiser(Optimiser optimiser, List<UnrolledStage> stages) implements PlanOptimiser {
  /** The pipeline that wins if the stages disagree. */
  private static final String MIXED = "best for each stage";

  /** A name, and how many of an explanation's pipelines have had it before. */
  private record PipelineId(String name, int repeat) {}

  @Override
  public String name() {
    return optimiser.name();
  }

  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    return stitch(plan, eachStage(plan, cluster, optimiser::optimise), cluster);
  }

  /** A stage on which a pipeline was not tried has its own best plan in that pipeline. */
  @Override
  public Explanation explain(Plan plan, Cluster cluster) {
    List<Explanation> explained = eachStage(plan, cluster, optimiser::explain);
    List<PipelineTrace> best =
        explained.stream().map(stage -> stage.pipelines().get(stage.chosen())).toList();
    Map<PipelineId, List<PipelineTrace>> tried = new LinkedHashMap<>();
    for (int stage = 0; stage < stages.size(); stage++) {
      Map<String, Integer> repeats = new HashMap<>();
      for (PipelineTrace trace : explained.get(stage).pipelines()) {
        PipelineId id =
            new PipelineId(trace.name(), repeats.merge(trace.name(), 1, Integer::sum) - 1);
        tried.computeIfAbsent(id, unused -> new ArrayList<>(best)).set(stage, trace);
      }
    }
    // Pipelines that start with the same steps share their plans.
    Map<List<Plan>, Plan> stitched = new HashMap<>();
    stitched.put(stages.stream().map(UnrolledStage::unfused).toList(), plan);
    Function<List<Plan>, Plan> whole =
        parts -> stitched.computeIfAbsent(parts, unused -> stitch(plan, parts, cluster));
    List<PipelineTrace> pipelines = new ArrayList<>();
    tried.forEach((id, traces) -> pipelines.add(merge(id.name(), traces, whole)));
    Plan winner = whole.apply(best.stream().map(PipelineTrace::plan).toList());
    int unanimous = new ArrayList<>(tried.values()).indexOf(best);
    int chosen =
        IntStream.concat(IntStream.of(unanimous), IntStream.range(0, pipelines.size()))
            .filter(i -> i >= 0 && haveSameJobs(pipelines.get(i).plan(), winner))
            .findFirst()
            .orElse(-1);
    if (chosen < 0) {
      chosen = pipelines.size();
      List<PassResult> steps =
          List.of(new PassResult("input", plan), new PassResult(name(), winner));
      pipelines.add(new PipelineTrace(MIXED, steps));
    }
    return new Explanation(cluster, pipelines, chosen);
  }

  private <T> List<T> eachStage(Plan whole, Cluster cluster, BiFunction<Plan, Cluster, T> action) {
    // A task that fits no worker is refused here, where it is known by its id.
    PoolFit fit = new PoolFit(whole.graph(), cluster);
    IntStream.range(0, whole.graph().tasks()).forEach(fit::task);
    return stages.stream().map(stage -> action.apply(stage.unfused(), cluster)).toList();
  }

  /**
   * Follows the passes of the stage that had most. The others keep step where they had the same.
   */
  private static PipelineTrace merge(
      String name, List<PipelineTrace> traces, Function<List<Plan>, Plan> whole) {
    List<PassResult> passes =
        traces.stream()
            .filter(trace -> trace.name().equals(name))
            .map(PipelineTrace::steps)
            .max(Comparator.comparingInt(List::size))
            .orElseThrow();
    int[] reached = new int[traces.size()];
    List<PassResult> merged = new ArrayList<>();
    for (int step = 0; step < passes.size(); step++) {
      String pass = passes.get(step).pass();
      List<Plan> parts = new ArrayList<>();
      for (int stage = 0; stage < reached.length; stage++) {
        List<PassResult> own = traces.get(stage).steps();
        int next = Math.min(reached[stage] + 1, own.size() - 1);
        if (step == passes.size() - 1 && (step > 0 || own.size() == 1)) {
          reached[stage] = own.size() - 1;
        } else if (step > 0 && own.get(next).pass().equals(pass)) {
          reached[stage] = next;
        }
        parts.add(own.get(reached[stage]).plan());
      }
      merged.add(new PassResult(pass, whole.apply(parts)));
    }
    return new PipelineTrace(name, merged);
  }

  private static boolean haveSameJobs(Plan one, Plan other) {
    return IntStream.range(0, one.graph().tasks())
        .allMatch(at -> one.taskAt(at) == other.taskAt(at) && one.jobOf(at) == other.jobOf(at));
  }

  /**
   * Returns the plan of the whole graph that has, for every copy of a stage, the stage's jobs. A
   * run puts later waves first, which finishes results before it starts others. But it starts the
   * first wave before any fan-out has its keys, so that wave goes first here if it makes the plan
   * quicker.
   */
  private Plan stitch(Plan whole, List<Plan> parts, Cluster cluster) {
    Plan laterFirst = stitch(whole, parts, cluster, wave -> -wave);
    if (Double.isNaN(whole.graph().totalSeconds())) {
      return laterFirst;
    }
    Plan startingFirst =
        stitch(whole, parts, cluster, wave -> wave == 0 ? Integer.MIN_VALUE : -wave);
    return Simulator.predict(startingFirst, cluster).makespan()
            < Simulator.predict(laterFirst, cluster).makespan()
        ? startingFirst
        : laterFirst;
  }

  private Plan stitch(Plan whole, List<Plan> parts, Cluster cluster, IntUnaryOperator rankOfWave) {
    TimeLimit.check();
    int tasks = whole.graph().tasks();
    // A stage's calls are at the same positions as its nodes, in another order.
    int[] order = new int[tasks];
    int[] ranks = new int[tasks];
    int[] regionOfNode = new int[tasks];
    int jobs = 0;
    boolean hasWideCycle =
        stages.stream().anyMatch(stage -> !stage.stage().template().awaitedAlong().isEmpty());
    for (int index : stagesBy(rankOfWave)) {
      UnrolledStage stage = stages.get(index);
      Plan part = parts.get(index);
      // Regions are for a later pass to work on, and a cut would dissolve them. But a wide cycle
      // cannot run uncut.
      part =
          part.hasRegions() && !hasWideCycle
              ? part
              : stage.stage().cut(part, cluster.overheadSeconds());
      int position = stage.firstNode();
      for (int copy = 0; copy < stage.copies(); copy++) {
        Map<Integer, Integer> firstOfRegion = new HashMap<>();
        for (int job = 0; job < part.jobs(); job++) {
          int start = position;
          for (int at = part.start(job); at < part.end(job); at++) {
            int node = stage.node(copy, part.taskAt(at));
            if (node >= 0) {
              order[position] = node;
              ranks[position++] = jobs;
              regionOfNode[node] =
                  hasWideCycle || part.region(job) == Plan.NO_REGION
                      ? Plan.NO_REGION
                      : firstOfRegion.computeIfAbsent(part.region(job), unused -> node);
            }
          }
          jobs += position > start ? 1 : 0;
        }
      }
    }
    Plan fused = whole.withJobs(order, ranks);
    if (Arrays.stream(regionOfNode).allMatch(region -> region == Plan.NO_REGION)) {
      return fused;
    }
    int[] regions = new int[fused.jobs()];
    for (int job = 0; job < regions.length; job++) {
      int first = regionOfNode[fused.taskAt(fused.start(job))];
      regions[job] = first == Plan.NO_REGION ? first : fused.jobOf(first);
    }
    return fused.withRegions(regions);
  }

  private List<Integer> stagesBy(IntUnaryOperator rankOfWave) {
    return IntStream.range(0, stages.size())
        .boxed()
        .sorted(
            Comparator.comparingInt(
                index -> rankOfWave.applyAsInt(stages.get(index).stage().template().wave())))
        .toList();
  }
}
