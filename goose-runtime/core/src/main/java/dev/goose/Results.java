package dev.goose;

import dev.goose.flow.Output;
import dev.goose.graph.Graph;
import dev.goose.internal.run.PipelineRun;
import dev.goose.report.Report;

/** The outputs of a run that has ended, and what it did. */
public final class Results<P> {
  private final PipelineRun run;

  Results(PipelineRun run) {
    this.run = run;
  }

  /**
   * Returns an output's value.
   *
   * @throws IllegalArgumentException if the run was not asked for it
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // The output's type, which may allow null, says so.
  public <T> T get(Output<P, T> output) {
    return (T) run.delivered(output);
  }

  /** As {@link Run#explain()}. */
  public String explain() {
    return run.explain();
  }

  /** As {@link Run#plan()}. */
  public Graph plan() {
    return report().plan();
  }

  /** As {@link Run#report()}. */
  public Report report() {
    return run.report();
  }
}
