package dev.goose.internal.history.estimate;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.goose.cost.Call;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

final class PredictorTest {
  private final Random random = new Random(1);
  private final List<Observation> seen = new ArrayList<>();

  private static Call sized(double bytes) {
    return Call.of("task", bytes);
  }

  private static Call keyed(long key) {
    return new Call("task", 100, OptionalLong.of(key), Map.of());
  }

  private static Call with(double bytes, Map<String, Double> parameters) {
    return new Call("task", bytes, OptionalLong.empty(), parameters);
  }

  /** Observes an amount, give or take 3%. */
  private void observe(int run, Call call, double amount) {
    seen.add(new Observation(call, run, 1, amount * Math.exp(0.03 * random.nextGaussian())));
  }

  private void assertPredicts(Call call, double amount) {
    assertWithMessage("%s", call)
        .that(new Predictor(seen).predict(call))
        .isWithin(0.12 * amount)
        .of(amount);
  }

  static Stream<Named<DoubleUnaryOperator>> laws() {
    return Stream.of(
        Named.of("constant", size -> 7),
        Named.of("proportional", size -> size / 50),
        Named.of("fixed and linear", size -> 200 + size),
        Named.of("quadratic", size -> size * size),
        Named.of("step", size -> size < 400 ? 1 : 30));
  }

  @ParameterizedTest
  @MethodSource("laws")
  void theShapeIsLearntDespiteWildPoints(DoubleUnaryOperator law) {
    for (int call = 0; call < 200; call++) {
      double size = 10 + 990 * random.nextDouble();
      observe(0, sized(size), law.applyAsDouble(size) * (call % 20 == 0 ? 50 : 1));
    }
    for (double size : new double[] {60, 300, 500, 950, 1500}) {
      assertPredicts(sized(size), law.applyAsDouble(size));
    }
  }

  @Test
  void aSharpBaselineIsFoundUnderScatter() {
    for (int call = 0; call < 500; call++) {
      double size = 1000 * random.nextDouble();
      double spike = call % 5 < 2 ? 1 : 1 + 2 * random.nextDouble();
      seen.add(new Observation(sized(size), 0, 1, (500 + size) * spike));
    }
    assertPredicts(sized(700), 1200);
    assertThat(new Predictor(seen).bound(sized(700))).isGreaterThan(2.8 * 1200);
  }

  @Test
  void aSweepOfSizesIsNotMistakenForDrift() {
    for (int run = 0; run < 12; run++) {
      observe(run, sized(1 << run), 100 + (1 << run));
    }
    assertPredicts(sized(3), 103);
    assertPredicts(sized(4096), 4196);
  }

  @Test
  void oneKeyWhoseInputVariesShowsItsShape() {
    for (int run = 0; run < 12; run++) {
      double size = 10 + 90 * random.nextDouble();
      observe(run, new Call("task", size, OptionalLong.of(1), Map.of()), size * size);
    }
    assertPredicts(new Call("task", 120, OptionalLong.of(1), Map.of()), 120 * 120);
  }

  @Test
  void twoSizesSuggestASlope() {
    observe(0, sized(1000), 1);
    observe(1, sized(100_000), 100);

    assertPredicts(sized(1000), 1);
    assertPredicts(sized(10_000), 10);
  }

  @Test
  void aSteepSlopeOverANarrowRangeIsNotFollowedFar() {
    for (int call = 0; call < 20; call++) {
      observe(0, sized(1000 + call), 1 + call);
    }
    assertThat(new Predictor(seen).predict(sized(10_000))).isLessThan(250);
  }

  @Test
  void sizeAndAParameterMultiplyAndOtherParametersAreIgnored() {
    for (int call = 0; call < 120; call++) {
      double size = 10 + 990 * random.nextDouble();
      double passes = 1 + random.nextInt(20);
      var parameters = Map.of("passes", passes, "seed", random.nextGaussian());
      observe(0, with(size, parameters), size * passes);
    }
    assertPredicts(with(100, Map.of("passes", 15.0, "seed", 2.0)), 1500);
    assertPredicts(with(900, Map.of("passes", 2.0, "seed", -9.0)), 1800);
  }

  @Test
  void aBusyKeyIsDearerAfterOneRunAndANewKeyIsOrdinary() {
    for (int key = 0; key < 20; key++) {
      observe(0, keyed(key), key == 7 ? 50 : 1);
    }
    assertPredicts(keyed(7), 50);
    assertPredicts(keyed(8), 1);
    assertPredicts(keyed(99), 1);
  }

  @Test
  void runsOfOnlyTheBusyKeyDoNotMakeTheOthersDearer() {
    for (int run = 0; run < 6; run++) {
      for (int key = 0; key < (run < 3 ? 20 : 1); key++) {
        observe(run, keyed(key), key == 0 ? 50 : 1);
      }
    }
    assertPredicts(keyed(0), 50);
    assertPredicts(keyed(8), 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 30})
  void aTenfoldSpeedUpReachesSizesThatHaveNotBeenRunSince(int callsInARun) {
    for (int run = 0; run < 15; run++) {
      for (int call = 0; call < callsInARun; call++) {
        double size = 100 + 900 * random.nextDouble();
        observe(run, sized(size), run < 12 ? size : size / 10);
      }
    }
    assertPredicts(sized(150), 15);
    assertPredicts(sized(900), 90);
    assertPredicts(seen.get(0).call(), seen.get(0).call().inputBytes() / 10);
  }

