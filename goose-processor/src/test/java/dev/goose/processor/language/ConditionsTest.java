package dev.goose.processor.language;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.SkippedException;
import dev.goose.flow.Flow;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class ConditionsTest extends LanguageFixture {
  private final Collection<String> log = new ConcurrentLinkedQueue<>();

  @Test
  void anOptionalIsEmptyOnlyIfItsSourceIsSkipped() {
    assertThat(goose.run(of(9), ConditionsGraph.SHOWN)).isEqualTo("3.0");
    assertThat(goose.run(of(-9), ConditionsGraph.SHOWN)).isEqualTo("none");
  }

  @Test
  void conditionsAreAskedInTheOrderOfTheSource() {
    SkippedException skipped =
        assertThrows(SkippedException.class, () -> goose.run(of(), ConditionsGraph.ROOT));
    assertThat(skipped.condition()).isEqualTo("some");
    assertThat(log).isEmpty();
  }

  @Test
  void aMappedConditionSkipsKeysOfASubPipeline() {
    Flow<Conditions> flow = of(6, 3, 10);
    assertThat(goose.run(flow, ConditionsGraph.HALF)).containsExactly(6, 3, 10, 5).inOrder();
    assertThat(goose.run(flow, ConditionsGraph.NEXT)).containsExactly(6, 3, 3, 10, 10, 5).inOrder();
    assertThat(goose.run(flow, ConditionsGraph.HALVES)).isEqualTo(8);
  }

  private Flow<Conditions> of(Integer... numbers) {
    return ConditionsGraph.of(new Conditions.Inputs(List.of(numbers), Optional.of("none"), log));
  }
}
