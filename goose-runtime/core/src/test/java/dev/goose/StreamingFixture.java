package dev.goose;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.Range;
import dev.goose.annotations.DataFile;
import dev.goose.annotations.TaskContext;
import dev.goose.flow.Arguments;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.flow.TaskBuilder;
import dev.goose.graph.Graph;
import dev.goose.plan.Plan;
import dev.goose.report.RunListener;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * How observed values stream, wherever tasks run. Most of the values here are scratch files, since
 * a run's report says exactly how many of those were alive at once.
 */
@Timeout(120)
abstract class StreamingFixture {
  static final int DAYS = 32;
  static final int FEW = 10;
  static final Output<Object, Object> LAST = Output.named("last");

  /** The sum over all days, each of which starts with its own number. */
  static final int TOTAL = DAYS * (DAYS - 1) / 2;

  private static int scale = 1;

  @TempDir Path folder;

  final Blueprint.Builder<Object> pipeline = Blueprint.builder("Days");
  long mostHeldBytes;
  Results<Object> results;
  Consumer<String> onSuccess = call -> {};
  private final Queue<String> calls = new ConcurrentLinkedQueue<>();

  interface Reading {
    int value();
  }

  record Plain(int value) implements Reading {}

  record Scaled(int raw) implements Reading {
    @Override
    public int value() {
      return raw * scale;
    }
  }

  abstract Goose.Builder placed(Goose.Builder builder);

  @BeforeEach
  void writeTheDays() throws IOException {
    pipeline.input("days");
    pipeline.input("source");
    for (int day = 0; day < DAYS; day++) {
      set(day, day);
    }
  }

  @Test
  void aChangedValueMissesForItsKeyAlone() throws IOException {
    ticks();
    pipeline.task("summary").each("ticks").cache().returns(in -> number(in.get(0)));
    sum("summary");
    Flow<Object> flow = flow();

    assertStreams(flow, TOTAL);
    assertThat(callsOf("summary")).hasSize(DAYS);
    assertStreams(flow, TOTAL);
    assertThat(callsOf("ticks")).hasSize(DAYS);
    assertThat(callsOf("summary")).isEmpty();
    set(7, 107);
    assertStreams(flow, TOTAL + 100);
    assertThat(callsOf("summary")).containsExactly("summary[7]");
    assertThat(results.explain())
        .contains("summary: 31 hits, 1 miss: the result of 'ticks' changed");
    Graph calls = Plan.unfused(Plan.of(results.plan()).graph()).toGraph();
    assertThat(
            calls.nodes().stream().filter(call -> call.attributes().containsKey("cache")).count())
        .isEqualTo(DAYS - 1);
  }

  @Test
  void aHitSkipsTheChainBeforeItAndWhatOnlyThatReads() throws IOException {
    pipeline.task("rate").each("days").returns(in -> 2);
    ticks();
    pipeline.task("copy").each("ticks").writesFiles().returns(in -> file(in, number(in.get(0))));
    pipeline.task("parsed").each("copy").cache().returns(in -> number(in.get(0)));
    pipeline
        .task("priced")
        .each("parsed")
        .each("rate")
        .returns(in -> in.<Integer>get(0) * in.<Integer>get(1));
    pipeline.task("summary").each("priced").cache().returns(in -> in.get(0));
    sum("summary");
    Flow<Object> flow = flow();

    assertStreams(flow, 2 * TOTAL);
    set(7, 107);
    assertStreams(flow, 2 * TOTAL + 200);
    assertThat(callsOf("rate", "copy", "parsed", "priced", "summary"))
        .containsExactly("rate[7]", "copy[7]", "parsed[7]", "priced[7]", "summary[7]");
  }

  @Test
  void aReaderMayRestOnSeveralStreams() throws IOException {
    ticks();
    pipeline.task("parsed").each("ticks").returns(in -> number(in.get(0)));
    pipeline
        .task("trades")
        .each("days")
        .reads("source")
        .writesFiles()
        .returns(in -> file(in, read(in.get(1), (in.<Integer>get(0) + 1) % DAYS)));
    pipeline
        .task("summary")
        .each("parsed")
        .each("trades")
        .cache()
        .returns(in -> in.<Integer>get(0) + number(in.get(1)));
    sum("summary");
    Flow<Object> flow = flow();

    assertStreams(flow, 2 * TOTAL);
    set(7, 107);
    assertStreams(flow, 2 * TOTAL + 200);
    assertThat(callsOf("parsed", "summary"))
        .containsExactly("parsed[6]", "parsed[7]", "summary[6]", "summary[7]");
  }