  @Test
  void aTenfoldSpeedUpReachesKeysThatHaveNotBeenSampledSince() {
    for (int run = 0; run < 8; run++) {
      for (int key = run < 5 ? 0 : 10; key < 30; key++) {
        observe(run, keyed(key), (1 + key) * (run < 5 ? 1 : 0.1));
      }
    }
    assertPredicts(keyed(4), 0.5);
    assertPredicts(keyed(19), 2);
  }

  @Test
  void oneSlowRunChangesNoEstimateButRaisesTheBound() {
    for (int run = 0; run < 8; run++) {
      observe(run, sized(100), run == 7 ? 20 : 1);
    }
    assertPredicts(sized(100), 1);
    assertPredicts(Call.of("task"), 1);
    assertThat(new Predictor(seen).bound(sized(100))).isGreaterThan(19);
  }

  @Test
  void aSpeedUpThatOnlySummariesShowReachesEachKey() {
    observe(0, keyed(1), 10);
    observe(0, keyed(2), 30);
    seen.add(new Observation(Call.of("task"), 1, 2, 2));
    seen.add(new Observation(Call.of("task"), 2, 2, 2));

    assertPredicts(keyed(2), 3);
  }

  @Test
  void theTypicalAmountCountsSummarisedCalls() {
    seen.add(new Observation(keyed(1), 0, 1, 101));
    seen.add(new Observation(Call.of("task"), 0, 99, 1));

    assertThat(new Predictor(seen).predict(Call.of("task"))).isWithin(1e-9).of(2);
  }

  @Test
  void theBoundCoversNineteenInTwentyWithFarLessWasteThanTheMaximum() {
    for (int call = 0; call < 1300; call++) {
      double size = 10 + 990 * random.nextDouble();
      observe(0, sized(size), size * Math.exp(0.2 * random.nextGaussian()));
    }
    List<Observation> past = seen.subList(0, 300);
    Predictor predictor = new Predictor(past);
    double most = past.stream().mapToDouble(Observation::amount).max().orElseThrow();

    int covered = 0;
    double waste = 0;
    double wasteOfMaximum = 0;
    for (Observation next : seen.subList(300, 1300)) {
      covered += predictor.bound(next.call()) >= next.amount() ? 1 : 0;
      waste += predictor.bound(next.call()) - next.amount();
      wasteOfMaximum += most - next.amount();
    }
    assertThat(covered).isAtLeast(950);
    assertThat(waste).isLessThan(wasteOfMaximum / 2);
    assertThat(predictor.bound(Call.of("task"))).isGreaterThan(0.7 * most);
  }

  @Test
  void theBoundGrowsWithAnInputLargerThanAnySeen() {
    for (int run = 0; run < 5; run++) {
      observe(run, sized(100), 1000);
    }
    assertThat(new Predictor(seen).bound(sized(1000))).isAtLeast(10_000);
  }

  @Test
  void anyHistoryGivesFiniteEstimatesThatAreNotNegative() {
    double[] awkward = {0, 1e-300, 1e-9, 1, 1, 2, 1000, 1e30};
    double[] features = {Double.NaN, -1e300, -5, 0, 1e-300, 1, 2, 1e300, Double.POSITIVE_INFINITY};
    for (int trial = 0; trial < 3000; trial++) {
      List<Call> calls = new ArrayList<>();
      for (int call = 0; call < 12; call++) {
        double size = features[random.nextInt(features.length)];
        calls.add(with(size, Map.of("p", features[random.nextInt(features.length)])));
      }
      seen.clear();
      for (int call = random.nextInt(10); call >= 0; call--) {
        double amount = awkward[random.nextInt(awkward.length)];
        seen.add(new Observation(calls.get(call), random.nextInt(4), 1, amount));
      }
      Predictor predictor = new Predictor(seen);
      for (Call call : calls) {
        double expected = predictor.predict(call);
        assertWithMessage("%s after %s", call, seen).that(expected).isAtLeast(0);
        assertWithMessage("%s after %s", call, seen).that(predictor.bound(call)).isFinite();
        assertThat(predictor.bound(call)).isAtLeast(expected);
      }
    }
  }

  @Test
  void theMedianIsThatOfTheSortedValues() {
    Random random = new Random(1);
    for (int count = 1; count < 200; count++) {
      double[] values = random.ints(count, 0, 1 + random.nextInt(300)).asDoubleStream().toArray();
      double[] sorted = Arrays.stream(values).sorted().toArray();
      assertThat(Numbers.median(values))
          .isEqualTo((sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
    }
  }
}
