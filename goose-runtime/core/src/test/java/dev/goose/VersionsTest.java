package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.DataFile;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.internal.cache.CacheStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One result never mixes two versions of a value, even where no key can see why they differ. */
class VersionsTest extends CacheFixture {
  private static final Unseen<Integer> DRAW = new Unseen<>();
  private static final Unseen<Boolean> BROKEN = new Unseen<>();

  @BeforeEach
  void reset() {
    DRAW.set(1);
    BROKEN.set(false);
    settings = Goose.Builder::onCallingThread;
  }

  @Test
  void resumingDropsAHitThatWasMadeFromAnotherVersion() {
    Flow<Object> flow = halves(false).bind(List.of("a"));
    BROKEN.set(true);
    assertThrows(TaskFailedException.class, () -> run(flow));
    BROKEN.set(false);
    DRAW.set(2);

    assertThat(run(flow)).isEqualTo("{a=2} {a=2}");
    assertThat(cache("train")).isEqualTo("1 miss: 'drawn' gave another value when it ran again");
    DRAW.set(3);
    assertThat(run(flow)).isEqualTo("{a=3} {a=3}");
  }

  @Test
  void resumingKeepsAHitWhoseSourceGivesTheSameAgain() {
    Flow<Object> flow = halves(false).bind(List.of("a"));
    BROKEN.set(true);
    assertThrows(TaskFailedException.class, () -> run(flow));
    BROKEN.set(false);

    assertThat(run(flow)).isEqualTo("{a=1} {a=1}");
    assertThat(CALLS).containsExactly("drawn", "test");
  }

  @Test
  void aFoldWhoseLeavesChangeHasNotGivenTwoValuesForOneKey() {
    var builder = Blueprint.builder("P");
    builder.task("raw").each(builder.input("days")).cache().returns(in -> in.get(0));
    builder
        .task("total")
        .reduces("raw")
        .returns(in -> called("total", in.<Integer>get(0) + in.<Integer>get(1)));
    builder.task("last").reads("total").cache().returns(in -> in.get(0));
    Blueprint<Object> sum = builder.build();
    run(sum.bind(List.of(1, 2, 3)));

    assertThat(run(sum.bind(List.of(1, 2, 3, 4)))).isEqualTo(10);
    assertThat(CALLS).hasSize(3);
    assertThat(run(sum.bind(List.of(1, 2, 3, 4)))).isEqualTo(10);
    assertThat(CALLS).isEmpty();
  }

  @Test
  void noSetOfEvictionsMixesVersions() throws IOException {
    Flow<Object> flow = halves(true).bind(List.of("a", "b"));
    Random random = new Random(1);
    for (int round = 0; round < 30; round++) {
      DRAW.set(round);
      String[] both = ((String) run(flow)).replace(", ", ",").split(" ", -1);
      assertThat(both[0]).isEqualTo(both[1]);
      for (Path entry : entries().stream().sorted().toList()) {
        if (random.nextBoolean()) {
          Files.delete(entry);
        }
      }
      if (round % 3 == 2) {
        new CacheStore(folder.resolve("cache")).clear();
      }
    }
  }

  @Test
  void aDataFileThatIsWrittenDifferentlyCounts() {
    var builder = Blueprint.builder("P");
    builder
        .task("drawn")
        .writesFiles()
        .returns(
            in -> {
              DataFile file = in.scratch().create("a");
              Files.writeString(file.path(), "" + DRAW.get());
              return file;
            });
    builder
        .task("kept")
        .reads("drawn")
        .cache()
        .returns(in -> Files.readString(in.<DataFile>get(0).path()));
    builder
        .task("last")
        .reads("drawn")
        .reads("kept")
        .returns(in -> Files.readString(in.<DataFile>get(0).path()) + in.get(1));
    Flow<Object> flow = builder.build().bind();
    run(flow);
    assertThat(run(flow)).isEqualTo("11");
    assertThat(cache("kept")).isEqualTo("hit");

    DRAW.set(2);
    assertThat(run(flow)).isEqualTo("22");
  }

  @Test
  void aLazyRunSaysSoIfItHasAlreadyReturnedTheOtherVersion() {
    Flow<Object> flow = halves(false).bind(List.of("a"));
    Output<Object, Object> train = Output.named("train");
    try (Goose goose = Fixtures.builder(folder).build()) {
      goose.run(flow, train);
      DRAW.set(2);
      try (Run<Object> run = goose.open(flow, train, LAST)) {
        assertThat(run.get(train)).isEqualTo(Map.of("a", 1));
        assertThat(assertThrows(GooseException.class, () -> run.get(LAST)))
            .hasMessageThat()
            .contains("'drawn' gave another value");
      }
    }
    assertThat(run(flow)).isEqualTo("{a=2} {a=2}");
  }

  @Test
  void aSetThatChanceOrdersKeepsTheOrderThatItsHitsSaw() {
    var builder = Blueprint.builder("P");
    builder
        .task("rows")
        .returns(in -> new HashSet<>(IntStream.range(0, 50).mapToObj(Row::new).toList()));
    builder.task("kept").reads("rows").cache().returns(in -> in.get(0).toString());
    builder
        .task("last")
        .reads("rows")
        .reads("kept")
        .returns(in -> in.get(0).toString().equals(in.get(1)));
    Flow<Object> flow = builder.build().bind();
    run(flow);

    assertThat(run(flow)).isEqualTo(true);
    assertThat(cache("kept")).isEqualTo("hit");
  }

  /** It hashes by identity, so each set of them has an order of its own. */
  private static final class Row {
    private final int number;

    Row(int number) {
      this.number = number;
    }

    @Override
    public String toString() {
      return Integer.toString(number);
    }
  }

  private static Blueprint<Object> halves(boolean cached) {
    var builder = Blueprint.builder("P");
    var drawn = builder.task("drawn").each(builder.input("keys"));
    (cached ? drawn.cache() : drawn).returns(in -> called("drawn", DRAW.get()));
    builder.task("train").each("drawn").cache().returns(in -> called("train", in.get(0)));
    builder
        .task("test")
        .each("drawn")
        .cache()
        .returns(
            in -> {
              if (BROKEN.get()) {
                throw new IOException("disk full");
              }
              return called("test", in.get(0));
            });
    builder.task("last").reads("train").reads("test").returns(in -> in.get(0) + " " + in.get(1));
    return builder.build();
  }
}
