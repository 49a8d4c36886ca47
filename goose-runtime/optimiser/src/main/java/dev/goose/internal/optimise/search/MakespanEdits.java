package dev.goose.internal.optimise.search;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.simulate.MutablePlan;
import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.plan.TaskGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The random edits of {@link MakespanSearch}, guided by the last schedule that it kept. An edit may
 * make a cycle or a job that fits no worker: the simulation finds that out, and the edit is undone.
 */
final class MakespanEdits {
  private static final int NONE = MutablePlan.NONE;

  /** Finding a task walks its job, so an edit that picks many looks only this far. */
  private static final int NEAR_FRONT = 32;

  private final MutablePlan mutable;
  private final Adjacency parents;
  private final Adjacency children;
  private final int cores;
  private final SplittableRandom random;

  private final int[] sequence;
  private final int[] placeInSequence;
  private final double[] start;
  private final double[] end;
  private final int[] critical;
  private int jobs;
  private int criticalJobs;

  private final int[] moved;
  private final int[] movedFrom;
  private final boolean[] touched;
  private final List<MutablePlan.JobCosts> before = new ArrayList<>();
  private int movedCount;
  private int reranked = NONE;
  private int rerankedFrom;

  MakespanEdits(TaskGraph graph, MutablePlan mutable, int cores, SplittableRandom random) {
    this.mutable = mutable;
    this.cores = cores;
    this.random = random;
    parents = graph.index().links().parents();
    children = graph.index().links().children();
    sequence = new int[mutable.jobs()];
    placeInSequence = new int[mutable.jobs()];
    start = new double[mutable.jobs()];
    end = new double[mutable.jobs()];
    critical = new int[mutable.jobs()];
    moved = new int[graph.tasks()];
    movedFrom = new int[graph.tasks()];
    touched = new boolean[graph.tasks()];
  }

  /** Makes the edits so far permanent, and notes their schedule. */
  void keep(Simulation simulation) {
    forget();
    jobs = simulation.started();
    for (int i = 0; i < jobs; i++) {
      int job = simulation.startedAt(i);
      sequence[i] = job;
      placeInSequence[job] = i;
      start[job] = simulation.start(job);
      end[job] = simulation.end(job);
    }
    criticalJobs = 0;
    for (int job = simulation.last(); job != NONE; job = simulation.cause(job)) {
      critical[criticalJobs++] = job;
    }
  }

  void undo() {
    for (int i = 0; i < movedCount; i++) {
      mutable.move(moved[i], movedFrom[i]);
    }
    before.forEach(mutable::restore);
    if (reranked != NONE) {
      mutable.rerank(reranked, rerankedFrom);
    }
    forget();
  }

  /** Returns how many jobs have tasks. */
  int jobs() {
    return jobs;
  }

  /** Returns how many jobs started before one. */
  int placeInSequence(int job) {
    return placeInSequence[job];
  }

  /** Makes an edit of any kind, and returns whether it changed anything. */
  boolean propose() {
    int job = pickJob();
    int task = pickTask(job);
    switch (random.nextInt(16)) {
      case 0, 1, 2 -> shift(task, concurrentWith(job));
      case 3, 4 -> shift(task, mutable.jobOf(relative(task)));
      case 5, 6 -> shift(relative(task), job);
      case 7, 8, 9 -> swap(task, pickTask(concurrentWith(job)));
      case 10 ->
          merge(job, random.nextBoolean() ? concurrentWith(job) : mutable.jobOf(relative(task)));
      case 11 -> scatter(job);
      case 12, 13 -> split(job, task);
      default -> {
        return reprioritise();
      }
    }
    return movedCount > 0;
  }

  /** Moves a job among the priorities, and returns whether that changed anything. */
  boolean reprioritise() {
    int job = pickJob();
    int reach = 1 + random.nextInt(1 + random.nextInt(jobs));
    int other =
        random.nextInt(4) == 0 ? placeInSequence[job] + reach : placeInSequence[job] - reach;
    rerank(job, mutable.rank(sequence[Math.max(0, Math.min(jobs - 1, other))]));
    return mutable.rank(job) != rerankedFrom;
  }

  private int pickJob() {
    return random.nextInt(4) == 0
        ? sequence[random.nextInt(jobs)]
        : critical[random.nextInt(criticalJobs)];
  }

  private int pickTask(int job) {
    return pickTask(job, Integer.MAX_VALUE);
  }

