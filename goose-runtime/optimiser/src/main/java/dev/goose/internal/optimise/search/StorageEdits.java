package dev.goose.internal.optimise.search;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.simulate.MutablePlan;
import dev.goose.internal.plan.simulate.StorageProfile;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The random edits of {@link StorageSearch}. The state is a topological order of a plan's jobs, in
 * which some are <i>held</i>: fused behind whichever job comes before. Neither can make a cycle.
 */
final class StorageEdits {
  private final Plan plan;
  private final TaskGraph graph;
  private final MutablePlan mutable;
  private final boolean mayHold;
  private final SplittableRandom random;

  private final int[] order;
  private final int[] rank;
  private final boolean[] held;
  private final int[] proposedOrder;
  private final boolean[] proposedHeld;
  private final boolean[] marked;

  private final int[] momentOf;
  private final int[] alive;
  private final double[] bytesUpTo;
  private int aliveCount;
  private int peakJob;

  StorageEdits(Plan plan, MutablePlan mutable, boolean mayHold, SplittableRandom random) {
    this.plan = plan;
    this.mutable = mutable;
    this.mayHold = mayHold;
    this.random = random;
    graph = plan.graph();
    order = new int[plan.jobs()];
    rank = new int[plan.jobs()];
    held = new boolean[plan.jobs()];
    proposedOrder = new int[plan.jobs()];
    Arrays.setAll(proposedOrder, job -> job);
    proposedHeld = new boolean[plan.jobs()];
    marked = new boolean[plan.jobs()];
    momentOf = new int[graph.tasks()];
    alive = new int[graph.values()];
    bytesUpTo = new double[graph.values()];
  }

  int[] proposedOrder() {
    return proposedOrder.clone();
  }

  /** Returns, for each place in the proposed order, the place of the job that it runs in. */
  int[] ranks() {
    int[] ranks = new int[order.length];
    for (int place = 1; place < ranks.length; place++) {
      ranks[place] = proposedHeld[proposedOrder[place]] ? ranks[place - 1] : place;
    }
    return ranks;
  }

  /** Adopts the proposal, and lists the values that are alive at its peak. */
  void keep(StorageProfile profile) {
    for (int place = 0; place < order.length; place++) {
      order[place] = proposedOrder[place];
      rank[order[place]] = place;
    }
    System.arraycopy(proposedHeld, 0, held, 0, held.length);
    for (int moment = 0; moment < momentOf.length; moment++) {
      momentOf[profile.taskAt(moment)] = moment;
    }
    int peak = profile.peakMoment();
    peakJob = plan.jobOf(profile.taskAt(peak));
    aliveCount = 0;
    double bytes = 0;
    for (int value = 0; value < graph.values(); value++) {
      int writer = graph.producer(value);
      double size = graph.index().size(value);
      if (writer >= 0 && momentOf[writer] <= peak && !profile.freedBy(value, peak) && size > 0) {
        bytes += size;
        bytesUpTo[aliveCount] = bytes;
        alive[aliveCount++] = value;
      }
    }
  }

  /** Puts a variation of the kept state in the mutable plan, unless nothing is stored at all. */
  boolean propose() {
    if (aliveCount == 0) {
      return false;
    }
    System.arraycopy(order, 0, proposedOrder, 0, order.length);
    System.arraycopy(held, 0, proposedHeld, 0, held.length);
    Arrays.fill(marked, false);
    vary(pickAlive());
    mutable.prioritise(proposedOrder);
    int host = proposedOrder[0];
    for (int job : proposedOrder) {
      host = proposedHeld[job] ? host : job;
      if (host != job || mutable.jobOf(plan.taskAt(plan.start(job))) != job) {
        for (int position = plan.start(job); position < plan.end(job); position++) {
          mutable.move(plan.taskAt(position), host);
        }
      }
    }
    return true;
  }

  private void vary(int value) {
    int writer = plan.jobOf(graph.producer(value));
    int peak = rank[peakJob];
    int last = order.length - 1;
    int any = random.nextBoolean() ? near(last, 0) : random.nextInt(last + 1);
    switch (random.nextInt(mayHold ? 12 : 10)) {
      case 0, 1 -> postpone(writer, near(Math.max(peak, rank[writer]), last));
      case 2 -> postpone(writer, near(last, peak));
      case 3 -> advanceReaders(value, near(rank[writer], peak));
      case 4 -> advanceReaders(value, near(peak, 0));
      case 5 -> advance(descendant(writer), near(rank[writer], random.nextBoolean() ? 0 : peak));
      case 6 -> advance(descendant(peakJob), near(0, peak));
      case 7 -> advance(writer, near(rank[writer], 0));
      case 8 -> advance(order[any], near(any, 0));
      case 9 -> postpone(order[any], near(any, last));
      case 10 -> proposedHeld[writer] ^= true;
      default -> holdAlike(writer);
    }
  }

  /** Returns a value that is alive at the peak; the bigger, the likelier. */
  private int pickAlive() {
    double bytes = random.nextDouble() * bytesUpTo[aliveCount - 1];
    int found = Arrays.binarySearch(bytesUpTo, 0, aliveCount, bytes);
    return alive[found < 0 ? -found - 1 : found];
  }

  /** Returns a place between two, and more likely close to the first. */
  private int near(int from, int towards) {
    double share = random.nextDouble();
    return from + (int) Math.round((towards - from) * share * share * share);
  }

  private int descendant(int job) {
    Adjacency children = plan.links().children();
    int found = job;
    while (children.count(found) > 0 && random.nextInt(6) > 0) {
      found = children.at(random.nextInt(children.start(found), children.end(found)));
    }
    return found;
  }

  /** Holding one of many like writers only lets the next start, so this holds or frees them all. */
  private void holdAlike(int writer) {
    String kind = graph.kind(plan.taskAt(plan.start(writer)));
    int skipped = random.nextInt(3);
    for (int job : order) {
      if (kind.equals(graph.kind(plan.taskAt(plan.start(job)))) && skipped-- <= 0) {
        proposedHeld[job] = !held[writer];
      }
    }
  }

  private void advanceReaders(int value, int place) {
    Adjacency readers = graph.index().readers();
    for (int i = readers.start(value); i < readers.end(value); i++) {
      marked[plan.jobOf(readers.at(i))] = true;
    }
    sweep(plan.links().parents(), order.length - 1, place, -1);
  }

  private void advance(int job, int place) {
    marked[job] = true;
    sweep(plan.links().parents(), order.length - 1, place, -1);
  }

  private void postpone(int job, int place) {
    marked[job] = true;
    sweep(plan.links().children(), 0, place, 1);
  }

  /**
   * Sweeps towards a place, and carries to it the marked jobs and those that they must not pass.
   */
  private void sweep(Adjacency neighbours, int from, int to, int step) {
    int slot = from;
    for (int place = from; place != to + step; place += step) {
      int job = order[place];
      if (marked[job]) {
        for (int i = neighbours.start(job); i < neighbours.end(job); i++) {
          marked[neighbours.at(i)] = true;
        }
      } else {
        proposedOrder[slot] = job;
        slot += step;
      }
    }
    for (int place = from; place != to + step; place += step) {
      if (marked[order[place]]) {
        proposedOrder[slot] = order[place];
        slot += step;
      }
    }
  }
}
