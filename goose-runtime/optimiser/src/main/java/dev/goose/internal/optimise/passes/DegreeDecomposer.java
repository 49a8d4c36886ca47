package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.optimise.Decomposer;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.util.Arrays;

/**
 * Marks the branches of hubs: the children of a job with many children, and the parents of one with
 * many parents. Bigger hubs claim theirs first, and a region holds one level, so that its jobs are
 * independent.
 *
 * @param degree the fewest parents, or children, that make a job a hub
 */
public record DegreeDecomposer(int degree) implements Decomposer {
  /** Refuses a degree that makes no hub. */
  public DegreeDecomposer {
    if (degree < 2) {
      throw new IllegalArgumentException("a hub's degree must be at least 2, but is " + degree);
    }
  }

  /** Takes every job that branches as a hub. */
  public DegreeDecomposer() {
    this(2);
  }

  @Override
  public int[] regions(Plan plan, Cluster cluster) {
    int jobs = plan.jobs();
    Adjacency[] sides = {plan.links().children(), plan.links().parents()};
    double[] degrees = new double[2 * jobs];
    Arrays.setAll(degrees, hub -> sides[hub / jobs].count(hub % jobs));
    int[] levels = Levels.EARLY.of(plan);
    int[] labels = new int[jobs];
    int[] hubAtLevel = new int[jobs];
    int[] labelAtLevel = new int[jobs];
    Arrays.fill(labels, Plan.NO_REGION);
    Arrays.fill(hubAtLevel, -1);
    for (int hub : IndexSort.descending(degrees)) {
      Adjacency side = sides[hub / jobs];
      for (int i = side.start(hub % jobs);
          degrees[hub] >= degree && i < side.end(hub % jobs);
          i++) {
        int branch = side.at(i);
        int level = levels[branch];
        if (labels[branch] == Plan.NO_REGION) {
          labelAtLevel[level] = hubAtLevel[level] == hub ? labelAtLevel[level] : branch;
          hubAtLevel[level] = hub;
          labels[branch] = labelAtLevel[level];
        }
      }
    }
    return labels;
  }
}