  private int pickTask(int job, int among) {
    int task = mutable.first(job);
    for (int skip = random.nextInt(Math.min(among, mutable.size(job))); skip > 0; skip--) {
      task = mutable.next(task);
    }
    return task;
  }

  /** Returns a job that runs beside another, if it finds one, favouring those that end soonest. */
  private int concurrentWith(int job) {
    int from = Math.max(0, placeInSequence[job] - cores);
    int to = Math.min(jobs, placeInSequence[job] + cores + 1);
    int found = sequence[random.nextInt(from, to)];
    for (int tries = random.nextInt(6); tries > 0; tries--) {
      int other = sequence[random.nextInt(from, to)];
      found =
          overlap(other, job) && (!overlap(found, job) || end[other] < end[found]) ? other : found;
    }
    return found;
  }

  private boolean overlap(int a, int b) {
    return a != b && start[a] < end[b] && start[b] < end[a];
  }

  /** Returns a parent, a child or a sibling of a task, in another job if it finds one. */
  private int relative(int task) {
    int found = task;
    for (int tries = 0; tries < 6 && mutable.jobOf(found) == mutable.jobOf(task); tries++) {
      found = neighbour(found, random.nextBoolean() ? parents : children);
    }
    return random.nextInt(4) == 0 ? neighbour(found, found < task ? children : parents) : found;
  }

  private int neighbour(int task, Adjacency side) {
    return side.count(task) == 0 ? task : side.at(random.nextInt(side.start(task), side.end(task)));
  }

  /** Moves a task to a job, with those of its own job that could not be left behind. */
  private void shift(int task, int to) {
    int from = mutable.jobOf(task);
    if (from != to) {
      carry(task, to, start[to] < end[from], start[from] < end[to]);
    }
  }

  private void swap(int task, int other) {
    int job = mutable.jobOf(task);
    shift(task, mutable.jobOf(other));
    shift(other, job);
  }

  private void merge(int job, int into) {
    while (job != into && mutable.size(job) > 0) {
      carry(mutable.first(job), into, false, false);
    }
  }

  private void scatter(int job) {
    for (int tries = 2 * mutable.size(job); tries > 0 && mutable.size(job) > 0; tries--) {
      int to = concurrentWith(job);
      if (overlap(to, job)) {
        carry(mutable.first(job), to, true, true);
      }
    }
  }

  private void split(int job, int task) {
    int empty = 0;
    while (empty < mutable.jobs() && mutable.size(empty) > 0) {
      empty++;
    }
    if (empty == mutable.jobs() || mutable.size(job) == 1) {
      return;
    }
    rerank(empty, mutable.rank(job));
    int kind = random.nextInt(3);
    int keep = random.nextBoolean() ? mutable.size(job) : mutable.size(job) / 2;
    carry(task, empty, kind != 0, kind != 1);
    while (mutable.size(job) > keep) {
      carry(pickTask(job, NEAR_FRONT), empty, kind != 0, kind != 1);
    }
  }

  /** Moves a task, and whatever of its job it reaches through parents, children or both. */
  private void carry(int task, int to, boolean up, boolean down) {
    int from = mutable.jobOf(task);
    int next = movedCount;
    for (move(task, to); next < movedCount; next++) {
      if (up) {
        carryNeighbours(parents, moved[next], from, to);
      }
      if (down) {
        carryNeighbours(children, moved[next], from, to);
      }
    }
  }

  private void carryNeighbours(Adjacency side, int task, int from, int to) {
    for (int i = side.start(task); i < side.end(task); i++) {
      if (mutable.jobOf(side.at(i)) == from) {
        move(side.at(i), to);
      }
    }
  }

  /** Moves a task, unless this edit has moved it already. */
  private void move(int task, int to) {
    if (!touched[task]) {
      touched[task] = true;
      moved[movedCount] = task;
      movedFrom[movedCount++] = mutable.jobOf(task);
      remember(mutable.jobOf(task));
      remember(to);
      mutable.move(task, to);
    }
  }

  private void remember(int job) {
    MutablePlan.JobCosts costs = mutable.costs(job);
    if (costs != null) {
      before.add(costs);
    }
  }

  private void rerank(int job, int place) {
    reranked = job;
    rerankedFrom = mutable.rank(job);
    mutable.rerank(job, place);
  }

  private void forget() {
    for (; movedCount > 0; movedCount--) {
      touched[moved[movedCount - 1]] = false;
    }
    before.clear();
    reranked = NONE;
  }
}
