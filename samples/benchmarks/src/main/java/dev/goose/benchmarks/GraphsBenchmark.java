package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.benchmarks.DistributedPeers.Times;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import dev.goose.flow.TaskBuilder;
import dev.goose.ignite.IgniteCluster;
import dev.goose.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Times graphs of small dependent tasks on two workers of one slot, beside Dask and Ray. Each run
 * also builds its graph. With the argument {@code unfused}, GOOSE fuses nothing.
 */
public final class GraphsBenchmark {
  private static final int WORKERS = 2;
  private static final int WARM_RUNS = 3;
  private static final double OF_PEER = 0.5;
  private static final double OF_IDEAL = 1.3;

  /** Some tasks of equal time, each with the numbers of the earlier ones that it reads. */
  record Graph(String shape, int micros, List<int[]> reads) {
    double idealSeconds() {
      int[] depths = new int[reads.size()];
      Arrays.setAll(
          depths, task -> 1 + IntStream.of(reads.get(task)).map(i -> depths[i]).max().orElse(0));
      int longest = IntStream.of(depths).max().orElseThrow();
      return Math.max(longest, (double) reads.size() / WORKERS) * micros / 1e6;
    }

    String forPeers() throws IOException {
      List<String> lines =
          reads.stream()
              .map(row -> IntStream.of(row).mapToObj(i -> "" + i).collect(Collectors.joining(" ")))
              .toList();
      return "graph:" + micros / 1e6 + ":" + Files.write(Files.createTempFile("graph", ""), lines);
    }
  }

  /** Says whether a column of a layer reads a column of the layer above. */
  private interface Wiring {
    boolean joins(int layer, int above, int column);
  }

  private record Result(Times times, double predicted) {}

  private GraphsBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Wiring butterfly =
        (layer, above, column) -> above == column || (above ^ column) == 1 << (layer % 3);
    List<Graph> graphs = new ArrayList<>();
    for (int micros : List.of(1_000, 100, 10_000)) {
      int tasks = micros < 10_000 ? 1_024 : 256;
      graphs.add(stencil(tasks, micros));
      graphs.add(new Graph("butterfly", micros, layers(tasks, 8, butterfly)));
      graphs.add(new Graph("tree", micros, tree(tasks)));
      graphs.add(new Graph("all-to-all", micros, layers(tasks, 4, (layer, above, column) -> true)));
    }
    Path history = Files.createTempDirectory("goose-graphs").resolve("history.db");
    Goose.Builder settings = Goose.builder().store("jdbc:sqlite:" + history);
    if (List.of(args).contains("unfused")) {
      settings.withoutFusion();
    }
    List<Result> results = new ArrayList<>();
    try (Goose goose = settings.executor(IgniteCluster.startLocal(WORKERS)).build()) {
      graphs.forEach(graph -> results.add(time(goose, graph)));
    }
    List<String> works = new ArrayList<>();
    for (Graph graph : graphs) {
      works.add(graph.forPeers());
    }
    print(graphs, results, DistributedPeers.time(works));
  }

  private static void print(
      List<Graph> graphs, List<Result> results, Map<String, List<Times>> peers) {
    System.out.println(
        "shape         ms  first s  warm s  of ideal  predicted  of peer  peers: first s, warm s");
    for (int i = 0; i < graphs.size(); i++) {
      Times ours = results.get(i).times();
      double best = Double.NaN;
      StringBuilder theirs = new StringBuilder();
      for (Map.Entry<String, List<Times>> peer : peers.entrySet()) {
        Times times = peer.getValue().get(i);
        best = times.warm() >= best ? best : times.warm();
        theirs.append("  %s %.2f, %.2f".formatted(peer.getKey(), times.first(), times.warm()));
      }
      double ofIdeal = ours.warm() / graphs.get(i).idealSeconds();
      System.out.printf(
          "%-10s %5.1f %8.2f %7.2f %9.2f %10.2f %8.2f%s%s%n",
          graphs.get(i).shape(),
          graphs.get(i).micros() / 1e3,
          ours.first(),
          ours.warm(),
          ofIdeal,
          results.get(i).predicted(),
          ours.warm() / best,
          theirs,
          ofIdeal > OF_IDEAL && ours.warm() / best > OF_PEER ? "  missed" : "");
    }
  }

  private static Result time(Goose goose, Graph graph) {
    double[] seconds = new double[1 + WARM_RUNS];
    double[] predicted = new double[seconds.length];
    for (int run = 0; run < seconds.length; run++) {
      long start = System.nanoTime();
      Report report = goose.run(blueprintOf(graph).bind()).report();
      seconds[run] = (System.nanoTime() - start) / 1e9;
      predicted[run] = report.predictedSeconds() / seconds[run];
    }
    Arrays.sort(seconds, 1, seconds.length);
    Arrays.sort(predicted, 1, seconds.length);
    int median = 1 + WARM_RUNS / 2;
    return new Result(new Times(seconds[0], seconds[median]), predicted[median]);
  }

  static Graph stencil(int tasks, int micros) {
    return new Graph(
        "stencil",
        micros,
        layers(tasks, 4, (layer, above, column) -> Math.abs(above - column) <= 1));
  }

  static Blueprint<Object> blueprintOf(Graph graph) {
    Blueprint.Builder<Object> builder = Blueprint.builder(graph.shape() + graph.micros());
    long nanos = graph.micros() * 1_000L;
    List<Output<Object, Integer>> tasks = new ArrayList<>();
    for (int[] sources : graph.reads()) {
      TaskBuilder<Object> task = builder.task("cell");
      IntStream.of(sources).forEach(source -> task.reads(tasks.get(source)));
      tasks.add(task.returns(in -> spin(nanos)));
    }
    return builder.build();
  }

  private static int spin(long nanos) {
    for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
      Thread.onSpinWait();
    }
    return 1;
  }

  private static List<int[]> layers(int tasks, int width, Wiring wiring) {
    return IntStream.range(0, tasks)
        .mapToObj(
            task ->
                IntStream.range(0, task < width ? 0 : width)
                    .filter(above -> wiring.joins(task / width, above, task % width))
                    .map(above -> (task / width - 1) * width + above)
                    .toArray())
        .toList();
  }

  private static List<int[]> tree(int tasks) {
    int leaves = tasks / 2;
    return IntStream.range(-leaves, leaves - 1)
        .mapToObj(inner -> inner < 0 ? new int[0] : new int[] {2 * inner, 2 * inner + 1})
        .toList();
  }
}
