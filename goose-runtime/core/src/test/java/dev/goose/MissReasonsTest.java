package dev.goose;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.history.Warnings;
import dev.goose.internal.cache.CacheStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What GOOSE says of a miss or a failure is true. */
class MissReasonsTest extends CacheFixture {
  @RegisterExtension final Warnings warnings = new Warnings();

  @Test
  void aChangedInputIsBlamedAndAKeyThatWasDroppedIsNot() {
    run(scaled().bind(List.of(1, 2, 3), 10));
    run(scaled().bind(List.of(1, 2), 20));

    assertThat(cache("last")).isEqualTo("2 misses: input 'factor' changed");
  }

  @Test
  void eachKeyHasItsOwnCause() {
    var builder = Blueprint.builder("P");
    builder.task("last").eachValue(builder.input("prices")).cache().returns(in -> in.get(0));
    Blueprint<Object> blueprint = builder.build();
    run(blueprint.bind(Map.of("a", 1, "b", 2, "c", 3)));

    run(blueprint.bind(Map.of("a", 1, "b", 5)));
    assertThat(cache("last")).isEqualTo("1 hit, 1 miss: the result of 'value(prices)' changed");
    run(blueprint.bind(Map.of("a", 1, "b", 5, "d", 4)));
    assertThat(cache("last")).isEqualTo("2 hits, 1 miss: the keys of 'prices' changed");
  }

  @Test
  void aChangeIsStillNamedAfterARunForOtherOutputsHasSeenIt() {
    var builder = Blueprint.builder("P");
    var n = builder.input("n");
    var other = builder.task("other").reads(n).cache().returns(in -> in.get(0));
    builder.task("last").reads(n).cache().returns(in -> in.get(0));
    Blueprint<Object> blueprint = builder.build();
    run(blueprint.bind(1));
    try (Goose goose = Fixtures.builder(folder).build()) {
      goose.run(blueprint.bind(2), other);
    }
    run(blueprint.bind(2));

    assertThat(cache("last")).isEqualTo("miss: input 'n' changed");
  }

  @Test
  void anEvictedResultIsSaidToBeEvicted() {
    settings = builder -> builder.cacheLimit(1_000);
    run(scaled().bind(Fixtures.range(30), 1));
    run(scaled().bind(Fixtures.range(29), 1));

    assertThat(cache("last"))
        .endsWith("misses: it was evicted, to keep the cache within its limit");
  }

  @Test
  void aResultThatCouldNotBeStoredIsSaidToBe() {
    Flow<Object> flow = single(in -> new Object()).bind(0);
    run(flow);
    run(flow);

    assertThat(cache("last")).startsWith("miss: its result could not be stored: a plain Object");
  }

  @Test
  void theCacheGivesUpItsOldestResultsForScratchSpace() throws IOException {
    run(scaled().bind(List.of(1, 2, 3), 1));
    List<Path> entries = entries();
    assertThat(entries.get(1).toFile().setLastModified(0)).isTrue();

    assertThat(new CacheStore(folder.resolve("cache")).makeRoom(Files.size(entries.get(1))))
        .isTrue();
    assertThat(entries()).containsExactly(entries.get(0), entries.get(2));
    run(scaled().bind(List.of(1, 2, 3), 1));
    assertThat(cache("last"))
        .isEqualTo("2 hits, 1 miss: it was evicted, as the disk was nearly full");
  }

  @Test
  void failuresThatOutcomesTookAreLoggedOnceWithACountAndTheFirstCause() {
    var builder = Blueprint.builder("P");
    builder.task("inverse").each(builder.input("x")).returns(in -> 1 / (in.<Integer>get(0) % 2));
    builder.task("last").outcomes("inverse").returns(in -> in.<Map<?, ?>>get(0).size());
    settings = Goose.Builder::onCallingThread;
    run(builder.build().bind(Fixtures.range(6)));

    assertThat(warnings.all()).hasSize(1);
    assertThat(warnings.all().get(0))
        .containsMatch("3 failures.*'inverse' failed for key 0.*by zero");
  }

  private static Blueprint<Object> scaled() {
    var builder = Blueprint.builder("P");
    builder
        .task("last")
        .each(builder.input("keys"))
        .reads(builder.input("factor"))
        .cache()
        .returns(in -> in.<Integer>get(0) * in.<Integer>get(1));
    return builder.build();
  }
}
