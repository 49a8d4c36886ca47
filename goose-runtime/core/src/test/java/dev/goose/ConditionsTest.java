package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.Outcome;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConditionsTest extends LanguageFixture {
  private Blueprint<Object> checked() {
    builder.input("x");
    builder.task("market").reads("x").returns(in -> noted(in, number(in, 0)));
    builder.task("ranking").reads("market").returns(in -> noted(in, number(in, 0) * 10));
    builder.task("sound").reads("market").returns(in -> noted(in, number(in, 0) > 0));
    builder
        .task("published")
        .reads("ranking")
        .when("sound")
        .returns(in -> noted(in, "p" + in.get(0)));
    builder.task("alert").unless("sound").performs(in -> noted(in, null));
    builder.task("last").reads("published").optional().returns(in -> noted(in, "" + in.get(0)));
    return builder.build();
  }

  @ParameterizedTest
  @EnumSource
  void whatOnlyASkippedTaskNeedsNeverRuns(Where where) {
    use(where);
    Blueprint<Object> checked = checked();
    try (Goose goose = goose()) {
      assertThat(goose.run(checked.bind(0)).get(LAST)).isEqualTo("Optional.empty");
      assertThat(CALLS).containsExactly("market", "sound", "alert", "last");
      CALLS.clear();
      Results<Object> results = goose.run(checked.bind(2));
      assertThat(results.get(LAST)).isEqualTo("Optional[p20]");
      assertThat(CALLS).containsExactly("market", "sound", "ranking", "published", "last");
      var skipped = assertThrows(SkippedException.class, () -> results.get(Output.named("alert")));
      assertThat(skipped).hasMessageThat().isEqualTo("'alert' was skipped, since 'sound' is true");
    }
  }

  @Test
  void aLazyRunMakesLaterWhatItLeftOutAndRepeatsNothing() {
    Output<Object, Object> ranking = Output.named("ranking");
    try (Goose goose = goose();
        Run<Object> run = goose.open(checked().bind(-1), LAST, ranking)) {
      assertThat(run.get(LAST)).isEqualTo("Optional.empty");
      assertThat(run.get(ranking)).isEqualTo(-10);
      assertThat(CALLS).containsExactly("market", "sound", "last", "ranking").inOrder();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSideEffectThatWasSkippedIsNotTakenAsDone(Where where) {
    use(where);
    var alert = builder.task("alert").when(builder.input("on")).performs(in -> null);
    builder.task("last").after(alert).returns(in -> 1);
    try (Goose goose = goose();
        Run<Object> run = goose.open(builder.build().bind(false), LAST)) {
      assertThat(run.get(LAST)).isEqualTo(1);
      assertThrows(SkippedException.class, () -> run.get(alert));
    }
  }

  @Test
  void aTaskThatAnInputSkipsNeedsNoWorkerThatCouldHoldIt() {
    builder.input("useGpu");
    builder.task("fast").when("useGpu").gpus(1).returns(in -> "GPU");
    builder
        .task("last")
        .reads("fast")
        .optional()
        .returns(in -> in.<Optional<String>>get(0).orElse("CPU"));
    Blueprint<Object> either = builder.build();
    assertThat(run(either.bind(false))).isEqualTo("CPU");
    assertThat(assertThrows(GooseException.class, () -> run(either.bind(true))))
        .hasMessageThat()
        .contains("gpus = 1");
    settings = options -> options.gpus(1);
    assertThat(run(either.bind(true))).isEqualTo("GPU");
  }

  @Test
  void aLazyRunWithACacheKeepsWhatLaterRequestsNeed() {
    builder.task("download").returns(in -> noted(in, 1));
    builder.task("sound").reads("download").returns(in -> false);
    builder.task("ranking").reads("download").returns(in -> noted(in, 2));
    builder.task("published").reads("ranking").when("sound").cache().returns(in -> 3);
    builder.task("last").reads("published").optional().returns(in -> "" + in.get(0));
    var size = builder.task("size").reads("download").cache().returns(in -> 4);
    try (Goose goose = goose();
        Run<Object> run = goose.open(builder.build().bind())) {
      assertThat(run.get(LAST)).isEqualTo("Optional.empty");
      assertThat(run.get(size)).isEqualTo(4);
      assertThat(CALLS).containsExactly("download");
    }
  }

  private Blueprint<Object> evens() {
    builder.input("keys");
    builder.task("model").returns(in -> noted(in, 100));
    builder.task("raw").each("keys").returns(in -> noted(in, number(in, 0)));
    builder.task("even").each("keys").returns(in -> noted(in, number(in, 0) % 2 == 0));
    builder
        .task("scored")
        .each("raw")
        .reads("model")
        .when("even")
        .cache()
        .returns(in -> noted(in, number(in, 0) + number(in, 1)));
    builder.task("sum").reduces("scored").returns(in -> number(in, 0) + number(in, 1));
    builder
        .task("last")
        .reads("scored")
        .reads("sum")
        .optional()
        .cache()
        .returns(in -> noted(in, in.get(0) + " " + in.get(1)));
    return builder.build();
  }

  @ParameterizedTest
  @EnumSource
  void aMappedConditionPairsByKey(Where where) {
    use(where);
    Blueprint<Object> evens = evens();
    assertThat(run(evens.bind(List.of(1, 3)))).isEqualTo("{} Optional.empty");
    assertThat(CALLS).containsExactly("even[1]", "even[3]", "last");
    assertThat(run(evens.bind(List.of(1, 2, 3, 4)))).isEqualTo("{2=102, 4=104} Optional[206]");
    assertThat(callsOf("raw")).containsExactly("raw[2]", "raw[4]");
    assertThat(run(evens.bind(List.of(1, 2, 3, 4, 6))))
        .isEqualTo("{2=102, 4=104, 6=106} Optional[312]");
    assertThat(callsOf("raw")).containsExactly("raw[6]");
    assertThat(cache("scored")).isEqualTo("2 hits, 1 miss: the keys of 'keys' changed");
  }

  @Test
  void aHitRestsOnWhetherItsConditionHoldsAndNotOnWhy() {
    builder.input("checked");
    builder.task("sound").reads("checked").returns(in -> number(in, 0) > 0);
    builder.task("keys").returns(in -> noted(in, List.of(1, 2)));
    builder.task("sweep").each("keys").when("sound").cache().returns(in -> noted(in, in.get(0)));
    builder.task("last").reads("sweep").optional().returns(in -> "" + in.get(0));
    Blueprint<Object> sweep = builder.build();
    assertThat(run(sweep.bind(1))).isEqualTo("Optional[{1=1, 2=2}]");
    assertThat(run(sweep.bind(2))).isEqualTo("Optional[{1=1, 2=2}]");
    assertThat(callsOf("sweep")).isEmpty();
    assertThat(run(sweep.bind(0))).isEqualTo("Optional.empty");
    assertThat(CALLS).isEmpty();
  }

  @Test
  void aSkippedUseRunsNoneOfItsTasksAndWhatComesAfterItRuns() {
    var inner = Blueprint.builder("Inner");
    inner.task("write").performs(in -> noted(in, null));
    builder.input("on");
    builder.task("use").when("on").uses(inner.build()).output("write");
    builder.task("last").after("use").returns(in -> noted(in, 1));
    try (Goose goose = goose()) {
      goose.run(builder.build().bind(false));
      assertThat(CALLS).containsExactly("last");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aKeyWhoseConditionFailsHasThatAsItsOutcome(Where where) {
    use(where);
    builder.task("liquid").each(builder.input("keys")).returns(in -> 2 / number(in, 0) > 1);
    builder.task("price").each("keys").when("liquid").returns(in -> 7);
    builder
        .task("orZero")
        .eachOutcome("price")
        .cache()
        .returns(in -> in.<Outcome<?>>get(0).succeeded() ? 7 : 0);
    builder.task("last").reads("orZero").returns(in -> "" + in.get(0));
    assertThat(run(builder.build().bind(List.of(0, 1, 2)))).isEqualTo("{0=0, 1=7}");
  }

  @Test
  void aKeysFailedConditionIsNothingToAGatherThatALaterOneSkips() {
    builder.input("keys");
    builder.task("liquid").each("keys").returns(in -> 1 / number(in, 0) > 0);
    builder.task("open").returns(in -> false);
    builder.task("price").each("keys").when("liquid").when("open").returns(in -> 1);
    builder.task("last").reads("price").optional().returns(in -> "" + in.get(0));
    assertThat(run(builder.build().bind(List.of(0, 1)))).isEqualTo("Optional.empty");
  }

  @Test
  void aTaskThatRunsThoughNoKeyReadsItMayFail() {
    builder.input("keys");
    builder.task("model").reads("keys").returns(in -> in.<List<?>>get(0).get(2));
    builder.task("low").each("keys").returns(in -> number(in, 0) == 0);
    builder.task("high").each("keys").returns(in -> number(in, 0) == 1);
    builder.task("score").each("keys").reads("model").when("low").when("high").returns(in -> 1);
    builder.task("last").reads("score").returns(in -> "" + in.get(0));
    assertThat(run(builder.build().bind(List.of(0, 1)))).isEqualTo("{}");
  }

  @Test
  void aConditionThatIsNullFailsTheRun() {
    builder.input("on");
    builder.task("last").when("on").returns(in -> 1);
    var failure =
        assertThrows(TaskFailedException.class, () -> run(builder.build().bind((Object) null)));
    assertThat(failure)
        .hasMessageThat()
        .contains("'on' is null, but a condition must be true or false");
  }

  @Test
  void aMappedConditionNeedsATaskWithItsAxes() {
    builder.task("even").each(builder.input("keys")).returns(in -> true);
    var refusal =
        assertThrows(
            IllegalArgumentException.class,
            () -> builder.task("last").when("even").returns(in -> 1));
    assertThat(refusal)
        .hasMessageThat()
        .contains("must be mapped over [keys], as its condition 'even' is");
  }
}
