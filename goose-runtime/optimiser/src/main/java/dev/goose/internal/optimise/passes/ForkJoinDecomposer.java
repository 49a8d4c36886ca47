package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.optimise.Decomposer;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;

/**
 * Marks what lies between a fork and its join, where every path out of the fork reaches the join
 * and every path into the join came through the fork. The branches may have any shape. Of regions
 * that nest it marks the innermost, so a pipeline that repeats it works outwards.
 */
public final class ForkJoinDecomposer implements Decomposer {
  @Override
  public int[] regions(Plan plan, Cluster cluster) {
    int jobs = plan.jobs();
    Adjacency children = plan.links().children();
    int[] above = dominators(plan.links().parents(), true);
    int[] below = dominators(children, false);
    boolean[] forks = new boolean[jobs + 1];
    boolean[] outer = new boolean[jobs + 1];
    int[] enclosing = new int[jobs + 1];
    enclosing[jobs] = jobs;
    for (int job = 0; job < jobs; job++) {
      int entry = above[job];
      enclosing[job] = forks[entry] && below[entry] != job ? entry : enclosing[entry];
      forks[job] = children.count(job) > 1 && below[job] < jobs && above[below[job]] == job;
      outer[enclosing[job]] |= forks[job];
    }
    int[] labels = new int[jobs];
    for (int job = 0; job < jobs; job++) {
      labels[job] =
          enclosing[job] == jobs || outer[enclosing[job]] ? Plan.NO_REGION : enclosing[job];
    }
    return labels;
  }

  /**
   * Returns each job's immediate dominator, or the number of jobs where it has none. In a graph
   * without cycles that is the common ancestor, in the tree so far, of its neighbours on one side.
   */
  private static int[] dominators(Adjacency neighbours, boolean forwards) {
    int jobs = neighbours.rows();
    Tree tree = new Tree(jobs);
    for (int step = 0; step < jobs; step++) {
      int job = forwards ? step : jobs - 1 - step;
      int common = neighbours.count(job) == 0 ? jobs : neighbours.at(neighbours.start(job));
      for (int i = neighbours.start(job) + 1; i < neighbours.end(job); i++) {
        common = tree.commonAncestor(common, neighbours.at(i));
      }
      tree.add(job, common);
    }
    return tree.parent;
  }

  /** A tree with skew-binary jump pointers, so that a common ancestor takes logarithmic time. */
  private static final class Tree {
    final int[] parent;
    final int[] jump;
    final int[] depth;

    Tree(int root) {
      parent = new int[root + 1];
      jump = new int[root + 1];
      depth = new int[root + 1];
      parent[root] = root;
      jump[root] = root;
    }

    void add(int node, int under) {
      parent[node] = under;
      depth[node] = depth[under] + 1;
      int once = jump[under];
      boolean even = depth[under] - depth[once] == depth[once] - depth[jump[once]];
      jump[node] = even ? jump[once] : under;
    }

    int commonAncestor(int first, int second) {
      int a = ancestorAt(first, depth[second]);
      int b = ancestorAt(second, depth[first]);
      while (a != b) {
        int[] step = jump[a] == jump[b] ? parent : jump;
        a = step[a];
        b = step[b];
      }
      return a;
    }

    private int ancestorAt(int node, int wanted) {
      int at = node;
      while (depth[at] > wanted) {
        at = depth[jump[at]] >= wanted ? jump[at] : parent[at];
      }
      return at;
    }
  }
}
