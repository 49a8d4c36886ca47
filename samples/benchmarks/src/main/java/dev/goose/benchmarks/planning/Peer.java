package dev.goose.benchmarks.planning;

import dev.goose.internal.graph.Topology;
import dev.goose.internal.plan.Adjacency;
import dev.goose.optimise.PartitionStrategy;
import dev.goose.optimise.Passes;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Other systems' rules for making jobs, as they describe them. Jobs are listed breadth first. */
public enum Peer {
  /** A job for each task. */
  UNFUSED,
  /** Chains are fused. */
  DASK,
  /** Each level's tasks of one kind are packed, longest first, into a job for each worker. */
  PEGASUS,
  /** Chains are fused, and then each level is packed, longest first, into a job for each worker. */
  IMC;

  private record Batch(int level, String kind) {}

  /** Returns this system's plan. */
  public Plan plan(TaskGraph graph, Cluster cluster) {
    Plan unfused = breadthFirst(graph);
    return switch (this) {
      case UNFUSED -> unfused;
      case DASK -> Passes.chainFusion().optimise(unfused, cluster);
      case PEGASUS -> packLevels(unfused, cluster.cores());
      case IMC -> packLevels(DASK.plan(graph, cluster), cluster.cores());
    };
  }

  private static Plan breadthFirst(TaskGraph graph) {
    Adjacency parents = graph.index().links().parents();
    int[] sources = IntStream.range(0, parents.size()).map(parents::at).toArray();
    int[] targets =
        IntStream.range(0, graph.tasks())
            .flatMap(task -> IntStream.range(0, parents.count(task)).map(i -> task))
            .toArray();
    return Plan.unfused(graph, new Topology(graph.tasks(), sources, targets).order());
  }

  private Plan packLevels(Plan plan, int workers) {
    Adjacency parents = plan.links().parents();
    int[] levels = new int[plan.jobs()];
    Map<Batch, List<Integer>> batches =
        new TreeMap<>(Comparator.comparingInt(Batch::level).thenComparing(Batch::kind));
    for (int job = 0; job < levels.length; job++) {
      for (int i = parents.start(job); i < parents.end(job); i++) {
        levels[job] = Math.max(levels[job], levels[parents.at(i)] + 1);
      }
      String kind = this == PEGASUS ? kind(plan, job) : "";
      batches.computeIfAbsent(new Batch(levels[job], kind), batch -> new ArrayList<>()).add(job);
    }
    int[] ranks = new int[plan.jobs()];
    int first = 0;
    for (List<Integer> jobs : batches.values()) {
      double[] seconds = jobs.stream().mapToDouble(job -> seconds(plan, job)).toArray();
      int[] groups = PartitionStrategy.GREEDY.partition(seconds, Math.min(workers, jobs.size()));
      for (int i = 0; i < groups.length; i++) {
        ranks[jobs.get(i)] = first + groups[i];
      }
      first += jobs.size();
    }
    return plan.regroup(ranks);
  }

  /** Leaves out the number that a replay adds to each task's name. */
  private static String kind(Plan plan, int job) {
    return plan.graph().kind(plan.taskAt(plan.start(job))).replaceFirst("__\\d+$", "");
  }

  private static double seconds(Plan plan, int job) {
    return IntStream.range(plan.start(job), plan.end(job))
        .mapToDouble(position -> plan.graph().seconds(plan.taskAt(position)))
        .sum();
  }
}
