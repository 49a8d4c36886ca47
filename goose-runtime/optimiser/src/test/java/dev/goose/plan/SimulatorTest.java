package dev.goose.plan;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.goose.plan.Sketch.plan;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.graph.Needs;
import dev.goose.internal.plan.simulate.Simulation;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SimulatorTest {
  @Test
  void aJobPaysItsOverheadAndFetchesEachValueOnce() {
    Plan plan = plan("a:1/100 b:2/50<a,a c:3<a,b").regroup(new int[] {0, 1, 1});
    Prediction prediction = Simulator.predict(plan, Cluster.uniform(2, 10, 10));
    assertThat(prediction.makespan()).isEqualTo((10 + 1) + (10 + 10 + 5));
    assertThat(prediction.workerSeconds()).isEqualTo(36);
    assertThat(prediction.money()).isWithin(1e-12).of(0.01);
  }

  @Test
  void aFreeWorkerTakesTheStartableJobListedFirst() {
    assertThat(makespan(plan("a:1 b:1 c:2"), Cluster.local(2, 0))).isEqualTo(3);
    assertThat(makespan(plan("c:2 a:1 b:1"), Cluster.local(2, 0))).isEqualTo(2);
  }

  @Test
  void valuesAreFreedInsideAJobButKeptOnesNever() {
    String chain = "a%s:1/100 b:1/10<a c:1/50<b d:1<c";
    for (int[] ranks : List.of(new int[] {0, 1, 2, 3}, new int[4])) {
      assertThat(peak(plan(chain.formatted("")).regroup(ranks), 1)).isEqualTo(110);
      assertThat(peak(plan(chain.formatted("!")).regroup(ranks), 1)).isEqualTo(160);
    }
  }

  @Test
  void outputsCountFromTheStartOnEveryWorker() {
    Plan plan = plan("a:1/100 x:1<a b:1/100 y:1<b");
    assertThat(peak(plan, 1)).isEqualTo(100);
    assertThat(peak(plan, 2)).isEqualTo(200);
  }

  @Test
  void unknownCostsAreNotZero() {
    Prediction untimed = Simulator.predict(plan("a/5 b:1<a"), Cluster.local(1, 0));
    assertThat(untimed.makespan()).isNaN();
    assertThat(untimed.peakBytes()).isEqualTo(5);
    assertThat(peak(plan("a:1 b:1<a"), 1)).isNaN();
  }

  @Test
  void aTaskMayTakeSeveralCores() {
    Needs wide = new Needs(3, 0, 0, List.of(), 0);
    Plan plan = Plan.of(Sketch.graph("a:1 b:1 c:1", Map.of("a", wide, "c", wide)));
    assertThat(makespan(plan, Cluster.local(4, 0))).isEqualTo(2);
    assertThat(makespan(plan, Cluster.local(7, 0))).isEqualTo(1);
    assertThat(makespan(plan, Cluster.local(2, 0))).isEqualTo(3);
  }

  @Test
  void memoryLimitsWhatAWorkerRunsAtOnce() {
    Needs big = new Needs(1, 60, 0, List.of(), 0);
    WorkerSpec spec = new WorkerSpec("w", 8, 100, 0, List.of(), 1, 1, false);
    Plan plan = Plan.of(Sketch.graph("a:1 b:1", Map.of("a", big, "b", big)));
    assertThat(makespan(plan, Cluster.local(1, 0).withPools(List.of(new Cluster.Pool(spec, 1)))))
        .isEqualTo(2);
  }

  @Test
  void aJobThatWaitsForAGpuDoesNotHoldUpOthers() {
    Plan plan = Plan.of(Sketch.graph("a:4 b:4 c:4", Map.of("a", Sketch.GPU, "b", Sketch.GPU)));
    Simulation schedule = Simulation.of(plan, Sketch.mixed(0));
    assertThat(schedule.end(1)).isEqualTo(4);
    assertThat(schedule.start(2)).isEqualTo(0);
    assertThat(schedule.spec(2).name()).isEqualTo("disk");
  }

  @Test
  void withLocalityAJobFollowsItsData() {
    Plan plan = plan("a:1/10 b:2/1000 c:1<a,b");
    Cluster cluster = Cluster.uniform(2, 0, 10);
    assertThat(makespan(plan, cluster)).isEqualTo(2 + 101 + 1);
    assertThat(makespan(plan, cluster.withLocality(true))).isEqualTo(2 + 1 + 1);
  }

  @Test
  void aLimitOnConcurrentCallsBoundsTheMakespan() {
    TaskGraph.Builder builder = TaskGraph.builder();
    for (int i = 0; i < 8; i++) {
      builder.task("query", 1, new Needs(1, 0, 0, List.of(), 2));
    }
    assertThat(makespan(Plan.unfused(builder.build()), Cluster.local(8, 0))).isEqualTo(4);
  }

  @Test
  void aPermitIsHeldOnlyWhileItsTaskRunsAndAJobWithoutOneGivesUpItsWorker() {
    TaskGraph.Builder builder = TaskGraph.builder();
    for (int i = 0; i < 3; i++) {
      builder.task("parse", 1, Needs.DEFAULT);
      builder.task("query", 10, new Needs(1, 0, 0, List.of(), 1));
      builder.task("fit", 5, Needs.DEFAULT);
    }
    builder.task("other", 20, Needs.DEFAULT);
    Plan plan = Plan.unfused(builder.build()).regroup(new int[] {0, 0, 0, 1, 1, 1, 2, 2, 2, 3});
    Simulation schedule = Simulation.of(plan, Cluster.local(3, 0));
    assertThat(IntStream.range(0, 4).mapToObj(schedule::end))
        .containsExactly(16.0, 26.0, 36.0, 21.0)
        .inOrder();
    assertThat(schedule.prediction().workerSeconds()).isEqualTo(3 * 16 + 20);
  }

  @Test
  void namesWhatNoWorkerCanRun() {
    Plan huge = Plan.of(Sketch.graph("a:1", Map.of("a", new Needs(9, 0, 0, List.of(), 0))));
    assertThat(assertThrows(IllegalArgumentException.class, () -> makespan(huge, Sketch.mixed(0))))
        .hasMessageThat()
        .contains("No worker can run 'a', which needs 9 cores");
    Plan torn =
        Plan.of(Sketch.graph("a:1 b:1", Map.of("a", Sketch.GPU, "b", Sketch.SSD)))
            .regroup(new int[2]);
    assertThat(assertThrows(IllegalArgumentException.class, () -> makespan(torn, Sketch.mixed(0))))
        .hasMessageThat()
        .contains("fused with 'a'");
  }

  @Test
  void agreesWithAPlainReadingOfTheRules() {
    for (int seed = 0; seed < 300; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Plan unfused = Plan.of(Sketch.random(random, 1 + random.nextInt(seed + 1), true, false));
      int run = 1 + random.nextInt(4);
      Plan plan = unfused.regroup(IntStream.range(0, unfused.jobs()).map(j -> j / run).toArray());
      Cluster cluster = Cluster.uniform(1 + random.nextInt(6), random.nextInt(3), 16);
      Cluster inTwoPools =
          cluster.withPools(
              List.of(cluster.pools().get(0), new Cluster.Pool(WorkerSpec.universal(2), 1)));
      assertWithMessage("seed %s", seed)
          .that(makespan(plan, cluster))
          .isEqualTo(slowly(plan, cluster));
      assertWithMessage("seed %s", seed)
          .that(makespan(plan, inTwoPools))
          .isEqualTo(slowly(plan, inTwoPools));
    }
  }

  private static double slowly(Plan plan, Cluster cluster) {
    TaskGraph graph = plan.graph();
    int[][] fetches = new int[plan.jobs()][];
    Arrays.setAll(
        fetches,
        job ->
            tasks(plan, job)
                .flatMap(t -> IntStream.range(0, graph.readCount(t)).map(i -> graph.read(t, i)))
                .filter(value -> plan.jobOf(graph.producer(value)) != job)
                .distinct()
                .toArray());
    double[] ends = new double[plan.jobs()];
    Arrays.fill(ends, -1);
    boolean[] done = new boolean[plan.jobs()];
    double now = 0;
    for (int ended = 0, running = 0; ended < plan.jobs(); ended++, running--) {
      int next = -1;
      for (int job = 0; job < plan.jobs(); job++) {
        if (ends[job] < 0
            && running < cluster.cores()
            && Arrays.stream(fetches[job]).allMatch(v -> done[plan.jobOf(graph.producer(v))])) {
          double bytes = Arrays.stream(fetches[job]).mapToDouble(graph::bytes).sum();
          double work = tasks(plan, job).mapToDouble(graph::seconds).sum();
          ends[job] = now + cluster.overheadSeconds() + bytes / cluster.bytesPerSecond() + work;
          running++;
        }
        next = ends[job] >= 0 && !done[job] && (next < 0 || ends[job] < ends[next]) ? job : next;
      }
      now = ends[next];
      done[next] = true;
    }
    return now;
  }

  private static IntStream tasks(Plan plan, int job) {
    return IntStream.range(plan.start(job), plan.end(job)).map(plan::taskAt);
  }

  private static double makespan(Plan plan, Cluster cluster) {
    return Simulator.predict(plan, cluster).makespan();
  }

  private static double peak(Plan plan, int threads) {
    return Simulator.predict(plan, Cluster.local(threads, 0)).peakBytes();
  }
}
