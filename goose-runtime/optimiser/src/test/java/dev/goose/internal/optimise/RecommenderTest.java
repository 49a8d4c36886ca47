package dev.goose.internal.optimise;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.internal.optimise.Recommender.Choice;
import dev.goose.internal.optimise.Recommender.Recommendation;
import dev.goose.optimise.Effort;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Sketch;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecommenderTest {
  private static final double NONE = Double.POSITIVE_INFINITY;
  private static final double HOUR = 3600;
  private static final Cluster MARKET = Cluster.uniform(100, 0, 1e9);

  /** An hour alone, and then twenty hours that divide. */
  private static final Plan PLAN =
      Sketch.plan(
          IntStream.range(0, 20)
              .mapToObj(i -> "t" + i + ":3600/0<first")
              .collect(Collectors.joining(" ", "first:3600/0 ", "")));

  @Test
  void picksTheCheapestThatMeetsADeadline() {
    Choice pick = recommend(PLAN, MARKET, 5 * HOUR, NONE).pick().orElseThrow();
    assertThat(pick.cluster().cores()).isEqualTo(5);
    assertThat(pick.cost()).isWithin(1e-6).of(25);
  }

  @Test
  void picksTheQuickestWithinABudget() {
    Choice pick = recommend(PLAN, MARKET, NONE, 28.5).pick().orElseThrow();
    assertThat(pick.seconds()).isWithin(1e-3).of(4 * HOUR);
    assertThat(pick.cluster().cores()).isEqualTo(7);
  }

  @Test
  void stopsWhereMoreWorkersAreNoUseAndMayPickNothing() {
    Recommendation recommendation = recommend(PLAN, MARKET, HOUR, NONE);
    assertThat(recommendation.pick()).isEmpty();
    assertThat(recommendation.choices().stream().map(choice -> choice.cluster().cores()).toList())
        .containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 20);
  }

  @Test
  void addsASpecialistForWhatAKindCannotRun() {
    Plan plan = Plan.of(Sketch.graph("a:1 b:1", Map.of("a", Sketch.GPU)));
    assertThat(
            recommend(plan, Sketch.mixed(0), NONE, NONE).choices().stream()
                .map(choice -> choice.cluster().price())
                .toList())
        .containsExactly(3.0, 4.0);
  }

  @Test
  void needsEveryTime() {
    assertThat(
            assertThrows(
                IllegalArgumentException.class,
                () -> recommend(Sketch.plan("a:1 b"), MARKET, NONE, NONE)))
        .hasMessageThat()
        .contains("that of 'b' is unknown");
  }

  private static Recommendation recommend(
      Plan plan, Cluster available, double deadline, double budget) {
    Optimiser optimiser = Optimiser.standard(Objective.MAKESPAN, new Effort(0, 100_000));
    return new Recommender(optimiser, deadline, budget).recommend(plan, available);
  }
}
