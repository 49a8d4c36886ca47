package dev.goose.internal.history.estimate;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.goose.cost.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Scores the bound on made-up tasks, most of them too large for cheap bytes to help much. */
final class UpperBoundTest {
  private static final double MEGABYTE = 1e6;
  private static final double GIGABYTE = 1e9;
  private static final int CALLS_SCORED = 6000;

  /** How a task's memory follows its input size and its age, which is 1 when its history ends. */
  enum Family {
    FLAT,
    LINEAR,
    HEAVY_TAIL,
    CREEPING_UP,
    DOUBLED;

    double amount(double size, double age, Random random) {
      double noise = Math.exp(0.05 * random.nextGaussian());
      return switch (this) {
        case FLAT -> noise;
        case LINEAR -> (0.2 + size) * noise;
        case HEAVY_TAIL -> (0.2 + size) * Math.pow(1 - random.nextDouble(), -1.0 / 6);
        case CREEPING_UP -> (0.2 + size) * noise * (1 + 0.02 * age);
        case DOUBLED -> (0.2 + size) * noise * (age < 0.5 ? 1 : 2);
      };
    }
  }

  /** The share of calls covered, and the bytes unused as a share of the past maximum's. */
  private record Score(double coverage, double waste) {}

  /** Fits many tasks to so many calls each, and asks about as many later calls. */
  private static Score score(Family family, int history, double scale) {
    Random random = new Random(1);
    int tasks = CALLS_SCORED / history;
    int covered = 0;
    double waste = 0;
    double wasteOfMaximum = 0;
    for (int task = 0; task < tasks; task++) {
      List<Observation> calls = new ArrayList<>();
      for (int call = 0; call < 2 * history; call++) {
        double size = Math.exp(0.5 * random.nextGaussian());
        double amount = scale * family.amount(size, (double) call / history, random);
        calls.add(new Observation(Call.of("task", size * GIGABYTE), call / 10, 1, amount));
      }
      List<Observation> past = calls.subList(0, history);
      Predictor predictor = new Predictor(past);
      double most = past.stream().mapToDouble(Observation::amount).max().orElseThrow();
      for (Observation next : calls.subList(history, calls.size())) {
        double bound = predictor.bound(next.call());
        covered += bound >= next.amount() ? 1 : 0;
        waste += bound - next.amount();
        wasteOfMaximum += most - next.amount();
      }
    }
    return new Score((double) covered / (tasks * history), waste / wasteOfMaximum);
  }

  /** The maximum of 20 flat calls covers only 95%, so no bound can waste much less there. */
  @ParameterizedTest
  @CsvSource({
    "FLAT, 20, 1.2",
    "FLAT, 200, 0.8",
    "LINEAR, 20, 0.2",
    "LINEAR, 200, 0.1",
    "HEAVY_TAIL, 20, 0.5",
    "HEAVY_TAIL, 200, 0.3",
    "CREEPING_UP, 20, 0.2",
    "CREEPING_UP, 200, 0.1",
    "DOUBLED, 60, 0.2",
  })
  void nineteenCallsInTwentyAreCoveredWithLittleWaste(Family family, int history, double waste) {
    Score score = score(family, history, 4 * GIGABYTE);

    assertWithMessage("coverage").that(score.coverage()).isAtLeast(0.95);
    assertWithMessage("waste").that(score.waste()).isAtMost(waste);
  }

  @ParameterizedTest
  @CsvSource({
    "FLAT, 5, 4",
    "FLAT, 9, 2",
    "LINEAR, 5, 0.8",
    "LINEAR, 9, 0.4",
    "HEAVY_TAIL, 5, 2",
    "HEAVY_TAIL, 9, 1",
  })
  void fewCallsAreMadeUpForByAWiderMargin(Family family, int history, double waste) {
    Score score = score(family, history, 4 * GIGABYTE);

    assertWithMessage("coverage").that(score.coverage()).isAtLeast(0.95);
    assertWithMessage("waste").that(score.waste()).isAtMost(waste);
  }

  @ParameterizedTest
  @EnumSource(names = {"FLAT", "LINEAR", "HEAVY_TAIL"})
  void aSmallTaskIsCoveredMoreOftenSinceThatIsCheap(Family family) {
    double large = score(family, 20, 4 * GIGABYTE).coverage();

    assertThat(score(family, 20, 20 * MEGABYTE).coverage()).isAtLeast(large + 0.01);
  }

  @Test
  void aLargeSteadyTaskIsGivenLittleMoreThanItUses() {
    List<Observation> past = new ArrayList<>();
    for (int call = 0; call < 40; call++) {
      past.add(new Observation(Call.of("task", 100 + call), 0, 1, 40 * GIGABYTE));
    }
    double bound = new Predictor(past).bound(Call.of("task", 120));

    assertThat(bound).isGreaterThan(40 * GIGABYTE);
    assertThat(bound).isLessThan(40.1 * GIGABYTE);
  }

  /** The calls use 10, 11 and 12 GB whatever their input, so the margin is 1 GB. */
  @ParameterizedTest
  @CsvSource({"0, 11.5", "87, 11.75", "100, 12", "400, 12", "490, 12.5", "1200, 13", "NaN, 12"})
  void theMarginFollowsAnInputOutsideTheSizesSeen(double bytes, double gigabytes) {
    List<Observation> past = new ArrayList<>();
    for (int call = 0; call < 60; call++) {
      Call sized = Call.of("task", call % 2 == 0 ? 100 : 400);
      past.add(new Observation(sized, 0, 1, (10 + call % 3) * GIGABYTE));
    }

    assertThat(new Predictor(past).bound(Call.of("task", bytes)))
        .isWithin(0.1 * GIGABYTE)
        .of(gigabytes * GIGABYTE);
  }

  @Test
  void oneOutlierAmongManyCallsHardlyRaisesTheBound() {
    List<Observation> past = new ArrayList<>();
    for (int call = 0; call < 100; call++) {
      past.add(new Observation(Call.of("task", 100 + call), 0, 1, (call == 50 ? 9 : 1) * GIGABYTE));
    }

    assertThat(new Predictor(past).bound(Call.of("task", 120))).isLessThan(1.5 * GIGABYTE);
  }

  @Test
  void theBoundAfterOneCallIsTwiceItsAmount() {
    Call call = Call.of("task", 100);
    Predictor predictor = new Predictor(List.of(new Observation(call, 0, 1, 10 * GIGABYTE)));

    assertThat(predictor.bound(call)).isWithin(0.1 * GIGABYTE).of(20 * GIGABYTE);
  }
}
