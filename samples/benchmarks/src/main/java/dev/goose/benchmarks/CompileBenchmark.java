package dev.goose.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times a fresh javac on a pipeline: with no processor, with GOOSE's, and with Dagger's on the same
 * graph as a module. The graph is a binary tree, because a long chain overflows Dagger's stack.
 *
 * <p>Arguments: the number of tasks (1,000) and of rounds (5).
 */
public final class CompileBenchmark {
  private static final int LONG_CHAIN = 10_000;
  private static final String GOOSE_RUNTIME =
      "goose-annotations|goose-runtime.(graph|core)|jspecify";
  private static final String GOOSE_PROCESSOR =
      "goose-annotations|goose-runtime.graph|goose-processor|palantir.javapoet|jackson-core";

  private final Path folder;
  private final List<String> jars;

  private CompileBenchmark(Path folder) throws IOException {
    this.folder = folder;
    String all =
        Files.readString(Path.of("samples/benchmarks/target/processors"))
            + File.pathSeparator
            + System.getProperty("java.class.path");
    jars = List.of(all.split(File.pathSeparator, -1));
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    int tasks = args.length > 0 ? Integer.parseInt(args[0]) : 1000;
    int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 5;
    Path folder = Files.createTempDirectory("goose-compile");
    try {
      new CompileBenchmark(folder).run(tasks, rounds);
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private void run(int tasks, int rounds) throws IOException, InterruptedException {
    IntFunction<IntStream> children =
        task -> IntStream.of(2 * task + 1, 2 * task + 2).filter(child -> child < tasks);
    String tree = pipeline(tasks, children);
    String runtime = path(GOOSE_RUNTIME);
    List<String> goose = List.of("-cp", runtime, "-processorpath", path(GOOSE_PROCESSOR));
    List<String> dagger =
        List.of(
            "-cp", path("dagger.dagger.\\d|inject|jspecify"),
            "-processorpath", path("."),
            "-processor", "dagger.internal.codegen.ComponentProcessor");

    double[][] seconds = new double[3][rounds];
    for (int round = 0; round < rounds; round++) {
      seconds[0][round] = compile(tree, List.of("-cp", runtime, "-proc:none"));
      seconds[1][round] = compile(tree, goose);
      seconds[2][round] = compile(module(tasks, children), dagger);
    }
    double plain = median(seconds[0]);
    double ours = median(seconds[1]);
    double theirs = median(seconds[2]);
    System.out.printf("%,d tasks, median of %d compiles%n", tasks, rounds);
    System.out.printf("  plain javac %6.2f s%n", plain);
    System.out.printf(
        "  GOOSE       %6.2f s  %.2fx plain javac (target: at most 2x)%n", ours, ours / plain);
    System.out.printf(
        "  Dagger      %6.2f s  %.2fx GOOSE (target: at least 3x)%n", theirs, theirs / ours);

    String chain =
        pipeline(LONG_CHAIN, task -> IntStream.of(task - 1).filter(before -> before >= 0));
    System.out.printf(
        "A chain of %,d tasks compiles in %.2f s%n", LONG_CHAIN, compile(chain, goose));
  }

  private static String pipeline(int tasks, IntFunction<IntStream> reads) {
    return "import dev.goose.annotations.*;\n@Pipeline public interface Tasks {\n"
        + methods(tasks, reads, task -> "@Task", task -> "")
        + "}\n";
  }

  /** Qualifiers tell the values apart, which spares Dagger a class for each. */
  private static String module(int tasks, IntFunction<IntStream> reads) {
    IntFunction<String> named = task -> "@Named(\"t" + task + "\") ";
    return "import dagger.*;\nimport javax.inject.Named;\n@dagger.Module public interface Tasks {\n"
        + methods(tasks, reads, task -> "@Provides " + named.apply(task), named)
        + "@Component(modules = Tasks.class) interface Root { @Named(\"t0\") int root(); }\n}\n";
  }

  private static String methods(
      int tasks,
      IntFunction<IntStream> reads,
      IntFunction<String> onMethod,
      IntFunction<String> onParameter) {
    StringBuilder methods = new StringBuilder();
    for (int task = 0; task < tasks; task++) {
      String parameters =
          reads
              .apply(task)
              .mapToObj(read -> onParameter.apply(read) + "int t" + read)
              .collect(Collectors.joining(", "));
      String sum = reads.apply(task).mapToObj(read -> " + t" + read).collect(Collectors.joining());
      methods.append(
          "  %s static int t%s(%s) { return 1%s; }\n"
              .formatted(onMethod.apply(task), task, parameters, sum));
    }
    return methods.toString();
  }

  private String path(String pattern) {
    return jars.stream()
        .filter(Pattern.compile(pattern).asPredicate())
        .collect(Collectors.joining(File.pathSeparator));
  }

  private double compile(String source, List<String> options)
      throws IOException, InterruptedException {
    Path project = Files.createTempDirectory(folder, "project");
    List<String> command = new ArrayList<>(options);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "javac").toString());
    command.addAll(List.of("-d", project.resolve("classes").toString()));
    command.add(
        Files.writeString(project.resolve("Tasks.java"), "package app;\n" + source).toString());
    long start = System.nanoTime();
    if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
      throw new IllegalStateException("javac failed: " + command);
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private static double median(double[] samples) {
    return Arrays.stream(samples).sorted().toArray()[samples.length / 2];
  }
}
