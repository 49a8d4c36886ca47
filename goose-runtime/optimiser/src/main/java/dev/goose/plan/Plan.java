package dev.goose.plan;

import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.Links;
import dev.goose.internal.plan.RankSet;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link TaskGraph} divided into jobs. Jobs are listed by priority, and each holds a run of
 * positions: its tasks, in running order. Every task stands after those that it reads from, so the
 * jobs never form a cycle. Immutable.
 *
 * <p>Some jobs may be marked as <i>regions</i>, for passes to optimise as whole graphs.
 */
public final class Plan {
  /** The region of a job that is in none. */
  public static final int NO_REGION = -1;

  private final TaskGraph graph;
  private final int[] tasks;
  private final int[] starts;
  private final int[] jobOf;
  private final int @Nullable [] regions;
  private volatile @Nullable Links links;

  private Plan(TaskGraph graph, int[] tasks, int[] starts, int[] jobOf, int @Nullable [] regions) {
    this.graph = graph;
    this.tasks = tasks;
    this.starts = starts;
    this.jobOf = jobOf;
    this.regions = regions;
  }

  /** Returns the plan in which each task is a job, in the graph's own order. */
  public static Plan unfused(TaskGraph graph) {
    int[] numbers = upTo(graph.tasks());
    return new Plan(graph, numbers, numbers, numbers, null);
  }

  /**
   * Returns the plan in which each task is a job, in the order given.
   *
   * @throws IllegalArgumentException unless each task is listed once, after those that it reads
   */
  public static Plan unfused(TaskGraph graph, int[] order) {
    if (order.length != graph.tasks()) {
      throw new IllegalArgumentException(order.length + " of " + graph.tasks() + " tasks listed");
    }
    Adjacency parents = graph.index().links().parents();
    int[] jobOf = new int[order.length];
    Arrays.fill(jobOf, -1);
    for (int position = 0; position < order.length; position++) {
      int task = order[position];
      boolean inOrder = jobOf[task] < 0;
      for (int i = parents.start(task); i < parents.end(task); i++) {
        inOrder &= jobOf[parents.at(i)] >= 0;
      }
      if (!inOrder) {
        throw new IllegalArgumentException(
            "'" + graph.id(task) + "' is listed twice, or before a task that it reads");
      }
      jobOf[task] = position;
    }
    return new Plan(graph, order.clone(), upTo(order.length), jobOf, null);
  }

  /**
   * Returns the plan that a graph describes. A fused graph is a job, an outermost region is a
   * region, and jobs have priority in the order listed, as far as their dependencies allow.
   */
  public static Plan of(Graph graph) {
    return Lowering.planOf(graph);
  }

  /** Returns the graph that describes this plan, made of the nodes that the tasks came from. */
  public Graph toGraph() {
    return Nesting.graphOf(this);
  }

  /**
   * Returns the plan that a graph describes, over this plan's tasks.
   *
   * @throws InvalidGraphException naming the difference, if the graph is another computation
   */
  public Plan rearrangedAs(Graph rearranged) {
    return Lowering.planOf(rearranged, graph);
  }

  /** Returns the tasks that this plan divides. */
  public TaskGraph graph() {
    return graph;
  }

  /** Returns the number of jobs. */
  public int jobs() {
    return starts.length - 1;
  }

  /** Returns the position of a job's first task. */
  public int start(int job) {
    return starts[job];
  }

  /** Returns the position after a job's last task. */
  public int end(int job) {
    return starts[job + 1];
  }

  /** Returns the task at a position. */
  public int taskAt(int position) {
    return tasks[position];
  }

  /** Returns the job that holds a task. */
  public int jobOf(int task) {
    return jobOf[task];
  }

  /**
   * Returns the dependencies between jobs, which are worked out when first asked for.
   *
   * @hidden
   */
  public Links links() {
    Links known = links;
    if (known == null) {
      known = tasks == starts ? graph.index().links() : new Links(parentJobs());
      links = known;
    }
    return known;
  }

  /**
   * Fuses and reorders jobs. Jobs of equal rank become one, and run in their present order. Lower
   * ranks are listed first, as far as dependencies allow. Regions are dissolved.
   *
   * @param ranks for each job, a number from 0 to below {@link #jobs}
   * @throws InvalidGraphException if the new jobs would depend on each other in a cycle
   */
  public Plan regroup(int[] ranks) {
    Adjacency members = Adjacency.byLabel(ranks, jobs());
    int[] listed = listGroups(ranks, members);
    int[] newTasks = new int[graph.tasks()];
    int[] newStarts = new int[listed.length + 1];
    int[] newJobOf = new int[graph.tasks()];
    int placed = 0;
    for (int job = 0; job < listed.length; job++) {
      for (int i = members.start(listed[job]); i < members.end(listed[job]); i++) {
        for (int position = start(members.at(i)); position < end(members.at(i)); position++) {
          newJobOf[tasks[position]] = job;
          newTasks[placed++] = tasks[position];
        }
      }
      newStarts[job + 1] = placed;
    }
    return new Plan(graph, newTasks, newStarts, newJobOf, null);
  }

