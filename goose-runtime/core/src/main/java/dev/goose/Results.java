package dev.goose;

import dev.goose.flow.Output;
import dev.goose.graph.Graph;
import dev.goose.report.Report;

/** The outputs of a run that has ended, and what it did. */
public final class Results<P> {
  private final Run<P> run;

  Results(Run<P> run) {
    this.run = run;
  }

  /**
   * Returns an output's value.
   *
   * @throws IllegalArgumentException if the run was not asked for it
   */
  public <T> T get(Output<P, T> output) {
    return run.delivered(output);
  }

  /** As {@link Run#explain()}. */
  public String explain() {
    return run.explain();
  }

  /** As {@link Run#plan()}. */
  public Graph plan() {
    return run.plan();
  }

  /** As {@link Run#report()}. */
  public Report report() {
    return run.report();
  }
}
