package dev.goose.internal.plan.simulate;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.GraphIndex;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A plan that a search can edit and a {@link Simulation} can run, over and over, without making
 * objects. Jobs keep the numbers that they had in the plan, and may be empty. An edit may leave the
 * jobs in a cycle; the simulation then never ends, and says so.
 */
public final class MutablePlan {
  /** Ends a job's list of tasks. */
  public static final int NONE = -1;

  private final TaskGraph graph;
  private final GraphIndex index;
  private final Cluster cluster;
  private final boolean timed;

  private final int[] jobOf;
  private final int[] next;
  private final int[] previous;
  private final int[] first;
  private final int[] last;
  private final int[] size;
  private final int[] order;
  private final int[] rank;

  private final boolean[] stale;
  private final double[] work;
  private final double[] fetched;
  private final int[] blockers;
  private final int[] fetchedIn;
  private int measurement;

  /** For a job of several tasks: each task outside it that reads it, and from how many tasks. */
  private final int[][] exits;

  private int[] listed = new int[0];
  private int[] listedAt = new int[0];

  /** What was known of a job before an edit, which saves measuring it again if that is undone. */
  public static final class JobCosts {
    private final int job;
    private final double work;
    private final double fetched;
    private final int blockers;
    private final int[] exits;

    private JobCosts(MutablePlan mutable, int job) {
      this.job = job;
      work = mutable.work[job];
      fetched = mutable.fetched[job];
      blockers = mutable.blockers[job];
      exits = mutable.exits[job];
    }
  }

  /** Copies a plan, and adds some empty jobs at the lowest priority. */
  public MutablePlan(Plan plan, Cluster cluster, int spareJobs) {
    this.cluster = cluster;
    graph = plan.graph();
    index = graph.index();
    timed = !Double.isNaN(graph.totalSeconds());
    int jobs = plan.jobs() + spareJobs;
    jobOf = new int[graph.tasks()];
    next = new int[graph.tasks()];
    previous = new int[graph.tasks()];
    first = new int[jobs];
    last = new int[jobs];
    size = new int[jobs];
    order = new int[jobs];
    stale = new boolean[jobs];
    work = new double[jobs];
    fetched = new double[jobs];
    blockers = new int[jobs];
    exits = new int[jobs][];
    fetchedIn = new int[cluster.sharesMemory() ? 0 : graph.values()];
    Arrays.fill(first, NONE);
    Arrays.fill(last, NONE);
    for (int job = 0; job < jobs; job++) {
      order[job] = job;
    }
    rank = order.clone();
    for (int position = 0; position < graph.tasks(); position++) {
      link(plan.taskAt(position), plan.jobOf(plan.taskAt(position)));
    }
  }

  /** Returns the number of jobs, empty ones included. */
  public int jobs() {
    return first.length;
  }

  /** Returns the job that holds a task. */
  public int jobOf(int task) {
    return jobOf[task];
  }

  /** Returns the number of tasks in a job. */
  public int size(int job) {
    return size[job];
  }

  /** Returns a job's first task, or {@link #NONE}. */
  public int first(int job) {
    return first[job];
  }

  /** Returns the next task of the same job, or {@link #NONE}. */
  public int next(int task) {
    return next[task];
  }

  /** Returns a job's place in the list of priorities. */
  public int rank(int job) {
    return rank[job];
  }

  /** Returns the job at a place in the list of priorities. */
  int jobAt(int place) {
    return order[place];
  }

  /** Moves a task to the end of a job. */
  public void move(int task, int job) {
    int from = jobOf[task];
    if (previous[task] == NONE) {
      first[from] = next[task];
    } else {
      next[previous[task]] = next[task];
    }
    if (next[task] == NONE) {
      last[from] = previous[task];
    } else {
      previous[next[task]] = previous[task];
    }
    size[from]--;
    stale[from] = true;
    link(task, job);
  }

  /** Returns a job's costs, or null if it has changed since it was last simulated. */
  public @Nullable JobCosts costs(int job) {
    return stale[job] ? null : new JobCosts(this, job);
  }

