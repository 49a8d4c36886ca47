package dev.goose.optimise;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.graph.Needs;
import dev.goose.internal.optimise.Recommender;
import dev.goose.internal.plan.Waits;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Prediction;
import dev.goose.plan.Simulator;
import dev.goose.plan.TaskGraph;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Plans and predictions for tasks that hold no core. */
class WaitsTest {
  private static final Needs WAITS = new Needs(0, 0, 0, List.of(), 0);

  @Test
  void waitsOverlapUpToTheirLimitAndCostNoWorkersTime() {
    for (Cluster cluster : List.of(Cluster.local(2, 0), Cluster.uniform(1, 0, 1e9))) {
      Prediction prediction = Simulator.predict(chains(128, 0, 1, WAITS), cluster);
      assertThat(prediction.makespan()).isEqualTo(2);
      assertThat(prediction.workerSeconds()).isEqualTo(0);
      Needs few = new Needs(0, 0, 0, List.of(), 32);
      assertThat(Simulator.predict(chains(128, 0, 1, few), cluster).makespan()).isEqualTo(4);
    }
  }

  @Test
  void aWaitStartsWhileAnEarlierJobWaitsForACore() {
    TaskGraph.Builder graph = TaskGraph.builder();
    graph.task("long", 5, Needs.DEFAULT);
    graph.task("long", 5, Needs.DEFAULT);
    graph.task("wait", 10, WAITS);

    assertThat(Simulator.predict(Plan.unfused(graph.build()), Cluster.local(1, 0)).makespan())
        .isEqualTo(10);
  }

  @Test
  void separatingOneJobLeavesWhatIsBeforeEachWaitAndWhatIsAfter() {
    Plan unfused = chains(10, 0.1, 1, WAITS);
    Plan plan = Waits.separate(unfused.regroup(new int[unfused.jobs()]));

    assertThat(plan.jobs()).isEqualTo(1 + 10 + 1);
    assertThat(Simulator.predict(plan, Cluster.local(1, 0)).makespan()).isWithin(1e-9).of(3);
    assertThat(Waits.separate(plan)).isSameInstanceAs(plan);
  }

  @Test
  void theStandardOptimisersFuseNoWaitWhateverItCosts() {
    for (Objective objective : Objective.values()) {
      for (double seconds : new double[] {Double.NaN, 1e-7, 0.2}) {
        Plan plan =
            Optimiser.standard(objective)
                .optimise(chains(40, 1e-7, seconds, WAITS), Cluster.local(2, 1e-4));

        assertThat(plan.jobs() - Waits.jobsOnCores(plan)).isEqualTo(40);
        assertThat(Waits.separate(plan)).isSameInstanceAs(plan);
      }
    }
  }

  @Test
  void oneWorkerIsRecommendedForThem() {
    double any = Double.POSITIVE_INFINITY;
    var pick =
        new Recommender(Optimiser.standard(Objective.MAKESPAN), any, any)
            .recommend(chains(64, 0, 1, WAITS), Cluster.uniform(100, 0, 1e9))
            .pick()
            .orElseThrow();

    assertThat(pick.cluster().cores()).isEqualTo(1);
    assertThat(pick.seconds()).isEqualTo(1);
  }

  /**
   * Returns, for each of some keys, a task that computes, one that waits, and one that computes.
   */
  private static Plan chains(int keys, double computing, double waiting, Needs needs) {
    TaskGraph.Builder graph = TaskGraph.builder();
    for (int key = 0; key < keys; key++) {
      graph.task("request", computing, Needs.DEFAULT);
      int request = graph.writes(0, false);
      graph.task("reply", waiting, needs);
      graph.reads(request);
      int reply = graph.writes(0, false);
      graph.task("parsed", computing, Needs.DEFAULT);
      graph.reads(reply);
    }
    graph.mappedOver(keys);
    return Plan.unfused(graph.build());
  }
}
