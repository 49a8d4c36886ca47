package dev.goose.internal.history.store;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.goose.history.Execution;
import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.json.CursorDeserialiser.Amount;
import dev.goose.internal.json.JsonInput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An execution's fields in a request to TESS, besides those of its call. */
final class ExecutionJson extends CallJson {
  private static final String WHAT = "an execution";

  @JsonDeserialize(using = Name.class)
  @Nullable String id;

  @JsonDeserialize(using = Name.class)
  @Nullable String run;

  long ranAt = System.currentTimeMillis();
  long count = 1;
  boolean failed;

  @JsonDeserialize(using = Amount.class)
  double seconds = Double.NaN;

  @JsonDeserialize(using = Amount.class)
  double cpuSeconds = Double.NaN;

  @JsonDeserialize(using = Amount.class)
  double peakCores = Double.NaN;

  @JsonDeserialize(using = Amount.class)
  double allocatedBytes = Double.NaN;

  @JsonDeserialize(using = Amount.class)
  double peakMemoryBytes = Double.NaN;

  @JsonDeserialize(using = Amount.class)
  double meanMemoryBytes = Double.NaN;

  @JsonDeserialize(using = Amount.class)
  double outputBytes = Double.NaN;

  @JsonDeserialize(using = Amount.class)
  double gpuSeconds = Double.NaN;

  ExecutionJson() {}

  ExecutionJson(ExecutionRow row) {
    super(row.execution().call());
    Execution execution = row.execution();
    id = row.id();
    run = row.run();
    ranAt = row.ranAt();
    count = execution.count();
    failed = execution.failed();
    seconds = execution.seconds();
    cpuSeconds = execution.cpuSeconds();
    peakCores = execution.peakCores();
    allocatedBytes = execution.allocatedBytes();
    peakMemoryBytes = execution.peakMemoryBytes();
    meanMemoryBytes = execution.meanMemoryBytes();
    outputBytes = execution.outputBytes();
    gpuSeconds = execution.gpuSeconds();
  }

  static ExecutionRow readRow(JsonCursor in) throws IOException {
    int line = in.line();
    return JsonInput.read(in, WHAT, ExecutionJson.class).toRow(line);
  }

  private ExecutionRow toRow(int line) {
    Execution execution =
        new Execution(
            toCall(line, WHAT),
            count,
            failed,
            seconds,
            cpuSeconds,
            peakCores,
            allocatedBytes,
            peakMemoryBytes,
            meanMemoryBytes,
            outputBytes,
            gpuSeconds);
    return new ExecutionRow(JsonCursor.required(id, line, WHAT, "id"), run, ranAt, execution);
  }
}
