package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.GraphIndex;
import dev.goose.internal.plan.simulate.PoolFit;
import dev.goose.optimise.PartitionStrategy;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.Arrays;

/**
 * The connected components of a growing set of jobs, which are added parents first. A component is
 * known by its first job. Its weight is its tasks' times, plus their share of the time to fetch
 * values from outside it.
 */
public final class Components {
  private final Plan plan;
  private final Cluster cluster;
  private final PoolFit fit;
  private final double[] alone;
  private final int[] leader;
  private final double[] weight;
  private final long[] pools;
  private final int[] setOf;
  private final int[] members;
  private int set = 1;
  private int size;
  private int count;
  private double total;
  private double largest;
  private boolean placeable = true;

  /** How many jobs to make of some work, for the cores that can run it. */
  public interface Width {
    int jobs(int cores, double seconds);
  }

  public Components(Plan plan, Cluster cluster) {
    this.plan = plan;
    this.cluster = cluster;
    TaskGraph graph = plan.graph();
    fit = new PoolFit(graph, cluster);
    alone = new double[plan.jobs()];
    leader = new int[plan.jobs()];
    weight = new double[plan.jobs()];
    pools = new long[plan.jobs()];
    setOf = new int[plan.jobs()];
    members = new int[plan.jobs()];
    boolean timed = !Double.isNaN(graph.totalSeconds());
    for (int job = 0; job < alone.length; job++) {
      for (int position = plan.start(job); position < plan.end(job); position++) {
        alone[job] += timed ? graph.seconds(plan.taskAt(position)) : 1;
      }
      alone[job] += fetching(job, 0);
    }
  }

  /** Empties the set. */
  void clear() {
    set++;
    size = 0;
    count = 0;
    total = 0;
    largest = 0;
    placeable = true;
  }

  public void add(int job) {
    double seconds = Math.max(0, alone[job] - fetching(job, set));
    setOf[job] = set;
    members[size++] = job;
    leader[job] = job;
    weight[job] = seconds;
    pools[job] = fit.job(plan, job);
    total += seconds;
    count++;
    int joined = job;
    Adjacency parents = plan.links().parents();
    for (int i = parents.start(job); i < parents.end(job); i++) {
      if (setOf[parents.at(i)] == set) {
        joined = join(joined, find(parents.at(i)));
      }
    }
    largest = Math.max(largest, weight[joined]);
    placeable &= pools[joined] != 0;
  }

  /** Returns what a job weighs with none of its parents. */
  double alone(int job) {
    return alone[job];
  }

  int count() {
    return count;
  }

  double total() {
    return total;
  }

  double largest() {
    return largest;
  }

  /** Returns whether each component fits some worker. */
  boolean placeable() {
    return placeable;
  }

  /**
   * Packs the components into jobs, and gives the set's members their ranks for {@link
   * Plan#regroup}. Only components that fit the same pools go together, and one that fits none is
   * left in pieces.
   */
  public void pack(PartitionStrategy strategy, Width width, int[] ranks) {
    int[] rest = new int[count];
    int left = 0;
    for (int i = 0; i < size; i++) {
      if (leader[members[i]] == members[i] && pools[members[i]] != 0) {
        rest[left++] = members[i];
      }
    }
    Arrays.sort(rest, 0, left);
    while (left > 0) {
      long wanted = pools[rest[0]];
      int[] alike = new int[left];
      int taken = 0;
      for (int i = 0; i < left; i++) {
        if (pools[rest[i]] == wanted) {
          alike[taken++] = rest[i];
        } else {
          rest[i - taken] = rest[i];
        }
      }
      left -= taken;
      packAlike(Arrays.copyOf(alike, taken), strategy, width, ranks);
    }
    for (int i = 0; i < size; i++) {
      int first = find(members[i]);
      ranks[members[i]] = pools[first] == 0 ? members[i] : ranks[first];
    }
  }

  private void packAlike(int[] firsts, PartitionStrategy strategy, Width width, int[] ranks) {
    double[] weights = new double[firsts.length];
    double seconds = 0;
    for (int i = 0; i < firsts.length; i++) {
      weights[i] = weight[firsts[i]];
      seconds += weights[i];
      ranks[firsts[i]] = firsts[i];
    }
    int groups = Math.max(1, width.jobs(fit.cores(pools[firsts[0]]), seconds));
    if (groups >= firsts.length) {
      return;
    }
    int[] groupOf = strategy.partition(weights, groups);
    int[] rankOfGroup = new int[groups];
    for (int i = firsts.length - 1; i >= 0; i--) {
      rankOfGroup[groupOf[i]] = firsts[i];
    }
    for (int i = 0; i < firsts.length; i++) {
      ranks[firsts[i]] = rankOfGroup[groupOf[i]];
    }
  }

  /**
   * Returns a job's share of the time to fetch what other jobs write: those of the set {@code
   * from}, or all if that is 0.
   */
  private double fetching(int job, int from) {
    if (cluster.sharesMemory()) {
      return 0;
    }
    GraphIndex index = plan.graph().index();
    Adjacency uses = index.uses();
    double bytes = 0;
    for (int position = plan.start(job); position < plan.end(job); position++) {
      for (int i = uses.start(plan.taskAt(position)); i < uses.end(plan.taskAt(position)); i++) {
        int value = uses.at(i);
        int producer = plan.graph().producer(value);
        int writer = producer < 0 ? job : plan.jobOf(producer);
        if (writer != job && (from == 0 || setOf[writer] == from)) {
          bytes += index.size(value) / index.readers().count(value);
        }
      }
    }
    return bytes / cluster.bytesPerSecond();
  }

  private int find(int job) {
    int at = job;
    while (leader[at] != at) {
      leader[at] = leader[leader[at]];
      at = leader[at];
    }
    return at;
  }

  private int join(int a, int b) {
    int first = Math.min(a, b);
    int second = Math.max(a, b);
    if (first != second) {
      leader[second] = first;
      weight[first] += weight[second];
      pools[first] &= pools[second];
      count--;
    }
    return first;
  }
}