  @Test
  void valuesStreamIntoAFoldThatACachedTaskReads() throws IOException {
    ticks();
    pipeline.task("total").reduces("ticks").returns(in -> number(in.get(0)) + number(in.get(1)));
    pipeline.task("last").reads("total").cache().returns(in -> in.get(0));
    Flow<Object> flow = flow();

    assertStreams(flow, TOTAL);
    assertStreams(flow, TOTAL);
    assertThat(callsOf("last")).isEmpty();
    set(7, 107);
    assertStreams(flow, TOTAL + 100);
    assertThat(callsOf("ticks")).hasSize(DAYS);
    assertThat(callsOf("last")).hasSize(1);
  }

  @Test
  void aHitAfterAGatherSkipsTheTasksBesideIt() {
    pipeline.task("model").returns(in -> 1000);
    ticks();
    pipeline.task("parsed").each("ticks").returns(in -> number(in.get(0)));
    pipeline
        .task("last")
        .reads("parsed")
        .reads("model")
        .cache()
        .returns(in -> sumOf(in.get(0)) + in.<Integer>get(1));
    Flow<Object> flow = flow();

    assertStreams(flow, TOTAL + 1000);
    assertStreams(flow, TOTAL + 1000);
    assertThat(callsOf("model", "last")).isEmpty();
  }

  @Test
  void valuesStreamThroughAnEarlyPassToAllTheirReaders() {
    ticks();
    pipeline.task("checked").each("ticks").returns(in -> true);
    pipeline.task("summary").each("ticks").cache().returns(in -> number(in.get(0)));
    pipeline
        .task("last")
        .reads("summary")
        .outcomes("checked")
        .cache()
        .returns(in -> sumOf(in.get(0)));
    Flow<Object> flow = flow();

    assertStreams(flow, TOTAL);
    assertStreams(flow, TOTAL);
    assertThat(callsOf("ticks")).hasSize(DAYS);
    assertThat(callsOf("summary", "last")).isEmpty();
  }

  @Test
  void aStoredValueThatHasNotExpiredIsObservedAsItLoads() {
    observed(pipeline.task("ticks").expires(Duration.ofDays(1)));
    pipeline.task("summary").each("ticks").cache().returns(in -> number(in.get(0)));
    sum("summary");
    Flow<Object> flow = flow();

    assertStreams(flow, TOTAL);
    assertStreams(flow, TOTAL);
    assertThat(callsOf("ticks", "summary")).isEmpty();
  }

  @Test
  void valuesThatWaitForAllKeysAreMadeOnce() throws IOException {
    ticks();
    pipeline.task("parsed").each("ticks").cache().returns(in -> number(in.get(0)));
    pipeline.task("total").reads("parsed").returns(in -> sumOf(in.get(0)));
    pipeline
        .task("rest")
        .each("ticks")
        .reads("total")
        .cache()
        .returns(in -> in.<Integer>get(1) - number(in.get(0)));
    sum("rest");
    Flow<Object> flow = flow();

    assertThat(run(flow)).isEqualTo((DAYS - 1) * TOTAL);
    assertThat(run(flow)).isEqualTo((DAYS - 1) * TOTAL);
    assertThat(callsOf("parsed", "rest")).isEmpty();
    set(7, 107);
    assertThat(run(flow)).isEqualTo((DAYS - 1) * (TOTAL + 100));
    assertThat(callsOf("ticks")).hasSize(DAYS);
    assertThat(callsOf("parsed")).containsExactly("parsed[7]");
    assertThat(callsOf("rest")).hasSize(DAYS);
  }

