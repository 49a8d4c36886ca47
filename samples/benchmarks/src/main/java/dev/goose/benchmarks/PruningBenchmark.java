package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.annotations.DataFile;
import dev.goose.annotations.Each;
import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Reduce;
import dev.goose.annotations.Scratch;
import dev.goose.annotations.Task;
import dev.goose.ignite.IgniteCluster;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.report.StorageReport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Repeats the experiment by which DaskVine's authors showed pruning: one analysis on two workers,
 * with and without it, by their four measures. Its intermediates are both files and values.
 */
public final class PruningBenchmark {
  private static final int CHUNKS = 200;
  private static final int EVENTS = 1 << 18;
  private static final int BINS = 1 << 14;

  /** Each chunk of events is fetched, read, filtered and binned, and the bins are added up. */
  @Pipeline
  interface Analysis {
    record Inputs(List<Integer> chunks) {}

    @Task
    static DataFile fetched(@Each("chunks") int chunk, Scratch scratch) throws IOException {
      byte[] raw = new byte[EVENTS * Float.BYTES];
      new SplittableRandom(chunk).nextBytes(raw);
      DataFile file = scratch.create("events.bin");
      Files.write(file.path(), raw);
      return file;
    }

    @Task
    static int[] events(@Each DataFile fetched) throws IOException {
      int[] events = new int[EVENTS];
      ByteBuffer.wrap(Files.readAllBytes(fetched.path())).asIntBuffer().get(events);
      return events;
    }

    @Task
    static int[] selected(@Each int[] events) {
      return Arrays.stream(events).filter(event -> event > 0).toArray();
    }

    @Task
    static long[] bins(@Each int[] selected) {
      long[] bins = new long[BINS];
      Arrays.stream(selected).forEach(event -> bins[event % BINS]++);
      return bins;
    }

    @Reduce("bins")
    static long[] histogram(long[] some, long[] others) {
      return IntStream.range(0, BINS).mapToLong(bin -> some[bin] + others[bin]).toArray();
    }
  }

  private PruningBenchmark() {}

  public static void main(String[] args) throws IOException {
    List<StorageReport> reports =
        List.of(run(Goose.builder().withoutPruning()), run(Goose.builder()));
    System.out.printf("%-36s %16s %16s%n", "measure", "without pruning", "with");
    print("retention rate of files, mean", reports, PruningBenchmark::retentionOfFiles);
    print("retention rate of values, mean", reports, PruningBenchmark::retentionOfValues);
    print("storage consumption, peak", reports, report -> peakBytes(report.bytes()));
    print("  in files", reports, report -> peakBytes(report.diskBytes()));
    print("  in values", reports, report -> peakBytes(report.heapBytes()));
    print("file count, peak", reports, report -> report.fileCount().peak());
    print("value count, peak", reports, report -> report.valueCount().peak());
    for (String worker : reports.get(0).bytesByWorker().keySet()) {
      print(
          "storage on " + worker + ", peak",
          reports,
          report -> peakBytes(report.on(worker).bytes()));
    }
    print("spilled", reports, report -> Quantities.formatBytes((double) report.spilledBytes()));
    print("time", reports, report -> Quantities.formatSeconds(report.seconds()));
  }

  /** Returns the measures of a third run, once the workers are warm and the costs are known. */
  private static StorageReport run(Goose.Builder settings) throws IOException {
    Path folder = Files.createTempDirectory("goose-pruning");
    var flow =
        PruningBenchmark_AnalysisGraph.of(
            new Analysis.Inputs(IntStream.range(0, CHUNKS).boxed().toList()));
    try (Goose goose =
        settings
            .store("jdbc:sqlite:" + folder.resolve("history.db"))
            .scratch(folder)
            .executor(IgniteCluster.startLocal(2))
            .build()) {
      goose.run(flow);
      goose.run(flow);
      return goose.run(flow).report().storage();
    }
  }

  private static String retentionOfFiles(StorageReport report) {
    return meanPercent(report.files().stream().mapToDouble(report::retentionRate));
  }

  private static String retentionOfValues(StorageReport report) {
    return meanPercent(report.values().stream().mapToDouble(report::retentionRate));
  }

  private static String meanPercent(DoubleStream rates) {
    return "%.1f%%".formatted(100 * rates.average().orElse(0));
  }

  private static String peakBytes(StorageReport.Curve curve) {
    return Quantities.formatBytes((double) curve.peak());
  }

  private static void print(
      String measure, List<StorageReport> reports, Function<StorageReport, Object> figure) {
    System.out.printf(
        "%-36s %16s %16s%n", measure, figure.apply(reports.get(0)), figure.apply(reports.get(1)));
  }
}
