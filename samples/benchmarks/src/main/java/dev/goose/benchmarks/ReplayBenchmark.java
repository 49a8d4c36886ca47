package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.benchmarks.replay.Replay;
import dev.goose.graph.Graph;
import dev.goose.graph.format.GraphFiles;
import dev.goose.optimise.Objective;
import dev.goose.report.Report;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Replays WfFormat workflows through the real executor, in GOOSE's storage order and first come,
 * first served with pruning, which is DaskVine's method.
 *
 * <p>The variable {@code WORKFLOWS} names their folder. An argument gives the seconds that each
 * should take at best, which is 1 by default.
 */
public final class ReplayBenchmark {
  private static final int WORKERS = 4;
  private static final double TOTAL_BYTES = 8e6;
  private static final int MOST_TASKS_TO_CHECK_ON_DISK = 150;

  private final Path scratch;
  private final List<Double> peakRatios = new ArrayList<>();
  private final List<Double> timeRatios = new ArrayList<>();
  private final List<Double> diskRatios = new ArrayList<>();

  private ReplayBenchmark(Path scratch) {
    this.scratch = scratch;
  }

  public static void main(String[] args) throws IOException {
    String folder = System.getenv("WORKFLOWS");
    if (folder == null) {
      System.out.println("Skipped: set WORKFLOWS to a folder of WfFormat files, from WfInstances.");
      return;
    }
    double seconds = args.length > 0 ? Double.parseDouble(args[0]) : 1;
    ReplayBenchmark benchmark = new ReplayBenchmark(Files.createTempDirectory("goose-replay"));
    try (Stream<Path> files = Files.list(Path.of(folder))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".json")).sorted().toList()) {
        benchmark.compare(file, seconds);
      }
    }
    Files.delete(benchmark.scratch);
    benchmark.summarise();
  }

  private void compare(Path file, double seconds) throws IOException {
    Graph workflow = GraphFiles.read(file);
    Replay replay = new Replay(workflow, seconds * WORKERS, TOTAL_BYTES);
    Report peer = run(builder().withoutOrdering(), replay, () -> {});
    Report ours = run(builder().objective(Objective.STORAGE), replay, () -> {});
    double peakRatio =
        (double) peer.storage().diskBytes().peak() / ours.storage().diskBytes().peak();
    peakRatios.add(peakRatio);
    timeRatios.add(ours.seconds() / peer.seconds());
    System.out.printf(
        "%-48s peak %6.2fx lower, time %.3f (%.2f s, predicted %.2f s)%n",
        file.getFileName(),
        peakRatio,
        ours.seconds() / peer.seconds(),
        ours.seconds(),
        ours.predictedSeconds());
    if (workflow.nodes().size() <= MOST_TASKS_TO_CHECK_ON_DISK) {
      checkOnDisk(new Replay(workflow, seconds, TOTAL_BYTES));
    }
  }

  /** Runs again, off the clock, and adds up the files on disk each time that a task has written. */
  private void checkOnDisk(Replay replay) {
    AtomicLong peak = new AtomicLong();
    Runnable look = () -> peak.accumulateAndGet(bytesUnder(scratch.toFile()), Math::max);
    Report report = run(builder().objective(Objective.STORAGE), replay, look);
    diskRatios.add((double) peak.get() / report.storage().diskBytes().peak());
  }

  private void summarise() {
    System.out.printf("%d workflows on %d workers, geometric means:%n", peakRatios.size(), WORKERS);
    System.out.printf(
        "  peak %.2fx below first come, first served (target 2.2)%n", geometricMean(peakRatios));
    System.out.printf(
        "  time %.3f of first come, first served (target 1.05)%n", geometricMean(timeRatios));
    var disk = diskRatios.stream().mapToDouble(Double::doubleValue).summaryStatistics();
    System.out.printf(
        "  peak on disk over peak reported: %.3f to %.3f, on %d of them%n",
        disk.getMin(), disk.getMax(), disk.getCount());
  }

  private Goose.Builder builder() {
    return Goose.builder().threads(WORKERS).withoutHistory().withoutProgressBar().scratch(scratch);
  }

  private static Report run(Goose.Builder builder, Replay replay, Runnable afterWriting) {
    try (Goose goose = builder.costs(replay.costs()).build()) {
      return goose.run(replay.flow(afterWriting)).report();
    }
  }

  /** Returns the bytes under a path, counting nothing for what is deleted meanwhile. */
  private static long bytesUnder(File file) {
    File[] children = file.listFiles();
    if (children == null) {
      return file.isFile() ? file.length() : 0;
    }
    return Stream.of(children).mapToLong(ReplayBenchmark::bytesUnder).sum();
  }

  private static double geometricMean(List<Double> ratios) {
    return Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow());
  }
}
