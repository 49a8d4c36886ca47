package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeepGoingTest extends LanguageFixture {
  private static final Unseen<Boolean> BROKEN = new Unseen<>();

  private Blueprint<Object> charts() {
    BROKEN.set(true);
    builder.input("keys");
    builder.task("chart").returns(in -> noted(in, 1) / (BROKEN.get() ? 0 : 1));
    builder.task("page").reads("chart").returns(in -> noted(in, "page"));
    builder
        .task("work")
        .each("keys")
        .cache()
        .returns(in -> noted(in, 6) / (BROKEN.get() ? number(in, 0) % 2 : 1));
    builder.task("optional").each("keys").returns(in -> 1 / number(in, 0));
    builder
        .task("last")
        .reads("work")
        .outcomes("optional")
        .returns(in -> noted(in, "" + in.get(0)));
    return builder.build();
  }

  private Goose keepGoing() {
    CALLS.clear();
    return settings.apply(Fixtures.builder(folder)).keepGoing().build();
  }

  @ParameterizedTest
  @EnumSource
  void allElseFinishesAndIsCachedAndThenEveryFailureIsThrown(Where where) {
    use(where);
    Flow<Object> flow = charts().bind(List.of(0, 1, 2, 3));
    try (Goose goose = keepGoing()) {
      var thrown = assertThrows(TaskFailedException.class, () -> goose.run(flow));
      assertThat(thrown.failures().stream().map(each -> each.task() + each.keys()).toList())
          .containsExactly("chart[]", "work[0]", "work[2]");
      assertThat(thrown).hasMessageThat().startsWith("3 calls failed:");
      BROKEN.set(false);
      CALLS.clear();
      assertThat(goose.run(flow).get(LAST)).isEqualTo("{0=6, 1=6, 2=6, 3=6}");
      assertThat(callsOf("work")).containsExactly("work[0]", "work[2]");
    }
  }

  @Test
  void noOutcomeTakesFailuresThatPassedThroughATaskWithoutKeys() {
    builder.input("keys");
    builder.task("own").each("keys").returns(in -> 1 / (number(in, 0) / 10));
    builder.task("shared").each("keys").returns(in -> 1 / (number(in, 0) / 10));
    builder.task("total").reads("shared").returns(in -> "total");
    builder.task("both").each("own").reads("total").returns(in -> "both");
    builder.task("last").outcomes("both").returns(in -> "last");
    Flow<Object> flow = builder.build().bind(List.of(1, 2));
    try (Goose goose = keepGoing()) {
      var thrown = assertThrows(TaskFailedException.class, () -> goose.run(flow));
      assertThat(thrown.failures().stream().map(each -> each.task() + each.keys()).toList())
          .containsAtLeast("shared[1]", "shared[2]");
    }
  }

  @Test
  void aLazyRunTriesAFailedTaskAgain() {
    Output<Object, Object> page = Output.named("page");
    try (Goose goose = keepGoing();
        Run<Object> run = goose.open(charts().bind(List.of()))) {
      assertThat(assertThrows(TaskFailedException.class, () -> run.get(page)).task())
          .isEqualTo("chart");
      BROKEN.set(false);
      assertThat(run.get(page)).isEqualTo("page");
    }
  }
}
