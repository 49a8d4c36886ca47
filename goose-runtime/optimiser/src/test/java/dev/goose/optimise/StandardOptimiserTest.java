package dev.goose.optimise;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.goose.plan.Sketch.jobs;
import static dev.goose.plan.Sketch.plan;

import dev.goose.graph.Needs;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Prediction;
import dev.goose.plan.Simulator;
import dev.goose.plan.Sketch;
import dev.goose.plan.TaskGraph;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StandardOptimiserTest {
  private static final Optimiser MAKESPAN = Optimiser.standard(Objective.MAKESPAN);
  private static final Optimiser STORAGE = Optimiser.standard(Objective.STORAGE);

  @ParameterizedTest
  @EnumSource
  void oneUnknownTimeLeavesOnlyChainsAndDepthFirstOrder(Objective objective) {
    Plan plan = plan("a:1 b c:1<a d:1<b e:1<c,d");
    assertThat(jobs(Optimiser.standard(objective).optimise(plan, Cluster.local(1, 100))))
        .isEqualTo("a c | b d | e");
  }

  @ParameterizedTest
  @EnumSource
  void anEmptyGraphHasNoJobs(Objective objective) {
    Plan empty = Plan.unfused(TaskGraph.builder().build());
    assertThat(Optimiser.standard(objective).optimise(empty, Cluster.local(1, 0)).jobs())
        .isEqualTo(0);
  }

  @Test
  void tinyTasksBecomeAFewJobsForEachThreadWithoutASearch() {
    Cluster cluster = Cluster.local(2, 1e-6);
    Explanation result = MAKESPAN.explain(tree(50_000, () -> 20e-9, 20e-9, 16), cluster);
    assertThat(result.plan().jobs()).isAtLeast(6);
    assertThat(result.plan().jobs()).isAtMost(20);
    assertThat(Simulator.predict(result.plan(), cluster).makespan()).isLessThan(1.05e-3);
    assertThat(result.pipelines()).hasSize(3);
  }

  @Test
  void callsThatMustTakeTurnsStartFirst() {
    TaskGraph.Builder builder = TaskGraph.builder();
    for (int i = 0; i < 30_000; i++) {
      builder.task("fit", 2, Needs.DEFAULT);
    }
    for (int i = 0; i < 20_000; i++) {
      builder.task("query", 1, new Needs(1, 0, 0, List.of(), 1));
    }
    Plan listed = Plan.unfused(builder.build());
    Cluster cluster = Cluster.local(4, 0);
    assertThat(Simulator.predict(listed, cluster).makespan()).isEqualTo(35_000);
    assertThat(Simulator.predict(MAKESPAN.optimise(listed, cluster), cluster).makespan())
        .isLessThan(20_100);
  }

  @Test
  void aMapOfBigValuesIsReducedAsItGoes() {
    for (double seconds : new double[] {1e-5, 1e-4, 0.01, 10}) {
      SplittableRandom random = new SplittableRandom(1);
      Plan plan = tree(1_000, () -> seconds * random.nextDouble(0.2, 2), seconds / 100, 1);
      Cluster cluster = Cluster.local(4, 1e-6);
      Prediction prediction = Simulator.predict(MAKESPAN.optimise(plan, cluster), cluster);
      assertWithMessage("tasks of %s s", seconds).that(prediction.peakBytes()).isLessThan(100);
      assertThat(prediction.makespan()).isLessThan(1.1 * plan.graph().totalSeconds() / 4);
    }
  }

  @Test
  void unknownSizesCountAsEqual() {
    Plan plan = MAKESPAN.optimise(tree(256, () -> 1, 0.01, Double.NaN), Cluster.local(2, 1e-6));
    assertThat(plan.graph().kind(plan.taskAt(2))).isEqualTo("reduce");
  }

  @Test
  void aLongTaskIsNotLeftUntilLast() {
    Cluster cluster = Cluster.local(2, 1e-6);
    Plan plan = MAKESPAN.optimise(plan("a:1 b:1 c:1 d:1 long:4 all:0<a,b,c,d,long"), cluster);
    assertThat(Simulator.predict(plan, cluster).makespan()).isLessThan(4.001);
  }

  @Test
  void aSlightOverheadLeavesJobsApartSoThatWorkersCanShareOutSurprises() {
    Cluster cluster = Cluster.local(2, 1e-6);
    Plan plan = MAKESPAN.optimise(plan("a:30 b:30 c:20 d:20 e:20"), cluster);
    assertThat(plan.jobs()).isEqualTo(5);
    assertThat(Simulator.predict(plan, cluster).makespan()).isLessThan(60.001);
  }

  @Test
  void aHighOverheadIsPaidOnceForSeveralLevels() {
    Cluster cluster = Cluster.uniform(4, 60, 1e9);
    Plan plan = tree(64, () -> 10, 1, 1);
    double published =
        Simulator.predict(PipelineOptimiser.published().optimise(plan, cluster), cluster)
            .makespan();
    double standard = Simulator.predict(MAKESPAN.optimise(plan, cluster), cluster).makespan();
    assertThat(standard).isAtMost((60 + 160 + 15) + (60 + 3) + 0.001);
    assertThat(standard).isLessThan(published / 2);
  }

  @Test
  void theStorageOrderIsTheBestPossibleOnSmallGraphs() {
    Cluster one = Cluster.local(1, 0);
    for (int seed = 0; seed < 60; seed++) {
      Plan plan = Plan.of(Sketch.random(new SplittableRandom(seed), 12, true, false));
      assertWithMessage("seed %s", seed)
          .that(Simulator.predict(STORAGE.optimise(plan, one), one).peakBytes())
          .isEqualTo(leastPeak(plan.graph()));
    }
  }

  @Test
  void idleWorkersAreKeptFromStartingEveryBigWriter() {
    StringBuilder text = new StringBuilder();
    for (int split = 0; split < 4; split++) {
      text.append(" s%s:1/1000".formatted(split));
      for (int part = 0; part < 24; part++) {
        text.append(" p%s_%s:10<s%s".formatted(split, part, split));
      }
    }
    Cluster cluster = Cluster.local(4, 0);
    Prediction prediction =
        Simulator.predict(STORAGE.optimise(plan(text.toString()), cluster), cluster);
    assertThat(prediction.peakBytes()).isAtMost(2_000);
    assertThat(prediction.makespan()).isAtMost(241 * 1.1);
  }

  /** Returns leaves, all listed first, that are reduced in pairs. */
  private static Plan tree(int leaves, DoubleSupplier map, double reduce, double bytes) {
    TaskGraph.Builder builder = TaskGraph.builder();
    Queue<Integer> values = new ArrayDeque<>();
    for (int leaf = 0; leaf < leaves; leaf++) {
      builder.task("map", map.getAsDouble(), Needs.DEFAULT);
      values.add(builder.writes(bytes, false));
    }
    while (values.size() > 1) {
      builder.task("reduce", reduce, Needs.DEFAULT);
      builder.reads(values.remove());
      builder.reads(values.remove());
      values.add(builder.writes(bytes, values.isEmpty()));
    }
    return Plan.unfused(builder.build());
  }

  /** Tries every set of finished tasks. */
  private static double leastPeak(TaskGraph graph) {
    int[] readers = new int[graph.values()];
    int[] parents = new int[graph.tasks()];
    for (int task = 0; task < graph.tasks(); task++) {
      for (int i = 0; i < graph.readCount(task); i++) {
        readers[graph.read(task, i)] |= 1 << task;
        parents[task] |= 1 << graph.producer(graph.read(task, i));
      }
    }
    double[] least = new double[1 << graph.tasks()];
    Arrays.fill(least, 1, least.length, Double.POSITIVE_INFINITY);
    for (int done = 0; done < least.length; done++) {
      for (int task = 0; task < graph.tasks(); task++) {
        int before = done;
        int after = done | 1 << task;
        if (after != done && (parents[task] & ~done) == 0 && Double.isFinite(least[done])) {
          double alive =
              IntStream.range(0, graph.values())
                  .filter(value -> (after >> graph.producer(value) & 1) != 0)
                  .filter(value -> graph.kept(value) || (readers[value] & ~before) != 0)
                  .mapToDouble(graph::bytes)
                  .sum();
          least[after] = Math.min(least[after], Math.max(least[done], alive));
        }
      }
    }
    return least[least.length - 1];
  }
}