  @Test
  void smallValuesAreHeldSoThatAHitCullsAllBetween() {
    mostHeldBytes = 1_000_000;
    ticks();
    pipeline.task("parsed").each("ticks").returns(in -> number(in.get(0)));
    pipeline.task("last").reads("parsed").cache().returns(in -> sumOf(in.get(0)));
    Flow<Object> flow = flow();

    assertStreams(flow, TOTAL);
    assertThat(run(flow)).isEqualTo(TOTAL);
    assertThat(callsOf("parsed", "last")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void heldValuesAreFreedOnceNothingWillReadThem(boolean hits) throws IOException {
    mostHeldBytes = 1_000_000;
    ticks();
    pipeline.task("summary").each("ticks").cache().returns(in -> number(in.get(0)));
    pipeline.task("total").reads("summary").returns(in -> sumOf(in.get(0)));
    pipeline
        .task("last")
        .reads("total")
        .writesFiles()
        .returns(
            in -> {
              // More than there can be of the others, even if workers copy each.
              for (int made = 0; made < 3 * DAYS; made++) {
                file(in, made);
              }
              return DAYS;
            });
    Flow<Object> flow = flow();
    run(flow);
    for (int day = 0; !hits && day < DAYS; day++) {
      set(day, -1);
    }

    try (Goose goose = goose();
        Run<Object> run = goose.open(flow, LAST)) {
      assertThat(run.get(LAST)).isEqualTo(DAYS);
      assertThat(run.explain()).contains(hits ? "summary: 32 hits" : "summary: 32 misses");
      assertThat(run.report().storage().fileCount().peak()).isAtMost(3 * DAYS + FEW);
    }
  }

  @Test
  void aLazyRunStreamsAndKeepsOnlyWhatLaterRequestsRead() {
    ticks();
    pipeline.task("summary").each("ticks").cache().returns(in -> number(in.get(0)));
    sum("summary");
    Output<Object, Integer> count =
        pipeline.task("count").reads("summary").cache().returns(in -> in.<Map<?, ?>>get(0).size());
    Flow<Object> flow = flow();

    for (int misses : List.of(DAYS, 0)) {
      try (Goose goose = goose();
          Run<Object> run = goose.open(flow, LAST, count)) {
        assertThat(run.get(count)).isEqualTo(DAYS);
        assertThat(run.get(LAST)).isEqualTo(TOTAL);
        assertThat(callsOf("ticks")).hasSize(DAYS);
        assertThat(callsOf("summary")).hasSize(misses);
        assertThat(run.report().storage().fileCount().peak()).isAtMost(FEW);
      }
    }
  }

  @Test
  void anUnexpectedRequestObservesAfreshWhatWasFreed() throws IOException {
    ticks();
    pipeline.task("summary").each("ticks").cache().returns(in -> number(in.get(0)));
    sum("summary");
    Output<Object, Map<Integer, Integer>> other =
        pipeline.task("other").each("ticks").cache().returns(in -> -number(in.get(0)));
    Flow<Object> flow = flow();

    try (Goose goose = goose()) {
      try (Run<Object> run = goose.open(flow, LAST)) {
        assertThat(run.get(LAST)).isEqualTo(TOTAL);
        set(7, 107);
        assertThat(run.get(other)).containsEntry(7, -107);
      }
      set(7, 7);
      assertThat(goose.run(flow, other)).containsEntry(7, -7);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1_000_000})
  void keysRestOnTheCodeAndTheStaticFieldsOfEachValuesOwnClass(long heldLater) {
    pipeline
        .task("reading")
        .each("days")
        .reads("source")
        .returns(
            in -> {
              int value = read(in.get(1), in.get(0));
              return value == 7
                  ? new Scaled(value)
                  : value == 8 ? (IntSupplier & Serializable) () -> value : new Plain(value);
            });
    pipeline
        .task("summary")
        .each("reading")
        .cache()
        .returns(
            in ->
                in.<Object>get(0) instanceof Reading reading
                    ? reading.value()
                    : in.<IntSupplier>get(0).getAsInt());
    sum("summary");
    Flow<Object> flow = flow();

    assertThat(run(flow)).isEqualTo(TOTAL);
    mostHeldBytes = heldLater;
    assertThat(run(flow)).isEqualTo(TOTAL);
    assertThat(callsOf("summary")).isEmpty();
    scale = 2;
    try {
      assertThat(run(flow)).isEqualTo(TOTAL + 7);
      assertThat(callsOf("summary")).containsExactly("summary[7]");
    } finally {
      scale = 1;
    }
  }

  @Test
  void aPathInAStreamedValueStandsForItsFile() throws IOException {
    pipeline
        .task("found")
        .each("days")
        .reads("source")
        .returns(
            in -> Files.exists(Path.of(in.<String>get(1))) ? pathOf(in.get(1), in.get(0)) : null);
    pipeline
        .task("summary")
        .each("found")
        .cache()
        .returns(in -> Integer.parseInt(Files.readString(in.get(0))));
    sum("summary");
    Flow<Object> flow = flow();

    assertThat(run(flow)).isEqualTo(TOTAL);
    set(7, 107);
    assertThat(run(flow)).isEqualTo(TOTAL + 100);
    assertThat(callsOf("summary")).containsExactly("summary[7]");
  }

  @Test
  void aFileThatAStreamedTaskWritesIsNeverHiddenByAHit() throws IOException {
    Path rates = Files.writeString(folder.resolve("rates"), "0");
    String name = rates.toString();
    pipeline.input("rates");
    pipeline
        .task("ticks")
        .each("days")
        .reads("source")
        .returns(
            in -> {
              if (read(in.get(1), in.get(0)) < 0) {
                Files.writeString(Path.of(name), "1");
              }
              return in.get(0);
            });
    pipeline
        .task("summary")
        .each("ticks")
        .reads("rates")
        .cache()
        .returns(in -> Integer.parseInt(Files.readString(in.get(1))));
    sum("summary");
    Flow<Object> flow =
        pipeline.build().bind(List.of(7), folder.resolve("source").toString(), rates);

    assertThat(run(flow)).isEqualTo(0);
    assertThat(run(flow)).isEqualTo(0);
    assertThat(callsOf("summary")).isEmpty();
    set(7, -1);
    assertThat(run(flow)).isEqualTo(1);
  }

  /** Returns the number of a day, in a way that no key can follow. */
  static int read(String source, int day) throws IOException {
    return Integer.parseInt(Files.readString(pathOf(source, day)));
  }

  void set(int day, int value) throws IOException {
    Files.createDirectories(folder.resolve("source"));
    Files.writeString(pathOf(folder.resolve("source").toString(), day), "" + value);
  }

  void sum(String task) {
    pipeline.task("last").reads(task).returns(in -> sumOf(in.get(0)));
  }

  Flow<Object> flow() {
    return pipeline.build().bind(Fixtures.range(DAYS), folder.resolve("source").toString());
  }

  Object run(Flow<Object> flow) {
    try (Goose goose = goose()) {
      results = goose.run(flow);
      return results.get(LAST);
    }
  }

  /** Returns the calls that the latest {@link Goose} has made of some tasks. */
  List<String> callsOf(String... tasks) {
    return calls.stream()
        .filter(call -> List.of(tasks).contains(call.substring(0, call.indexOf('['))))
        .toList();
  }

  private Goose goose() {
    calls.clear();
    RunListener listener =
        new RunListener() {
          @Override
          public void taskStarted(TaskContext call) {
            calls.add(call.task() + call.keys());
          }

          @Override
          public void taskSucceeded(TaskContext call, Duration elapsed) {
            onSuccess.accept(call.task() + call.keys());
          }
        };
    return placed(Fixtures.builder(folder).mostHeldBytes(mostHeldBytes).listener(listener)).build();
  }

  private void assertStreams(Flow<Object> flow, int expected) {
    assertThat(run(flow)).isEqualTo(expected);
    assertThat(results.report().storage().fileCount().peak()).isIn(Range.closed(1L, (long) FEW));
  }

  private void ticks() {
    observed(pipeline.task("ticks"));
  }

  private static void observed(TaskBuilder<Object> task) {
    task.each("days")
        .reads("source")
        .writesFiles()
        .returns(in -> file(in, read(in.get(1), in.get(0))));
  }

  private static Path pathOf(String source, int day) {
    return Path.of(source, day + ".txt");
  }

  private static DataFile file(Arguments in, int value) throws IOException {
    DataFile file = in.scratch().create("value.txt");
    Files.writeString(file.path(), "" + value);
    return file;
  }

  private static int number(Object value) throws IOException {
    return value instanceof DataFile file
        ? Integer.parseInt(Files.readString(file.path()))
        : (Integer) value;
  }

  private static int sumOf(Map<Integer, Integer> values) {
    return values.values().stream().mapToInt(value -> value).sum();
  }
}