  /**
   * Returns the plan that has the nodes of the flat graph which this one came from in some jobs.
   *
   * @param nodes their positions in that graph, in the order to run as far as dependencies allow
   * @param ranks for each of those in turn, as {@link #regroup} takes them
   */
  public Plan withJobs(int[] nodes, int[] ranks) {
    Origin origin = graph.origin();
    if (IntStream.range(0, nodes.length).allMatch(task -> origin.position(task) == task)) {
      return unfused(graph, nodes).regroup(ranks);
    }
    int[] turnOfNode = new int[nodes.length];
    IntStream.range(0, nodes.length).forEach(turn -> turnOfNode[nodes[turn]] = turn);
    int[] turns =
        IntStream.range(0, nodes.length).map(task -> turnOfNode[origin.position(task)]).toArray();
    Plan listed = unfused(graph).regroup(turns);
    return listed.regroup(
        IntStream.range(0, nodes.length).map(job -> ranks[turns[listed.taskAt(job)]]).toArray());
  }

  /** Returns whether any job is in a region. */
  public boolean hasRegions() {
    return regions != null;
  }

  /** Returns a job's region, which is a number below {@link #jobs}, or {@link #NO_REGION}. */
  public int region(int job) {
    return regions == null ? NO_REGION : regions[job];
  }

  /**
   * Returns this plan with other regions: jobs with the same label make one, unless there is only
   * one of them.
   *
   * @param labels for each job, a number from 0 to below {@link #jobs}, or {@link #NO_REGION}
   * @throws InvalidGraphException if a path leaves a region and comes back to it
   */
  public Plan withRegions(int[] labels) {
    Adjacency labelled = Adjacency.byLabel(labels, jobs());
    int[] marked = new int[jobs()];
    int[] ranks = new int[jobs()];
    boolean any = false;
    for (int job = 0; job < marked.length; job++) {
      boolean inRegion = labels[job] != NO_REGION && labelled.count(labels[job]) > 1;
      ranks[job] = inRegion ? labelled.at(labelled.start(labels[job])) : job;
      marked[job] = inRegion ? ranks[job] : NO_REGION;
      any |= inRegion;
    }
    if (!any) {
      return withoutRegions();
    }
    int[] unused = listGroups(ranks, Adjacency.byLabel(ranks, jobs()));
    return marked(marked);
  }

  /** Returns this plan with its regions dissolved. */
  public Plan withoutRegions() {
    return regions == null ? this : marked(null);
  }

  private Plan marked(int @Nullable [] newRegions) {
    Plan plan = new Plan(graph, tasks, starts, jobOf, newRegions);
    plan.links = links;
    return plan;
  }

  /** Returns the ranks in use, lowest first but each after those that it depends on. */
  int[] listGroups(int[] ranks, Adjacency members) {
    Adjacency children = links().children();
    int[] waiting = new int[jobs()];
    for (int job = 0; job < waiting.length; job++) {
      for (int i = children.start(job); i < children.end(job); i++) {
        if (ranks[children.at(i)] != ranks[job]) {
          waiting[ranks[children.at(i)]]++;
        }
      }
    }
    RankSet ready = new RankSet(jobs());
    int groups = 0;
    for (int rank = 0; rank < waiting.length; rank++) {
      if (members.count(rank) > 0) {
        groups++;
        if (waiting[rank] == 0) {
          ready.add(rank);
        }
      }
    }
    int[] listed = new int[groups];
    for (int count = 0; count < groups; count++) {
      int rank = ready.first();
      if (rank < 0) {
        throw cycle(waiting, members);
      }
      ready.remove(rank);
      listed[count] = rank;
      for (int m = members.start(rank); m < members.end(rank); m++) {
        for (int i = children.start(members.at(m)); i < children.end(members.at(m)); i++) {
          int other = ranks[children.at(i)];
          if (other != rank && --waiting[other] == 0) {
            ready.add(other);
          }
        }
      }
    }
    return listed;
  }

  private InvalidGraphException cycle(int[] waiting, Adjacency members) {
    int rank = 0;
    while (waiting[rank] == 0) {
      rank++;
    }
    String task = graph.id(tasks[start(members.at(members.start(rank)))]);
    return new InvalidGraphException(
        "Grouped so, jobs would depend on each other in a cycle, and '" + task + "' never run");
  }

  private Adjacency parentJobs() {
    Adjacency parents = graph.index().links().parents();
    Adjacency.Builder builder = new Adjacency.Builder(jobs(), jobs(), parents.size());
    for (int job = 0; job < jobs(); job++) {
      for (int position = start(job); position < end(job); position++) {
        for (int i = parents.start(tasks[position]); i < parents.end(tasks[position]); i++) {
          if (jobOf[parents.at(i)] != job) {
            builder.add(jobOf[parents.at(i)]);
          }
        }
      }
      builder.endRow();
    }
    return builder.build();
  }

  private static int[] upTo(int last) {
    int[] numbers = new int[last + 1];
    for (int i = 0; i <= last; i++) {
      numbers[i] = i;
    }
    return numbers;
  }
}