  /** Restores the costs of a job that has the same tasks again. */
  public void restore(JobCosts saved) {
    stale[saved.job] = false;
    work[saved.job] = saved.work;
    fetched[saved.job] = saved.fetched;
    blockers[saved.job] = saved.blockers;
    exits[saved.job] = saved.exits;
  }

  /** Moves a job to another place in the list of priorities. */
  public void rerank(int job, int place) {
    int step = place > rank[job] ? 1 : -1;
    for (int at = rank[job]; at != place; at += step) {
      put(order[at + step], at);
    }
    put(job, place);
  }

  /** Replaces the list of priorities with another, which holds every job once. */
  public void prioritise(int[] jobs) {
    for (int place = 0; place < jobs.length; place++) {
      put(jobs[place], place);
    }
  }

  /** Returns how long a job holds a worker of speed 1 that has none of its inputs. */
  public double duration(int job) {
    measure(job);
    return duration(job, 1, 0);
  }

  double duration(int job, double speed, double localBytes) {
    double transfer = Math.max(0, fetched[job] - localBytes) / cluster.bytesPerSecond();
    return cluster.overheadSeconds() + transfer + work[job] / speed;
  }

  /** Returns a task's time; where any is unknown, all count as a second. */
  double seconds(int task) {
    return timed ? graph.seconds(task) : 1;
  }

  double work(int job) {
    return work[job];
  }

  /** Returns how many times a job's tasks depend on tasks of other jobs. */
  int blockers(int job) {
    measure(job);
    return blockers[job];
  }

  /** Returns pairs of a task outside a job and how many of the job's tasks it depends on. */
  int[] exits(int job) {
    if (exits[job] == null) {
      exits[job] = listExits(job);
    }
    return exits[job];
  }

  private int[] listExits(int job) {
    if (listed.length == 0) {
      listed = new int[2 * graph.tasks()];
      listedAt = new int[graph.tasks()];
    }
    Adjacency children = index.links().children();
    int count = 0;
    for (int task = first[job]; task != NONE; task = next[task]) {
      for (int i = children.start(task), stop = children.end(task); i < stop; i++) {
        int child = children.at(i);
        if (listedAt[child] < count && listed[listedAt[child]] == child) {
          listed[listedAt[child] + 1]++;
        } else if (jobOf[child] != job) {
          listedAt[child] = count;
          listed[count++] = child;
          listed[count++] = 1;
        }
      }
    }
    return Arrays.copyOf(listed, count);
  }

  TaskGraph graph() {
    return graph;
  }

  Cluster cluster() {
    return cluster;
  }

  private void put(int job, int place) {
    order[place] = job;
    rank[job] = place;
  }

  private void link(int task, int job) {
    jobOf[task] = job;
    previous[task] = last[job];
    next[task] = NONE;
    if (last[job] == NONE) {
      first[job] = task;
    } else {
      next[last[job]] = task;
    }
    last[job] = task;
    size[job]++;
    stale[job] = true;
  }

  private void measure(int job) {
    if (!stale[job]) {
      return;
    }
    stale[job] = false;
    exits[job] = null;
    measurement++;
    Adjacency parents = index.links().parents();
    double seconds = 0;
    double bytes = 0;
    int outside = 0;
    for (int task = first[job]; task != NONE; task = next[task]) {
      seconds += seconds(task);
      bytes += cluster.sharesMemory() ? 0 : newlyFetched(task, job);
      for (int i = parents.start(task); i < parents.end(task); i++) {
        outside += jobOf[parents.at(i)] == job ? 0 : 1;
      }
    }
    work[job] = seconds;
    fetched[job] = bytes;
    blockers[job] = outside;
  }

  private double newlyFetched(int task, int job) {
    Adjacency uses = index.uses();
    double bytes = 0;
    for (int i = uses.start(task); i < uses.end(task); i++) {
      int value = uses.at(i);
      if (fetchedIn[value] != measurement) {
        fetchedIn[value] = measurement;
        int producer = graph.producer(value);
        bytes += producer >= 0 && jobOf[producer] == job ? 0 : index.size(value);
      }
    }
    return bytes;
  }
}
