package dev.goose.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.benchmarks.planning.Planner;
import dev.goose.benchmarks.planning.Shape;
import dev.goose.graph.format.GraphJson;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Times planning (cull, fuse, order) beside Dask, as the graph grows, and through the command line.
 * Name the parts to run: {@code dask}, {@code scale}, {@code cli}; by default, all. The variable
 * {@code PYTHON} names an interpreter that has Dask.
 */
public final class PlanningBenchmark {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final String HEAP = "-Xmx2g";
  private static final String JAR = "goose-runtime/cli/target/goose.jar";

  /** Enough for the heap to stop growing: until then, fresh pages cost as much as planning. */
  private static final int ROUNDS = 80;

  /** Dask plans without costs. With them, a light overhead leaves tasks apart, a heavy one not. */
  private enum Costs {
    NONE(0),
    LIGHT(0.001),
    HEAVY(1);

    final double overhead;

    Costs(double overhead) {
      this.overhead = overhead;
    }
  }

  private record Timing(double cold, double warm, int jobs) {}

  private PlanningBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> parts = args.length == 0 ? List.of("dask", "scale", "cli") : List.of(args);
    Path folder = Files.createTempDirectory("goose-planning");
    try {
      for (String part : parts) {
        switch (part) {
          case "dask" -> besideDask(folder);
          case "scale" -> scale();
          case "cli" -> commandLine(folder);
          default -> throw new IllegalArgumentException("'" + part + "' is not dask, scale or cli");
        }
      }
    } finally {
      for (String name : List.of("parents", "graph.json", "out/graph.json", "out", "")) {
        Files.deleteIfExists(folder.resolve(name));
      }
    }
  }

  private static void besideDask(Path folder) throws IOException, InterruptedException {
    System.out.println(
        "shape        nodes    costs    jobs  cold ms  warm ms  Dask ms  ratio (target 10)");
    for (Shape shape : Shape.values()) {
      int size = shape == Shape.LAYERED ? 30_000 : 100_000;
      double dask = dask(shape, size, folder.resolve("parents"));
      for (Costs costs : Costs.values()) {
        Timing ours = goose(shape, size, costs, ROUNDS);
        System.out.printf(
            "%-10s %7d %8s %7d %8.0f %8.1f %8.0f %6.1f%n",
            shape,
            size,
            costs,
            ours.jobs,
            1e3 * ours.cold,
            1e3 * ours.warm,
            1e3 * dask,
            dask / ours.warm);
      }
    }
  }

  private static void scale() throws IOException, InterruptedException {
    for (Costs costs : Costs.values()) {
      Timing small = goose(Shape.LAYERED, 100_000, costs, ROUNDS);
      Timing large = goose(Shape.LAYERED, 1_000_000, costs, ROUNDS / 10);
      System.out.printf(
          "layered, costs %s, %s: 100,000 nodes %.0f ms, 1,000,000 %.0f ms: %.1fx (target 15);"
              + " cold %.0f and %.0f ms%n",
          costs,
          HEAP,
          1e3 * small.warm,
          1e3 * large.warm,
          large.warm / small.warm,
          1e3 * small.cold,
          1e3 * large.cold);
    }
  }

  private static void commandLine(Path folder) throws IOException, InterruptedException {
    Path file = folder.resolve("graph.json");
    for (Shape shape : Shape.values()) {
      for (int size : shape == Shape.LAYERED ? List.of(100_000, 1_000_000) : List.of(100_000)) {
        GraphJson.write(shape.graph(size, true), file);
        long start = System.nanoTime();
        String out = folder.resolve("out").toString();
        run(JAVA, HEAP, "-jar", JAR, "optimise", file.toString(), "--format", "jobs", "--out", out);
        System.out.printf(
            "goose optimise, %s: %,d nodes (%.0f MB) in %.2f s%n",
            shape, size, Files.size(file) / 1e6, (System.nanoTime() - start) / 1e9);
      }
    }
  }

  private static Timing goose(Shape shape, int size, Costs costs, int rounds)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(JAVA, HEAP, "-cp"));
    command.addAll(List.of(System.getProperty("java.class.path"), Planner.class.getName()));
    List.of(shape, size, costs != Costs.NONE, costs.overhead, rounds)
        .forEach(word -> command.add(word.toString()));
    String[] words = run(command.toArray(String[]::new)).split(" ", -1);
    return new Timing(
        Double.parseDouble(words[0]), Double.parseDouble(words[1]), Integer.parseInt(words[2]));
  }

  private static double dask(Shape shape, int size, Path file)
      throws IOException, InterruptedException {
    Files.write(
        file,
        Arrays.stream(shape.parents(size))
            .map(
                row ->
                    Arrays.stream(row).mapToObj(Integer::toString).collect(Collectors.joining(" ")))
            .toList());
    try (InputStream script = Shape.class.getResourceAsStream("plan_with_dask.py")) {
      String source = new String(Objects.requireNonNull(script).readAllBytes(), UTF_8);
      String python = System.getenv().getOrDefault("PYTHON", "python3");
      return Double.parseDouble(run(python, "-c", source, file.toString()));
    }
  }

  private static String run(String... command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new IOException(
          command[0] + " failed. For Dask, set PYTHON; for the jar, mvn package.");
    }
    return output;
  }
}
