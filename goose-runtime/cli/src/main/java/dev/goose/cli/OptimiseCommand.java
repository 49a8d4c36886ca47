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
import dev.goose.plan.Plan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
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
  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "A graph, a build's dump, or a workflow in WfFormat 1.5.")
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

  /** Goes on past a bad file, so that one fault does not cost the other plans. */
  @Override
  public Integer call() throws IOException {
    Cluster cluster = clusterOptions.cluster(workers);
    Optimiser optimiser = optimiser();
    if (folder != null) {
      checkTargets(folder);
    }
    PrintWriter err = spec.commandLine().getErr();
    int code = ExitCode.OK;
    try (GraphLoader loader = new GraphLoader(graphOptions, err)) {
      for (Path file : files) {
        try {
          report(file, explain(file, loader.load(file), optimiser, cluster));
        } catch (IOException | IllegalArgumentException e) {
          code = Main.fail(err, Main.describe(e));
        }
      }
    }
    return code;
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
    }
    try (InputStream in = Files.newInputStream(pipelines)) {
      return PipelinesJson.read(in, pipelines.toString(), Catalogue.installed());
    }
  }

  private static Explanation explain(Path file, Plan plan, Optimiser optimiser, Cluster cluster) {
    try {
      return optimiser.explain(plan, cluster);
    } catch (IllegalArgumentException e) {
      throw GraphLoader.in(file, e);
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

  private void report(Path file, Explanation result) throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    if (verbose) {
      spec.commandLine().getErr().append(PlanText.steps(result)).flush();
    }
    if (folder == null) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      format.write(result, bytes);
      out.print(bytes.toString(UTF_8));
    } else {
      Path target = target(Files.createDirectories(folder), file);
      save(result, target);
      out.println(Main.oneLine(target.toString()) + ": " + PlanText.summary(result));
    }
    out.flush();
  }

  /** Writes beside the target and then renames, so that a failure leaves no half of a plan. */
  private void save(Explanation result, Path target) throws IOException {
    Path partial = target.resolveSibling(".goose-" + ProcessHandle.current().pid() + ".partial");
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
