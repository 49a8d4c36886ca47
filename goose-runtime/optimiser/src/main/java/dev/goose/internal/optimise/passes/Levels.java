package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.plan.Plan;

/** Ways to give each job a level above those of its parents. Jobs of a level are independent. */
public enum Levels {
  /** Each job is just above its highest parent. */
  EARLY,
  /** Each job is just below its lowest child. */
  LATE,
  /** As {@link #LATE}, but a job that has no children stays just above its highest parent. */
  NEEDED;

  /** Returns each job's level, from 0. */
  int[] of(Plan plan) {
    Adjacency parents = plan.links().parents();
    int[] levels = new int[plan.jobs()];
    for (int job = 0; job < levels.length; job++) {
      for (int i = parents.start(job); i < parents.end(job); i++) {
        levels[job] = Math.max(levels[job], levels[parents.at(i)] + 1);
      }
    }
    if (this != EARLY) {
      postpone(levels, plan.links().children());
    }
    return levels;
  }

  /** Returns the jobs of each level. */
  Adjacency jobs(Plan plan) {
    int[] levels = of(plan);
    return Adjacency.byLabel(levels, top(levels) + 1);
  }

  private void postpone(int[] levels, Adjacency children) {
    int top = top(levels);
    for (int job = levels.length - 1; job >= 0; job--) {
      if (this == LATE || children.count(job) > 0) {
        levels[job] = top;
      }
      for (int i = children.start(job); i < children.end(job); i++) {
        levels[job] = Math.min(levels[job], levels[children.at(i)] - 1);
      }
    }
  }

  private static int top(int[] levels) {
    int top = -1;
    for (int level : levels) {
      top = Math.max(top, level);
    }
    return top;
  }
}
