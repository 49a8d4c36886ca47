package dev.goose.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.goose.annotations.Outcome;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.internal.json.JsonOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The run report format. */
record ReportJson(
    String format,
    int version,
    String pipeline,
    double seconds,
    double predictedSeconds,
    List<Profile.Entry> profile,
    List<Profile.Entry> operations,
    List<Failure> tolerated,
    Storage storage,
    Timeline timeline,
    Graph graph,
    @Nullable Graph plan) {
  private static final int VERSION = 1;
  private static final int MOST_CALLS_IN_PLAN = 20_000;
  private static final int MOST_EDGES_IN_PLAN = 200_000;

  static void write(Report report, Path file) throws IOException {
    Path folder = file.toAbsolutePath().getParent();
    if (folder != null && !Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Profile profile = report.profile();
    ReportJson json =
        new ReportJson(
            "goose-run",
            VERSION,
            report.pipeline(),
            report.seconds(),
            report.predictedSeconds(),
            profile.entries(),
            profile.operations(),
            report.tolerated().stream().map(Failure::of).toList(),
            Storage.of(report.storage()),
            report.timeline(),
            report.graph(),
            planIfSmall(report, profile));
    try (OutputStream out = Files.newOutputStream(file)) {
      JsonOutput.write(json, out);
    }
  }

  private static @Nullable Graph planIfSmall(Report report, Profile profile) {
    if (profile.entries().stream().mapToLong(Profile.Entry::calls).sum() > MOST_CALLS_IN_PLAN) {
      return null; // It is not worth decoding.
    }
    Graph plan = report.plan();
    List<Node> calls =
        plan.nodes().stream()
            .flatMap(job -> job instanceof Graph fused ? fused.nodes().stream() : Stream.of(job))
            .toList();
    boolean small =
        !plan.attributes().containsKey("omitted")
            && calls.size() <= MOST_CALLS_IN_PLAN
            && calls.stream().mapToLong(call -> call.inputs().size()).sum() <= MOST_EDGES_IN_PLAN;
    return small ? plan : null;
  }

  record Failure(String task, List<String> keys, String cause) {
    static Failure of(Outcome.Failure<?> failure) {
      List<String> keys = failure.keys().stream().map(String::valueOf).toList();
      return new Failure(failure.task(), keys, failure.cause().toString());
    }
  }

  record Storage(
      boolean passedBudget,
      Curve bytes,
      Curve diskBytes,
      Curve heapBytes,
      Curve fileCount,
      Curve valueCount,
      long spilledBytes,
      Map<String, Curve> bytesByWorker,
      Map<String, Long> spilledBytesByWorker,
      List<RetainedFile> files,
      List<RetainedValue> values) {
    static Storage of(StorageReport storage) {
      Map<String, Curve> byWorker = new LinkedHashMap<>();
      storage.bytesByWorker().forEach((worker, curve) -> byWorker.put(worker, Curve.of(curve)));
      Map<String, Long> spilled = new LinkedHashMap<>();
      byWorker.keySet().forEach(worker -> spilled.put(worker, storage.on(worker).spilledBytes()));
      return new Storage(
          storage.passedBudget(),
          Curve.of(storage.bytes()),
          Curve.of(storage.diskBytes()),
          Curve.of(storage.heapBytes()),
          Curve.of(storage.fileCount()),
          Curve.of(storage.valueCount()),
          storage.spilledBytes(),
          byWorker,
          spilled,
          storage.files().stream()
              .map(file -> new RetainedFile(file, storage.retentionRate(file)))
              .toList(),
          storage.values().stream()
              .map(value -> new RetainedValue(value, storage.retentionRate(value)))
              .toList());
    }
  }

  record RetainedValue(@JsonUnwrapped StoredValue value, double retentionRate) {}

  record RetainedFile(@JsonUnwrapped StoredFile file, double retentionRate) {}

  /** Each point is a pair: the seconds, and the amount. */
  record Curve(long peak, List<List<Number>> points) {
    static Curve of(StorageReport.Curve curve) {
      return new Curve(
          curve.peak(),
          curve.points().stream().map(at -> List.<Number>of(at.seconds(), at.amount())).toList());
    }
  }
}
