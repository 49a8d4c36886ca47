package dev.goose.report;

import dev.goose.annotations.Outcome;
import dev.goose.graph.Graph;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What a run did, up to when the report was taken. Each part is worked out when asked for. */
public interface Report {
  /** Returns the pipeline's name. */
  String pipeline();

  /** Returns the time spent running, without the pauses between requests. */
  double seconds();

  /** Returns the time that the plans predicted, or NaN if some task's cost was unknown. */
  double predictedSeconds();

  /** Returns each task's time, share and calls. */
  Profile profile();

  /** Returns every failure that a gather of outcomes took, so that the run went on. */
  List<Outcome.Failure<?>> tolerated();

  /** Returns what the run's files and values occupied. */
  StorageReport storage();

  /** Returns when and where attempts ran. */
  Timeline timeline();

  /** Returns the pipeline's tasks, each with the mean time of its calls in this run. */
  Graph graph();

  /**
   * Returns the jobs that were handed to the executor, which are none before anything has run. Each
   * call is a node, named by the positions of its keys, and a job of several is a fused graph. A
   * call that was loaded from the cache has the attribute {@code cache}, and no inputs. Past about
   * 200,000 calls, the graph's attribute {@code omitted} counts those that are left out.
   */
  Graph plan();

  /** Writes this in the run report format, making the folder or replacing the file if need be. */
  default void writeJson(Path file) throws IOException {
    ReportJson.write(this, file);
  }
}
