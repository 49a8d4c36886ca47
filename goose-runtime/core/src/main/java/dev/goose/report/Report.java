package dev.goose.report;

import dev.goose.annotations.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * What a run did.
 *
 * @param seconds the time that it spent running, without the pauses between requests
 * @param tolerated every failure that a gather of outcomes took, so that the run went on
 */
public record Report(
    String pipeline,
    double seconds,
    Profile profile,
    List<Outcome.Failure<?>> tolerated,
    StorageReport storage) {

  /** Writes this in the run report format, replacing the file if it exists. */
  public void writeJson(Path file) throws IOException {
    ReportJson.write(this, file);
  }
}
