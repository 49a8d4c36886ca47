package dev.goose.processor.language;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.flow.Flow;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecurrencesTest extends LanguageFixture {
  @Test
  void componentsAreCarriedFromKeyToKey() {
    assertThat(goose.run(of(1, 2, 3, 4, 5), RecurrencesGraph.HIGH).values())
        .containsExactly(1, 2, 3, 5, 8)
        .inOrder();
  }

  @Test
  void aLoopStartsFromItsValueForTheKeyBefore() {
    assertThat(goose.run(of(3, 30, 31), RecurrencesGraph.POWER))
        .containsExactly(3, 4, 30, 32, 31, 64);
  }

  @Test
  void aLoopThatPassesItsLimitFailsItsKeyAndThoseAfter() {
    assertThat(goose.run(of(3, 999, 5), RecurrencesGraph.POWER_OR_ZERO))
        .containsExactly(3, 4, 999, 0, 5, 0);
  }

  @Test
  void oneAxisIsFollowedGatheredOrFolded() {
    assertThat(goose.run(of(1, 2), RecurrencesGraph.HISTORY))
        .containsExactly("a", "a1 a12", "bc", "bc1 bc12");
    assertThat(goose.run(of(1, 2), RecurrencesGraph.DAILY))
        .containsExactly(1, "a1 bc1", 2, "a12 bc12");
  }

  @Test
  void ofAxesWithKeysAlikeTheLastIsGathered() {
    assertThat(goose.run(of(3), RecurrencesGraph.OVER_SCALES).get("bc"))
        .containsExactly(3, "{10=60, 100=600}");
    assertThat(goose.run(of(3), RecurrencesGraph.OVER_WORDS_AND_SCALES))
        .containsExactly(3, "{10=60, 100=600}");
  }

  private static Flow<Recurrences> of(Integer... days) {
    return RecurrencesGraph.of(
        new Recurrences.Inputs(List.of("a", "bc"), List.of(days), List.of(10, 100), 0));
  }
}
