package dev.goose;

import dev.goose.optimise.Optimiser;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the tests of the facade share. */
public final class Fixtures {
  public static final Optimiser UNFUSED = optimiser(plan -> plan);

  /** Puts every task of a stage in one job. */
  public static final Optimiser ONE_JOB = optimiser(plan -> plan.regroup(new int[plan.jobs()]));

  private Fixtures() {}

  /** Returns settings that keep no history, retry at once and write only under a folder. */
  public static Goose.Builder builder(Path folder) {
    return Goose.builder()
        .withoutHistory()
        .backOff(Duration.ZERO)
        .scratch(folder.resolve("scratch"))
        .cache(folder.resolve("cache"))
        .outputs(folder.resolve("outputs"));
  }

  /** Returns an optimiser that cuts a random topological order at random places. */
  public static Optimiser randomFusion(long seed) {
    return optimiser(
        plan -> {
          Random random = new Random(seed);
          TaskGraph graph = plan.graph();
          double[] time = new double[graph.tasks()];
          for (int task = 0; task < time.length; task++) {
            for (int i = 0; i < graph.readCount(task); i++) {
              int producer = graph.producer(graph.read(task, i));
              time[task] = Math.max(time[task], producer < 0 ? 0 : time[producer]);
            }
            time[task] += 0.01 + random.nextDouble();
          }
          int[] order =
              IntStream.range(0, time.length)
                  .boxed()
                  .sorted(Comparator.comparingDouble(task -> time[task]))
                  .mapToInt(task -> task)
                  .toArray();
          int[] jobs = new int[order.length];
          for (int at = 1; at < jobs.length; at++) {
            jobs[at] = jobs[at - 1] + (random.nextInt(3) == 0 ? 1 : 0);
          }
          return Plan.unfused(graph, order).regroup(jobs);
        });
  }

  public static List<Integer> range(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  public static List<Path> filesIn(Path folder) {
    // Files.walk would fail on a folder that a worker deletes meanwhile.
    File[] children = folder.toFile().listFiles();
    if (children == null) {
      return Files.isRegularFile(folder) ? List.of(folder) : List.of();
    }
    return Stream.of(children).flatMap(child -> filesIn(child.toPath()).stream()).toList();
  }

  /** Returns the names of the files that tasks made under a folder. */
  public static List<String> dataFilesIn(Path folder) {
    return filesIn(folder).stream()
        .map(file -> file.getFileName().toString())
        .filter(name -> !name.endsWith(".lock"))
        .toList();
  }

  static PlanOptimiser optimiser(UnaryOperator<Plan> rewrite) {
    return (plan, cluster) -> rewrite.apply(plan);
  }
}
