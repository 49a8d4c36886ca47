package dev.goose.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.benchmarks.compile.FirstUse;
import dev.goose.benchmarks.compile.Shape;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Times a fresh javac on pipelines of several shapes: with no processor, with GOOSE's, and with
 * Dagger's on the same tree as a module. Then times the generated class's first use.
 *
 * <p>Arguments, all optional: the number of tasks, of rounds, and the shapes; or {@code dagger},
 * for that comparison alone.
 */
public final class CompileBenchmark {
  private static final String RUNTIME =
      "goose-annotations|goose-runtime.(graph|core|tables)|jspecify";
  private static final String PROCESSOR =
      "goose-annotations|goose-runtime.graph|goose-processor|palantir.javapoet|jackson-core";

  private final Path folder;
  private final List<String> jars;
  private int compiles;

  private CompileBenchmark(Path folder) throws IOException {
    this.folder = folder;
    String all =
        Files.readString(Path.of("samples/benchmarks/target/processors"))
            + File.pathSeparator
            + System.getProperty("java.class.path");
    jars = List.of(all.split(File.pathSeparator, -1));
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("goose-compile");
    try {
      new CompileBenchmark(folder).run(List.of(args));
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private void run(List<String> args) throws IOException, InterruptedException {
    if (args.equals(List.of("dagger"))) {
      compareWithDagger();
      return;
    }
    System.out.println("Shape      Tasks   javac   GOOSE  Ratio  First use");
    if (!args.isEmpty()) {
      for (Shape shape : Shape.values()) {
        if (args.size() < 3 || args.contains(shape.name().toLowerCase(Locale.ROOT))) {
          time(
              shape,
              Integer.parseInt(args.get(0)),
              args.size() > 1 ? Integer.parseInt(args.get(1)) : 1);
        }
      }
      return;
    }
    time(Shape.TREE, 5, 3);
    time(Shape.TREE, 1_000, 5);
    for (Shape shape : Shape.values()) {
      if (shape != Shape.TREE) {
        time(shape, 1_000, 3);
      }
    }
    time(Shape.TREE, 10_000, 1);
    compareWithDagger();
  }

  /** The two take turns, so that a change in the machine's speed affects both. */
  private void compareWithDagger() throws IOException, InterruptedException {
    double[] ours = new double[5];
    double[] dagger = new double[ours.length];
    for (int round = 0; round < ours.length; round++) {
      ours[round] = compileWithGoose(Shape.TREE.source(1_000));
      dagger[round] =
          compile(
              Shape.treeAsModule(1_000),
              "-cp",
              path("dagger.dagger.\\d|inject|jspecify"),
              "-processorpath",
              path("."),
              "-processor",
              "dagger.internal.codegen.ComponentProcessor");
    }
    System.out.printf(
        "On the tree of 1,000 Dagger takes %.2f s and GOOSE %.2f s: %.2fx (target: at least 3x)%n",
        median(dagger), median(ours), median(dagger) / median(ours));
  }

  private double compileWithGoose(String source) throws IOException, InterruptedException {
    return compile(source, "-cp", path(RUNTIME), "-processorpath", path(PROCESSOR));
  }

  /** Prints a row of medians. */
  private void time(Shape shape, int tasks, int rounds) throws IOException, InterruptedException {
    String source = shape.source(tasks);
    double[] plain = new double[rounds];
    double[] ours = new double[rounds];
    for (int round = 0; round < rounds; round++) {
      plain[round] = compile(source, "-cp", path(RUNTIME), "-proc:none");
      ours[round] = compileWithGoose(source);
    }
    String classPath = path(RUNTIME + "|benchmarks") + File.pathSeparator + classes();
    System.out.printf(
        "%-9s %,6d %5.2f s %5.2f s  %.2f %8.0f ms%n",
        shape.name().toLowerCase(Locale.ROOT),
        tasks,
        median(plain),
        median(ours),
        median(ours) / median(plain),
        Double.parseDouble(call("java", List.of("-cp", classPath, FirstUse.class.getName()))));
  }

  private String path(String pattern) {
    return jars.stream()
        .filter(Pattern.compile(pattern).asPredicate())
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Returns where the latest compile put its classes. */
  private Path classes() {
    return folder.resolve("classes" + compiles);
  }

  private double compile(String source, String... options)
      throws IOException, InterruptedException {
    compiles++;
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-d", classes().toString()));
    arguments.add(Files.writeString(folder.resolve("Tasks.java"), source).toString());
    long start = System.nanoTime();
    call("javac", arguments);
    return (System.nanoTime() - start) / 1e9;
  }

  private static String call(String tool, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(arguments);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", tool).toString());
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(tool + " failed: " + output);
    }
    return output;
  }

  private static double median(double[] samples) {
    return Arrays.stream(samples).sorted().toArray()[samples.length / 2];
  }
}
