package dev.goose.optimise;

import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Simulation;
import dev.goose.plan.Simulator;
import dev.goose.plan.StorageProfile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plans that a standard optimiser has made so far, each simulated only when it must be. */
final class Contest {
  private static final String SEARCHED = ", searched";

  private final Cluster cluster;
  private final List<Entry> entries = new ArrayList<>();

  /** A pipeline's plan. Unknown costs have their stand-ins here, so its figures are never NaN. */
  final class Entry {
    private final Trail trail;
    private @Nullable Simulation schedule;
    private double peak = Double.NaN;

    private Entry(Trail trail) {
      this.trail = trail;
    }

    Trail trail() {
      return trail;
    }

    Plan plan() {
      return trail.plan();
    }

    double makespan() {
      return schedule().makespan();
    }

    /** Returns a makespan that no other order of the same jobs is likely to beat. */
    double boundOnOrders() {
      return LowerBound.ofOrders(plan(), schedule(), cluster);
    }

    /** Returns whether the plan ends by some time. Its overheads alone may show that it cannot. */
    boolean endsBy(double seconds) {
      boolean may = schedule != null || LowerBound.of(plan(), cluster) * (1 - 1e-9) <= seconds;
      return may && makespan() <= seconds;
    }

    double peak() {
      if (Double.isNaN(peak)) {
        StorageProfile profile = new StorageProfile(schedule());
        profile.follow();
        peak = profile.peak();
      }
      return peak;
    }

    private Simulation schedule() {
      if (schedule == null) {
        schedule = Simulator.play(plan(), cluster);
      }
      return schedule;
    }
  }

  Contest(Cluster cluster) {
    this.cluster = cluster;
  }

  Cluster cluster() {
    return cluster;
  }

  /** Runs some passes after a trail, and enters the result. */
  Entry enter(String name, Trail from, Optimiser... passes) {

    Trail trail = from;
    for (Optimiser pass : passes) {
      trail = trail.then(pass, cluster);
    }
    Entry entry = new Entry(trail.named(name));
    entries.add(entry);
    return entry;
  }

  /** Runs one more pass on an entry's plan, and enters the result too. */
  Entry extend(Entry entry, String how, Optimiser pass) {
    return enter(entry.trail.name() + ", " + how, entry.trail, pass);
  }

  /** Runs a search from an entry's plan, which an earlier search may have found. */
  Entry search(Entry entry, Optimiser search) {
    String name = entry.trail.name();
    return enter(name + (name.endsWith(SEARCHED) ? " twice" : SEARCHED), entry.trail, search);
  }

  /** Returns the entries, in the order entered. */
  List<Entry> entries() {
    return entries;
  }

  Entry quickest() {
    Entry quickest = entries.get(0);
    for (Entry entry : entries) {
      quickest = entry.endsBy(Math.nextDown(quickest.makespan())) ? entry : quickest;
    }
    return quickest;
  }

  Explanation wonBy(Entry winner) {
    List<Trail> trails = new ArrayList<>();
    for (Entry entry : entries) {
      trails.add(entry.trail);
    }
    return new Explanation(cluster, trails, entries.indexOf(winner));
  }
}
