package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.Outcome;
import dev.goose.flow.Blueprint;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CarriedStateTest extends LanguageFixture {
  private static final Unseen<Gate> LAST_MONTH_LOADED = new Unseen<>();

  private Blueprint<Object> monthly() {
    builder.input("prices");
    builder.input("seed");
    builder.task("features").eachValue("prices").returns(in -> noted(in, number(in, 0)));
    builder
        .task("fit")
        .each("features")
        .previous("fit", "seed")
        .cache()
        .returns(in -> noted(in, in.get(1) + "" + in.get(0)));
    builder.task("last").reduces("fit").returns(in -> in.get(1));
    return builder.build();
  }

  private static Map<String, Integer> months(int... prices) {
    Map<String, Integer> months = new TreeMap<>();
    for (int price : prices) {
      months.put("m" + months.size(), price);
    }
    return months;
  }

  @ParameterizedTest
  @EnumSource
  void addingAMonthRunsThatMonthAndChangingOneRunsThoseAfterIt(Where where) {
    use(where);
    Blueprint<Object> monthly = monthly();
    assertThat(run(monthly.bind(months(1, 2, 3), ">"))).isEqualTo(">123");
    assertThat(run(monthly.bind(months(1, 2, 3, 4), ">"))).isEqualTo(">1234");
    assertThat(CALLS).containsExactly("features[m3]", "fit[m3]");
    assertThat(run(monthly.bind(months(1, 2, 9, 4), ">"))).isEqualTo(">1294");
    assertThat(callsOf("fit")).containsExactly("fit[m2]", "fit[m3]").inOrder();
    assertThat(cache("fit")).startsWith("2 hits, 2 misses: the result of");
  }

  @Test
  void aLongChainIsKeyedWithoutRecursion() {
    builder.input("days");
    builder.task("zero").returns(in -> 0);
    builder.task("sum").each("days").previous("sum", "zero").returns(in -> number(in, 1) + 1);
    builder.task("end").reduces("sum").returns(in -> in.get(1));
    builder.task("last").reads("end").cache().returns(in -> in.get(0));
    assertThat(run(builder.build().bind(Fixtures.range(4_000)))).isEqualTo(4_000);
  }

  @Test
  void workThatDoesNotReadTheStateRunsAhead() {
    LAST_MONTH_LOADED.set(new Gate());
    settings = options -> options.threads(2);
    builder.input("months");
    builder.task("zero").returns(in -> 0);
    builder
        .task("load")
        .each("months")
        .returns(in -> number(in, 0) == 5 ? LAST_MONTH_LOADED.get().open() : "");
    builder
        .task("fit")
        .each("load")
        .previous("fit", "zero")
        .returns(in -> LAST_MONTH_LOADED.get().pass());
    builder.task("last").reads("fit").returns(in -> in.<Map<?, ?>>get(0).size());
    assertThat(run(builder.build().bind(Fixtures.range(6)))).isEqualTo(6);
  }

  @Test
  void oldStatesAreFreedAndWorkRunsOnlySoFarAhead() {
    settings = options -> options.threads(2);
    builder.input("months");
    builder.task("first").returns(in -> new byte[0]);
    builder.task("features").each("months").returns(in -> new byte[4_000_000]);
    builder
        .task("fit")
        .each("features")
        .previous("fit", "first")
        .returns(
            in -> {
              Gate.sleep(5);
              return new byte[4_000_000];
            });
    builder.task("size").each("fit").returns(in -> in.<byte[]>get(0).length / 1_000_000);
    builder.task("last").reduces("size").returns(in -> number(in, 0) + number(in, 1));
    assertThat(run(builder.build().bind(Fixtures.range(100)))).isEqualTo(400);
    assertThat(report.storage().bytes().peak()).isLessThan(100_000_000);
  }

  /** Each month sweeps some steps from the best of the month before, for two symbols. */
  @ParameterizedTest
  @EnumSource
  void theStateMayGoThroughAGatherOfAnotherAxis(Where where) {
    use(where);
    Stream.of("symbols", "months", "steps").forEach(builder::input);
    builder.task("seed").each("symbols").returns(in -> number(in, 0) * 1000);
    builder
        .task("tried")
        .each("symbols")
        .each("months")
        .each("steps")
        .cross()
        .previous("best", "seed")
        .along("months")
        .cache()
        .returns(in -> noted(in, number(in, 3) + number(in, 1) * number(in, 2)));
    builder
        .task("best")
        .reduces("tried")
        .along("steps")
        .returns(in -> Math.max(number(in, 0), number(in, 1)));
    builder.task("last").reads("best").returns(in -> "" + in.get(0));
    Blueprint<Object> sweep = builder.build();
    assertThat(run(sweep.bind(List.of(1, 2), List.of(1, 2), List.of(1, 5, 3))))
        .isEqualTo("{1={1=1005, 2=1015}, 2={1=2005, 2=2015}}");
    assertThat(run(sweep.bind(List.of(1), List.of(1, 2, 3), List.of(1, 5, 3))))
        .isEqualTo("{1={1=1005, 2=1015, 3=1030}}");
    assertThat(CALLS).containsExactly("tried[1, 3, 1]", "tried[1, 3, 5]", "tried[1, 3, 3]");
  }

  @ParameterizedTest
  @EnumSource
  void aKeyThatFailsCanFallBackOnTheStateBefore(Where where) {
    use(where);
    builder.input("months");
    builder.task("zero").returns(in -> 0);
    builder
        .task("fit")
        .each("months")
        .previous("kept", "zero")
        .cache()
        .returns(in -> noted(in, number(in, 1) + 60 / number(in, 0)));
    builder
        .task("kept")
        .eachOutcome("fit")
        .previous("kept", "zero")
        .returns(
            in -> in.<Outcome<?>>get(0).succeeded() ? in.<Outcome<?>>get(0).value() : in.get(1));
    builder.task("last").reads("kept").cache().returns(in -> noted(in, "" + in.get(0)));
    Blueprint<Object> fallBack = builder.build();
    assertThat(run(fallBack.bind(List.of(1, 2)))).isEqualTo("{1=60, 2=90}");
    assertThat(run(fallBack.bind(List.of(1, 2, 0, 3)))).isEqualTo("{1=60, 2=90, 0=90, 3=110}");
    assertThat(CALLS).containsExactly("fit[3]", "last");
    run(fallBack.bind(List.of(1, 2, 0, 3)));
    assertThat(CALLS).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aGatherOfOutcomesOnTheWayRoundStillGivesHits(Where where) {
    use(where);
    Stream.of("days", "symbols").forEach(builder::input);
    builder.task("zero").returns(in -> 0);
    builder
        .task("gain")
        .each("days")
        .each("symbols")
        .cross()
        .previous("worth", "zero")
        .cache()
        .returns(in -> noted(in, number(in, 2) + 6 / number(in, 1)));
    builder
        .task("worth")
        .outcomes("gain")
        .along("symbols")
        .cache()
        .returns(
            in ->
                noted(
                    in,
                    Collections.max(
                        Outcome.successes(in.<Map<Integer, Outcome<Integer>>>get(0)).values())));
    builder.task("last").reads("worth").returns(in -> "" + in.get(0));
    Blueprint<Object> portfolio = builder.build();
    assertThat(run(portfolio.bind(List.of(1, 2), List.of(2, 3)))).isEqualTo("{1=3, 2=6}");
    assertThat(run(portfolio.bind(List.of(1, 2, 3), List.of(2, 3)))).isEqualTo("{1=3, 2=6, 3=9}");
    assertThat(CALLS).containsExactly("gain[3, 2]", "gain[3, 3]", "worth[3]");
  }

  @Test
  void aStateThatNoKeyNeedsIsNotMade() {
    builder.input("days");
    builder.task("fit").each("days").previous("fit", "days").returns(in -> noted(in, 1));
    builder.task("due").each("days").returns(in -> false);
    builder.task("last").each("fit").when("due").returns(in -> 1);
    assertThat(run(builder.build().bind(List.of(1, 2)))).isEqualTo(Map.of());
    assertThat(CALLS).isEmpty();
  }

  @Test
  void aConditionOnTheStateIsAskedOnlyForANewMonth() {
    builder.input("months");
    builder.task("zero").returns(in -> 0);
    builder.task("search").each("months").returns(in -> noted(in, number(in, 0)));
    builder
        .task("drifted")
        .each("months")
        .previous("fit", "zero")
        .returns(in -> noted(in, number(in, 0) > number(in, 1) + 1));
    builder.task("refit").each("search").when("drifted").returns(in -> in.get(0));
    builder
        .task("fit")
        .each("refit")
        .optional()
        .previous("fit", "zero")
        .cache()
        .returns(in -> in.<Optional<Object>>get(0).orElse(in.get(1)));
    builder.task("last").reads("fit").returns(in -> "" + in.get(0));
    Blueprint<Object> drift = builder.build();
    assertThat(run(drift.bind(List.of(1, 2, 3)))).isEqualTo("{1=0, 2=2, 3=2}");
    assertThat(callsOf("search")).containsExactly("search[2]");
    assertThat(run(drift.bind(List.of(1, 2, 3, 4)))).isEqualTo("{1=0, 2=2, 3=2, 4=4}");
    assertThat(CALLS).containsExactly("drifted[4]", "search[4]");
  }

  @Test
  void aStateThatWaitsForEveryKeyIsRefused() {
    builder.input("months");
    builder.task("fit").each("months").previous("scaled", "months").returns(in -> 1);
    builder.task("total").reads("fit").returns(in -> 1);
    builder.task("scaled").each("fit").reads("total").returns(in -> 1);
    builder.task("last").reads("scaled").returns(in -> 1);
    var refusal =
        assertThrows(IllegalArgumentException.class, () -> run(builder.build().bind(List.of())));
    assertThat(refusal)
        .hasMessageThat()
        .contains("'scaled' is carried from key to key of 'months', but rests on");
  }
}
