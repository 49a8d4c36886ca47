package dev.goose.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.goose.optimise.Effort;
import dev.goose.optimise.Explanation;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.optimise.json.Catalogue;
import dev.goose.optimise.json.PipelinesJson;
import dev.goose.plan.Cluster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "optimise",
    aliases = "optimize",
    description = "Fuses and orders graphs for some workers.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class OptimiseCommand implements Callable<Integer> {
  /** Several times what a file's graph, plans and output take, for each byte of it. */
  private static final long HEAP_PER_BYTE = 50;

  /** What one file came to, which is printed in its turn. */
  private record Printed(int code, String out, String err) {}

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "A graph, a build's dump, a run's report, or a workflow in WfFormat.")
  List<Path> files;

  @Option(
      names = "--workers",
      paramLabel = "N",
      defaultValue = "16",
      description = "The number of workers, of each kind (default: ${DEFAULT-VALUE}).")
  int workers;

  @Mixin ClusterOptions clusterOptions;

  @Option(
      names = "--objective",
      paramLabel = "AIM",
      description = "makespan (the default) or storage.")
  @Nullable Objective objective;

  @Option(
      names = "--steps",
      paramLabel = "N",
      description = "The search's budget (default: 10 to 60 million, by the run's length).")
  @Nullable Long steps;

  @Option(
      names = "--pipelines",
      paramLabel = "FILE",
      description = "Pipelines of passes, in JSON, to use in place of the standard optimiser.")
  @Nullable Path pipelines;

  @Mixin GraphOptions graphOptions;

  @Option(
      names = "--format",
      paramLabel = "FORM",
      defaultValue = "text",
      description = "text (the default), jobs, graph, dot, mermaid or explanation.")
  PlanFormat format;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Write a file here for each input, not to standard output.")
  @Nullable Path folder;

  @Option(
      names = {"-v", "--verbose"},
      description = "List every step of every pipeline, on standard error.")
  boolean verbose;

  /** Plans files side by side, and goes on past a bad one, so that it costs no other its plan. */
  @Override
  public Integer call() throws IOException {
    Cluster cluster = clusterOptions.cluster(workers);
    Optimiser optimiser = optimiser();
    if (folder != null) {
      checkTargets(folder);
    }
    int code = ExitCode.OK;
    ExecutorService threads = Executors.newFixedThreadPool(threads());
    try (GraphLoader loader = new GraphLoader(graphOptions)) {
      Queue<CompletableFuture<Printed>> results = new ArrayDeque<>();
      for (Path file : files) {
        results.add(
            CompletableFuture.supplyAsync(() -> plan(file, loader, optimiser, cluster), threads));
      }
      while (!results.isEmpty()) {
        Printed printed = results.remove().join();
        spec.commandLine().getErr().append(printed.err()).flush();
        spec.commandLine().getOut().append(printed.out()).flush();
        code = Math.max(code, printed.code());
      }
    } finally {
      threads.shutdownNow();
    }
    return code;
  }

  /** Returns a thread for each core, as far as the heap would hold copies of the largest file. */
  private int threads() {
    long largest = 1;
    for (Path file : files) {
      largest = Math.max(largest, file.toFile().length());
    }
    Runtime jvm = Runtime.getRuntime();
    return (int)
        Math.max(
            1, Math.min(jvm.availableProcessors(), jvm.maxMemory() / (HEAP_PER_BYTE * largest)));
  }

  private Printed plan(Path file, GraphLoader loader, Optimiser optimiser, Cluster cluster) {
    StringWriter errors = new StringWriter();
    PrintWriter err = new PrintWriter(errors);
    try {
      String out =
          loader.use(
              file,
              err,
              graph -> report(file, graph.byStage(optimiser).explain(graph.plan(), cluster), err));
      return new Printed(ExitCode.OK, out, errors.toString());
    } catch (IOException | RuntimeException e) {
      return new Printed(Main.fail(err, Main.describe(e)), "", errors.toString());
    }
  }

  private Optimiser optimiser() throws IOException {
    if (pipelines == null) {
      return Optimiser.standard(
          Objects.requireNonNullElse(objective, Objective.MAKESPAN),
          steps == null ? Effort.THOROUGH : new Effort(steps, steps));
    } else if (objective != null || steps != null) {
      throw new ParameterException(
          spec.commandLine(),
          "--pipelines sets its own comparator, so omit --objective and --steps");
    } else if (Files.isDirectory(pipelines)) {
      throw new IllegalArgumentException(pipelines + ": this is a folder, not a file");
    }
    try (InputStream in = Files.newInputStream(pipelines)) {
      return PipelinesJson.read(in, pipelines.toString(), Catalogue.installed());
    }
  }

  private void checkTargets(Path out) throws IOException {
    Map<Path, Path> sources = new HashMap<>();
    for (Path file : files) {
      Path target = target(out, file);
      Path other = sources.put(target, file);
      if (other != null) {
        throw new IllegalArgumentException(
            "the plans for %s and %s would both be %s".formatted(other, file, target));
      } else if (Files.exists(target) && Files.exists(file) && Files.isSameFile(target, file)) {
        throw new IllegalArgumentException(
            "the plan would replace its input, " + file + "; give --out another folder");
      }
    }
  }

  private Path target(Path out, Path file) {
    return out.resolve(format.fileName(String.valueOf(file.getFileName())));
  }

  /** Returns what to print on standard output. */
  private String report(Path file, Explanation result, PrintWriter err) throws IOException {
    if (verbose) {
      err.print(PlanText.steps(result));
    }
    if (folder == null) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      format.write(result, bytes);
      return bytes.toString(UTF_8);
    }
    Path target = target(Files.createDirectories(folder), file);
    save(result, target);
    return Main.oneLine(target.toString())
        + ": "
        + PlanText.summary(result)
        + System.lineSeparator();
  }

  /** Writes beside the target and then renames, so that a failure leaves no half of a plan. */
  private void save(Explanation result, Path target) throws IOException {
    Path partial =
        target.resolveSibling(
            ".goose-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".partial");
    try {
      try (OutputStream out = Files.newOutputStream(partial)) {
        format.write(result, out);
      }
      Files.move(partial, target, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
