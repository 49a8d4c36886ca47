package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Lets a pass that fuses a whole plan work on each region of one. */
public final class Regions {
  private final Plan plan;
  private final TaskGraph graph;
  private final int[] innerValue;
  private final int[] numberedIn;

  private Regions(Plan plan) {
    this.plan = plan;
    graph = plan.graph();
    innerValue = new int[graph.values()];
    numberedIn = new int[graph.values()];
    Arrays.fill(numberedIn, Plan.NO_REGION);
  }

  /** Applies a pass to each region, which stays marked; or to the whole plan, if it has none. */
  public static Plan fuseEach(Plan plan, UnaryOperator<Plan> fusion) {
    return plan.hasRegions() ? new Regions(plan).fuse(fusion) : fusion.apply(plan);
  }

  private Plan fuse(UnaryOperator<Plan> fusion) {
    int[] labels = new int[plan.jobs()];
    Arrays.setAll(labels, plan::region);
    Adjacency members = Adjacency.byLabel(labels, labels.length);
    int[] ranks = new int[plan.jobs()];
    Arrays.setAll(ranks, job -> job);
    for (int region = 0; region < labels.length; region++) {
      if (members.count(region) > 0) {
        Plan before = extract(members, region);
        Plan after = fusion.apply(before);
        for (int job = 0; job < before.jobs(); job++) {
          int fused = after.jobOf(before.taskAt(before.start(job)));
          int first = before.jobOf(after.taskAt(after.start(fused)));
          ranks[members.at(members.start(region) + job)] =
              members.at(members.start(region) + first);
        }
      }
    }
    Plan fused = plan.regroup(ranks);
    int[] kept = new int[fused.jobs()];
    for (int job = 0; job < labels.length; job++) {
      kept[within(fused, job)] =
          labels[job] == Plan.NO_REGION ? Plan.NO_REGION : within(fused, labels[job]);
    }
    return fused.withRegions(kept);
  }

  private int within(Plan fused, int job) {
    return fused.jobOf(plan.taskAt(plan.start(job)));
  }

  /** Returns a region as a plan of its own, with the same jobs in the same order. */
  private Plan extract(Adjacency members, int region) {
    int tasks = 0;
    for (int i = members.start(region); i < members.end(region); i++) {
      tasks += plan.end(members.at(i)) - plan.start(members.at(i));
    }
    TaskGraph.Builder builder = TaskGraph.builder();
    int[] ranks = new int[tasks];
    for (int i = members.start(region); i < members.end(region); i++) {
      for (int at = plan.start(members.at(i)); at < plan.end(members.at(i)); at++) {
        ranks[copy(plan.taskAt(at), region, builder)] = i - members.start(region);
      }
    }
    return Plan.unfused(builder.build()).regroup(ranks);
  }

  private int copy(int task, int region, TaskGraph.Builder builder) {
    int copy = builder.task(graph.kind(task), graph.seconds(task), graph.needs(task));
    for (int i = 0; i < graph.readCount(task); i++) {
      int value = graph.read(task, i);
      if (numberedIn[value] != region) {
        numberedIn[value] = region;
        innerValue[value] = builder.input(graph.index().size(value));
      }
      builder.reads(innerValue[value]);
    }
    for (int i = 0; i < graph.writeCount(task); i++) {
      int value = graph.firstWrite(task) + i;
      numberedIn[value] = region;
      innerValue[value] = builder.writes(graph.index().size(value), true);
    }
    return copy;
  }
}
