package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.TaskBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LoopTest extends LanguageFixture {
  private static final Unseen<Integer> DIES_AT = new Unseen<>();
  private static final Unseen<Path> FOUND = new Unseen<>();

  @BeforeEach
  void reset() {
    DIES_AT.set(-1);
  }

  private static Blueprint<Object> count(boolean cached) {
    var count = Blueprint.builder("Count");
    count.input("n");
    count.input("target");
    TaskBuilder<Object> next = count.task("next").reads("n");
    (cached ? next.cache() : next)
        .returns(in -> noted(in, number(in, 0) + 1 + 0 / (number(in, 0) - DIES_AT.get())));
    count
        .task("settled")
        .reads("next")
        .reads("target")
        .returns(in -> number(in, 0) >= number(in, 1));
    return count.build();
  }

  private Blueprint<Object> countTo(boolean cached, int limit) {
    builder.input("start");
    builder.input("target");
    builder
        .task("last")
        .reads("start")
        .reads("target")
        .uses(count(cached), "n", "target")
        .loops("n", "settled", limit)
        .output("next");
    return builder.build();
  }

  @ParameterizedTest
  @EnumSource
  void itRunsJustTheRoundsThatItNeeds(Where where) {
    use(where);
    assertThat(run(countTo(false, Integer.MAX_VALUE).bind(0, 700))).isEqualTo(700);
    assertThat(CALLS).hasSize(700);
  }

  @Test
  void oldRoundsAreFreed() {
    var round = Blueprint.builder("Round");
    round
        .task("next")
        .reads(round.input("state"))
        .returns(in -> new byte[in.<byte[]>get(0).length + 1]);
    round.task("settled").reads("next").returns(in -> in.<byte[]>get(0).length == 100_500);
    builder
        .task("grown")
        .reads(builder.input("first"))
        .uses(round.build(), "state")
        .loops("state", "settled", 500)
        .output("next");
    builder.task("last").reads("grown").returns(in -> in.<byte[]>get(0).length);
    assertThat(run(builder.build().bind(new byte[100_000]))).isEqualTo(100_500);
    assertThat(report.storage().bytes().peak()).isLessThan(1_000_000);
  }

  @Test
  void passingTheLimitIsAFailure() {
    Blueprint<Object> loop = countTo(false, 5);
    assertThat(run(loop.bind(0, 5))).isEqualTo(5);
    var failure = assertThrows(TaskFailedException.class, () -> run(loop.bind(0, 6)));
    assertThat(failure.task()).isEqualTo("last");
    assertThat(failure).hasMessageThat().contains("has not settled after its limit of 5 rounds");
  }

  @ParameterizedTest
  @EnumSource
  void aLoopOfCachedTasksResumes(Where where) {
    use(where);
    Blueprint<Object> loop = countTo(true, 100);
    DIES_AT.set(3);
    assertThat(assertThrows(TaskFailedException.class, () -> run(loop.bind(0, 5))).keys())
        .containsExactly(4);
    DIES_AT.set(-1);
    assertThat(run(loop.bind(0, 5))).isEqualTo(5);
    assertThat(CALLS).containsExactly("last/next[4]", "last/next[5]");
    assertThat(run(loop.bind(1, 5))).isEqualTo(5);
    assertThat(CALLS).hasSize(4);
  }

  @Test
  void aKeyBeforeWithinARoundIsPartOfItsReadersKey() {
    var round = Blueprint.builder("Round");
    round.input("state");
    round.input("scale");
    round.task("days").returns(in -> List.of(1, 2));
    round.task("price").each("days").reads("scale").returns(in -> number(in, 0) * number(in, 1));
    round
        .task("yesterday")
        .each("days")
        .previous("price", "state")
        .cache()
        .returns(in -> in.get(1));
    round.task("next").reduces("yesterday").returns(in -> in.get(1));
    round.task("settled").returns(in -> true);
    builder.input("scale");
    builder.task("zero").returns(in -> 0);
    builder
        .task("last")
        .reads("zero")
        .reads("scale")
        .uses(round.build(), "state", "scale")
        .loops("state", "settled", 1)
        .output("next");
    Blueprint<Object> lagged = builder.build();
    assertThat(run(lagged.bind(10))).isEqualTo(10);
    assertThat(run(lagged.bind(20))).isEqualTo(20);
  }

  @Test
  void aFileThatOneRoundFindsIsPartOfTheNextRoundsKeys() throws IOException {
    FOUND.set(folder.resolve("found"));
    var round = Blueprint.builder("Round");
    round.input("state");
    round
        .task("text")
        .reads("state")
        .cache()
        .returns(
            in ->
                in.<List<?>>get(0).isEmpty() ? "" : Files.readString(in.<List<Path>>get(0).get(0)));
    round.task("next").reads("text").returns(in -> List.of(FOUND.get(), in.<String>get(0)));
    round.task("settled").reads("state").returns(in -> !in.<List<?>>get(0).isEmpty());
    builder.task("empty").returns(in -> List.of());
    builder
        .task("loop")
        .reads("empty")
        .uses(round.build(), "state")
        .loops("state", "settled", 2)
        .output("next");
    builder.task("last").reads("loop").returns(in -> in.<List<?>>get(0).get(1));
    Flow<Object> flow = builder.build().bind();
    for (String content : List.of("one", "two", "six")) {
      Files.writeString(FOUND.get(), content);
      assertThat(run(flow)).isEqualTo(content);
    }
  }

  @Test
  void aHitDownstreamRunsNoRound() {
    builder.input("start");
    builder.input("target");
    builder
        .task("loop")
        .reads("start")
        .reads("target")
        .uses(count(false), "n", "target")
        .loops("n", "settled", 9)
        .output("next");
    builder.task("last").reads("loop").cache().returns(in -> in.get(0));
    Blueprint<Object> loop = builder.build();
    assertThat(run(loop.bind(0, 3))).isEqualTo(3);
    assertThat(run(loop.bind(0, 3))).isEqualTo(3);
    assertThat(CALLS).isEmpty();
    assertThat(run(loop.bind(0, 4))).isEqualTo(4);
  }

  @ParameterizedTest
  @EnumSource
  void aMappedLoopMayFanOutAndCarryItsResultToTheNextKey(Where where) {
    use(where);
    var grow = Blueprint.builder("Grow");
    grow.input("size");
    grow.input("target");
    grow.task("parts").reads("size").returns(in -> Fixtures.range(number(in, 0)));
    grow.task("doubled").each("parts").cache().returns(in -> noted(in, 2));
    grow.task("next").reduces("doubled").returns(in -> number(in, 0) + number(in, 1));
    grow.task("log").reads("next").performs(in -> noted(in, null));
    grow.task("settled")
        .reads("next")
        .reads("target")
        .returns(in -> number(in, 0) >= number(in, 1));
    builder.input("targets");
    builder.task("one").returns(in -> 1);
    builder
        .task("size")
        .previous("size", "one")
        .each("targets")
        .uses(grow.build(), "size", "target")
        .loops("size", "settled", 9)
        .output("next");
    builder.task("last").reads("size").returns(in -> "" + in.get(0));
    Blueprint<Object> sizes = builder.build();
    assertThat(run(sizes.bind(List.of(3, 5)))).isEqualTo("{3=4, 5=8}");
    assertThat(callsOf("size/log"))
        .containsExactly("size/log[3, 1]", "size/log[3, 2]", "size/log[5, 1]")
        .inOrder();
    assertThat(run(sizes.bind(List.of(3, 5, 9)))).isEqualTo("{3=4, 5=8, 9=16}");
    assertThat(callsOf("size/doubled")).hasSize(8);
  }
}
