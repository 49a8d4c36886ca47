package dev.goose.processor.language;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.flow.Flow;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class SubPipelinesTest extends LanguageFixture {
  private final Flow<Library> flow = of("a bc/def", "gh");

  @Test
  void onePipelineIsUsedTwiceUnderOtherNames() {
    assertThat(goose.run(flow, LibraryGraph.BOTH)).isEqualTo("2 5");
    assertThat(goose.run(flow, LibraryGraph.OF_TITLE))
        .isEqualTo(new Library.OfTitle(2, "ofTitle/path"));
  }

  @Test
  void aMappedOutputArrivesAsAPlainMap() {
    assertThat(goose.run(flow, LibraryGraph.SQUARED)).containsExactly("go", 4, "far", 9).inOrder();
  }

  @Test
  void fansOutInsideAFanOutInsideAFanOut() {
    assertThat(goose.run(flow, LibraryGraph.LETTERS))
        .containsExactly("a bc/def", Map.of("a bc", 3, "def", 3), "gh", Map.of("gh", 2));
  }

  @Test
  void aFailurePassesOutThroughEveryLevel() {
    assertThat(goose.run(of("good", "so/so bad"), LibraryGraph.READABLE))
        .containsExactly(true, false)
        .inOrder();
  }

  @Test
  void aSideEffectInsideCanBeAwaitedOutside() {
    assertThat(goose.run(flow, LibraryGraph.SHELVED)).isEqualTo(2);
  }

  @Test
  void crossesAxes() {
    assertThat(goose.run(flow, LibraryGraph.SAME))
        .containsExactly("gh", Map.of("a bc/def", false, "gh", true));
  }

  private static Flow<Library> of(String... books) {
    return LibraryGraph.of(
        new Library.Inputs(List.of(books), "gh", "go far", new ConcurrentLinkedQueue<>()));
  }
}
