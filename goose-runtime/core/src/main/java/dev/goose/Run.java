package dev.goose;

import dev.goose.flow.Output;
import dev.goose.graph.Graph;
import dev.goose.internal.run.PipelineRun;
import dev.goose.report.Profile;
import dev.goose.report.Report;
import java.util.concurrent.CancellationException;

/**
 * A lazy run. It computes an output when asked, and keeps an intermediate exactly as long as an
 * expected output still needs it.
 *
 * <pre>{@code
 * try (Run<Sales> run = goose.open(flow)) {  // runs nothing
 *   run.get(SalesGraph.BY_X);                // runs what byX needs; keeps what byY will need
 *   run.get(SalesGraph.BY_Y);                // runs byY alone; frees the rest
 * }
 * }</pre>
 *
 * <p>It is thread-safe, and answers requests one at a time.
 */
public final class Run<P> implements AutoCloseable {
  private final PipelineRun run;

  Run(PipelineRun run) {
    this.run = run;
  }

  /**
   * Returns an output, running whatever it needs that is not at hand. One that was not expected is
   * computed too, from the start if need be, and is not kept. After a failure the run can be asked
   * again.
   *
   * @throws TaskFailedException if a task that it needs fails
   * @throws CancellationException if the run is cancelled or this thread is interrupted
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // The output's type, which may allow null, says so.
  public <T> T get(Output<P, T> output) {
    return (T) run.get(output);
  }

  /**
   * Returns the graph as text, before and after optimisation, for the pass to come or the last 20.
   */
  public String explain() {
    return run.explain();
  }

  /** Returns the jobs that the executor has been handed so far, as {@link Report#plan()} does. */
  public Graph plan() {
    return report().plan();
  }

  /** Returns each task's time, share and calls so far. */
  public Profile profile() {
    return report().profile();
  }

  /** Returns what the run has done so far. */
  public Report report() {
    return run.report();
  }

  /** Stops the run for good, from any thread. Running tasks are interrupted, but not waited for. */
  public void cancel() {
    run.cancel();
  }

  /**
   * Cancels anything running, frees what is kept, closes the resources and deletes scratch files.
   *
   * @throws IllegalStateException if a resource fails to close
   */
  @Override
  public void close() {
    run.close();
  }
}
