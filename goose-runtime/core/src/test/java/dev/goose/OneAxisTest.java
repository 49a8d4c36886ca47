package dev.goose;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.flow.Blueprint;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OneAxisTest extends LanguageFixture {
  private void scores() {
    builder.input("symbols");
    builder.input("spans");
    builder
        .task("score")
        .each("symbols")
        .each("spans")
        .cross()
        .returns(in -> "" + in.get(0) + in.get(1));
  }

  @ParameterizedTest
  @EnumSource
  void eitherAxisCanBeGatheredOrFolded(Where where) {
    use(where);
    scores();
    builder.task("bySymbol").reads("score").along("spans").returns(in -> "" + in.get(0));
    builder
        .task("bySpan")
        .reduces("score")
        .along("symbols")
        .returns(in -> in.get(0) + "+" + in.get(1));
    builder
        .task("last")
        .reads("bySymbol")
        .reads("bySpan")
        .returns(in -> in.get(0) + " " + in.get(1));
    Blueprint<Object> both = builder.build();
    assertThat(run(both.bind(List.of("a", "b", "c"), List.of(2, 1))))
        .isEqualTo("{a={2=a2, 1=a1}, b={2=b2, 1=b1}, c={2=c2, 1=c1}} {2=a2+b2+c2, 1=a1+b1+c1}");
    assertThat(run(both.bind(List.of("a"), List.of()))).isEqualTo("{a={}} {}");
  }

  @Test
  void aNewSymbolLeavesTheOthersHits() {
    scores();
    builder
        .task("best")
        .reads("score")
        .along("spans")
        .cache()
        .returns(in -> noted(in, "" + in.get(0)));
    builder.task("last").reads("best").returns(in -> "" + in.get(0));
    Blueprint<Object> best = builder.build();
    run(best.bind(List.of("a"), List.of(1, 2)));
    assertThat(run(best.bind(List.of("b", "a"), List.of(1, 2))))
        .isEqualTo("{b={1=b1, 2=b2}, a={1=a1, 2=a2}}");
    assertThat(CALLS).containsExactly("best[b]");
  }
}
