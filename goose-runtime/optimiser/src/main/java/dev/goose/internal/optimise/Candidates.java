package dev.goose.internal.optimise;

import dev.goose.internal.optimise.passes.WaitSeparation;
import dev.goose.internal.optimise.search.LowerBound;
import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.internal.plan.simulate.StorageProfile;
import dev.goose.optimise.Explanation;
import dev.goose.optimise.Optimiser;
import dev.goose.optimise.PipelineTrace;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plans that a standard optimiser has made so far, each simulated only when it must be. */
final class Candidates {
  private static final String SEARCHED = ", searched";

  private final Cluster cluster;
  private final List<Candidate> all = new ArrayList<>();

  /** A pipeline's plan. Unknown costs have their stand-ins here, so its figures are never NaN. */
  final class Candidate {
    private final PipelineTrace trace;
    private @Nullable Simulation schedule;
    private double peak = Double.NaN;

    private Candidate(PipelineTrace trace) {
      this.trace = trace;
    }

    PipelineTrace trace() {
      return trace;
    }

    Plan plan() {
      return trace.plan();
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
        schedule = Simulation.of(plan(), cluster);
      }
      return schedule;
    }
  }

  Candidates(Cluster cluster) {
    this.cluster = cluster;
  }

  Cluster cluster() {
    return cluster;
  }

  /** Runs some passes after a trace, and adds the result. */
  Candidate add(String name, PipelineTrace from, Optimiser... passes) {

    PipelineTrace trace = from;
    for (Optimiser pass : passes) {
      trace = trace.then(pass, cluster);
    }
    if (trace.plan().graph().hasWaits()) {
      trace = trace.then(new WaitSeparation(), cluster); // Judge the plan as it would be run.
    }
    Candidate candidate = new Candidate(trace.named(name));
    all.add(candidate);
    return candidate;
  }

  /** Runs one more pass on a candidate's plan, and adds the result too. */
  Candidate extend(Candidate candidate, String how, Optimiser pass) {
    return add(candidate.trace.name() + ", " + how, candidate.trace, pass);
  }

  /** Runs a search from a candidate's plan, which an earlier search may have found. */
  Candidate search(Candidate candidate, Optimiser search) {
    String name = candidate.trace.name();
    return add(name + (name.endsWith(SEARCHED) ? " twice" : SEARCHED), candidate.trace, search);
  }

  /** Returns the candidates, in the order added. */
  List<Candidate> all() {
    return all;
  }

  Candidate quickest() {
    Candidate quickest = all.get(0);
    for (Candidate candidate : all) {
      quickest = candidate.endsBy(Math.nextDown(quickest.makespan())) ? candidate : quickest;
    }
    return quickest;
  }

  Explanation explain(Candidate winner) {
    List<PipelineTrace> traces = new ArrayList<>();
    for (Candidate candidate : all) {
      traces.add(candidate.trace);
    }
    return new Explanation(cluster, traces, all.indexOf(winner));
  }
}
