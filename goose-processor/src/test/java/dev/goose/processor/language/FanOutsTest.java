package dev.goose.processor.language;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.GooseException;
import dev.goose.flow.Flow;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class FanOutsTest extends LanguageFixture {
  private final Flow<FanOuts> flow = of("xyz", "a", "bc");

  @Test
  void pairsByKeyAndGathersInTheCollectionsOrder() {
    assertThat(goose.run(flow, FanOutsGraph.LENGTH))
        .containsExactly("xyz", 3, "a", 1, "bc", 2)
        .inOrder();
    assertThat(goose.run(flow, FanOutsGraph.GATHERED)).isEqualTo("[xyz:3, a:1, bc:2]");
  }

  @Test
  void componentsOfAMappedRecordAreMapped() {
    assertThat(goose.run(flow, FanOutsGraph.LAST)).containsExactly("xyz", 'z', "a", 'a', "bc", 'c');
  }

  @Test
  void aPlainMapGivesItsValuesUnderItsKeys() {
    assertThat(goose.run(flow, FanOutsGraph.ROW)).containsExactly("x", "x=2", "y", "y=3");
  }

  @Test
  void crossedAxesNestInTheOrderOfTheParameters() {
    Map<Number, Map<String, String>> repeated = goose.run(of("a", "bc"), FanOutsGraph.REPEATED);
    assertThat(repeated)
        .containsExactly(1, Map.of("a", "a", "bc", "bc"), 2, Map.of("a", "aa", "bc", "bcbc"));
    Map<String, Map<Number, Integer>> extra = goose.run(of("a", "bc"), FanOutsGraph.EXTRA);
    assertThat(extra).containsExactly("a", Map.of(1, 0, 2, 1), "bc", Map.of(1, 0, 2, 2));
  }

  @Test
  void reducesInKeyOrderOverEveryAxis() {
    assertThat(goose.run(flow, FanOutsGraph.JOINED)).isEqualTo("xyz:3 a:1 bc:2");
    assertThat(goose.run(flow, FanOutsGraph.ALL_EXTRA)).isEqualTo(6);
  }

  @Test
  void anEmptyCollectionGathersButDoesNotReduce() {
    assertThat(goose.run(of(), FanOutsGraph.GATHERED)).isEqualTo("[]");
    assertThrows(GooseException.class, () -> goose.run(of(), FanOutsGraph.JOINED));
  }

  @Test
  void outcomesReceiveAFailureFromUpTheChain() {
    assertThat(goose.run(flow, FanOutsGraph.VERDICTS))
        .containsExactly("3", "share[a]", "6")
        .inOrder();
  }

  @Test
  void outcomesThatATaskReturnsAreNotWrappedAgain() {
    assertThat(goose.run(flow, FanOutsGraph.OWN_SUM)).isEqualTo(6);
  }

  @Test
  void afterWaitsForTheSameKeyOrForAll() {
    assertThat(goose.run(of("a", "b"), FanOutsGraph.NOTED)).containsExactly("a", true, "b", true);
    assertThat(goose.run(flow, FanOutsGraph.ALL_NOTED)).isEqualTo(3);
  }

  private static Flow<FanOuts> of(String... words) {
    return FanOutsGraph.of(
        new FanOuts.Inputs(List.of(words), List.of(1, 2), new ConcurrentLinkedQueue<>()));
  }
}
