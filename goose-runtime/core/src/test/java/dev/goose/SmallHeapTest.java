package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.Outcome;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import dev.goose.report.StorageReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Work that is larger than the heap gives the right values. Each JVM has 300 MB. */
@Tag("small-heap")
@Timeout(60)
public class SmallHeapTest {
  static final int MB = 1 << 20;

  private record Link(int value, Link next) {}

  @TempDir Path folder;

  final Blueprint.Builder<Object> pipeline = Blueprint.builder("P");
  final Output<Object, ?> keys = pipeline.input("keys");

  /** Has the last word on the settings, so that another executor can be put to these tests. */
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder;
  }

  /** Returns where the workers make files. */
  protected Path workersScratch() {
    return folder.resolve("scratch");
  }

  @Test
  void blocksThatAreNeededTwiceAreWrittenOnceAndCleanedUp() {
    Probe probe = Probe.in(folder);
    var block =
        pipeline
            .task("block")
            .each(keys)
            .returns(in -> filled(10, Integer.parseInt(probe.log("" + in.get(0)))));

    StorageReport storage = checkTwoPasses(block, 80, settings());

    assertThat(probe.lines()).hasSize(80);
    assertThat(written(storage)).isGreaterThan(300L * MB);
    assertThat(written(storage)).isLessThan(800L * MB);
    storage.heaps().forEach(heap -> assertThat(heap.bytes().peak()).isLessThan(280L * MB));
    assertThat(Fixtures.dataFilesIn(workersScratch())).doesNotContain("spilled values");
  }

  @Test
  void aValueThatProvablyComesOutTheSameIsMadeAgainRatherThanPassABudget() {
    var block = pipeline.task("block").each(keys).returns(in -> filled(10, in.get(0)));

    StorageReport storage = checkTwoPasses(block, 80, settings().storageBudget(1));

    assertThat(storage.spilledBytes()).isGreaterThan(300L * MB);
    assertThat(storage.passedBudget()).isFalse();
  }

  @Test
  void aValueThatIsSlowerToMakeThanToWriteIsAlsoMadeAgainRatherThanPassABudget() {
    var slow =
        pipeline
            .task("slow")
            .returns(
                in -> {
                  double[] block = new double[1_000];
                  for (int i = 0; i < 5_000_000; i++) {
                    block[i % block.length] += Math.sqrt(i % block.length);
                  }
                  return block;
                });
    var length = pipeline.task("length").reads(slow).returns(in -> in.<double[]>get(0).length);

    try (Goose goose = settings().storageBudget(1).spillChance(1).build()) {
      Results<Object> results = goose.run(pipeline.build().bind(List.of()), length, length);

      assertThat(results.report().storage().spilledBytes()).isAtLeast(8_000L);
      assertThat(written(results.report().storage())).isLessThan(8_000L);
    }
  }

  @Test
  void aCachedValueComesBackFromItsEntry() {
    var block =
        pipeline
            .task("block")
            .each(keys)
            .expires(Duration.ofHours(1))
            .returns(in -> filled(10, in.get(0)));

    StorageReport storage = checkTwoPasses(block, 60, settings());

    assertThat(storage.spilledBytes()).isGreaterThan(100L * MB);
    assertThat(written(storage)).isLessThan(storage.spilledBytes() / 2);
  }

  @Test
  void nothingIsSpilledWhileThereIsRoom() {
    var block = pipeline.task("block").each(keys).returns(in -> filled(10, in.get(0)));

    StorageReport storage = checkTwoPasses(block, 10, settings());

    assertThat(storage.spilledBytes()).isEqualTo(0);
    assertThat(storage.bytes().peak()).isAtLeast(100L * MB);
    assertThat(storage.valueCount().peak()).isAtLeast(10);
  }

  @Test
  void manySmallValuesAreSpilledToo() {
    var block =
        pipeline
            .task("block")
            .each(keys)
            .returns(
                in ->
                    DoubleStream.generate(() -> in.<Integer>get(0))
                        .limit(2_000)
                        .parallel()
                        .toArray());

    StorageReport storage = checkTwoPasses(block, 40_000, settings());

    assertThat(storage.spilledBytes()).isGreaterThan(100L * MB);
    assertThat(storage.files().size()).isLessThan(2_000);
  }

  @Test
  void aGatherLargerThanTheHeapLoadsEachValueAsItIsRead() {
    var block = pipeline.task("block").each(keys).returns(in -> filled(10, in.get(0)));
    var total =
        pipeline
            .task("total")
            .reads(block)
            .returns(
                in ->
                    in.<Map<Integer, double[]>>get(0).entrySet().stream()
                        .sorted(Map.Entry.<Integer, double[]>comparingByKey().reversed())
                        .mapToDouble(entry -> entry.getKey() * entry.getValue()[7])
                        .sum());

    assertThat(run(total, 60)).isEqualTo(59.0 * 60 * 119 / 6);
  }

  @Test
  void theSuccessesOfALargeGatherLoadAsTheyAreReadEvenInParallel() {
    var block =
        pipeline.task("block").each(keys).returns(in -> filled(10, 40 / (in.<Integer>get(0) % 10)));
    var total =
        pipeline
            .task("total")
            .outcomes(block)
            .returns(
                in ->
                    Outcome.successes(in.<Map<Integer, Outcome<double[]>>>get(0))
                        .values()
                        .parallelStream()
                        .mapToDouble(values -> values[7])
                        .sum());

    assertThat(run(total, 40)).isEqualTo(4.0 * (40 + 20 + 13 + 10 + 8 + 6 + 5 + 5 + 4));
  }

  @Test
  void aCachedTaskCanReadTheOutcomesOfALargeGather() {
    var block = pipeline.task("block").each(keys).returns(in -> filled(10, in.get(0)));
    Output<Object, List<Long>> totalAndTime =
        pipeline
            .task("totalAndTime")
            .outcomes(block)
            .expires(Duration.ofHours(1))
            .returns(
                in ->
                    List.of(
                        Outcome.successes(in.<Map<Integer, Outcome<double[]>>>get(0))
                            .values()
                            .stream()
                            .mapToLong(values -> (long) values[7])
                            .sum(),
                        System.nanoTime()));

    List<Long> first = run(totalAndTime, 40);

    assertThat(first.get(0)).isEqualTo(780);
    assertThat(run(totalAndTime, 40)).isEqualTo(first);
  }

  @Test
  void aLargeEntryThatASampleMissesIsCountedOnceAValueHasBeenSpilled() {
    var table =
        pipeline
            .task("table")
            .each(keys)
            .returns(
                in -> {
                  Map<Integer, double[]> columns = new LinkedHashMap<>();
                  Fixtures.range(200).forEach(column -> columns.put(column, new double[1]));
                  columns.put(-1, filled(8, Integer.parseInt("" + in.get(0))));
                  return columns;
                });
    var total =
        pipeline
            .task("total")
            .reads(table)
            .returns(
                in ->
                    in.<Map<?, Map<Integer, double[]>>>get(0).values().stream()
                        .mapToDouble(columns -> columns.get(-1)[7])
                        .sum());

    assertThat(run(total, 60)).isEqualTo(1770.0);
  }

  @Test
  void chainsThatAreDeeperThanASampleAreSpilled() {
    var chain =
        pipeline
            .task("chain")
            .each(keys)
            .returns(
                in -> {
                  Link head = null;
                  for (int i = 0; i < 1_000; i++) {
                    head = new Link(in.get(0), head);
                  }
                  return head;
                });
    var total =
        pipeline
            .task("total")
            .reads(chain)
            .returns(
                in ->
                    in.<Map<?, Link>>get(0).values().stream()
                        .mapToLong(head -> head.next().value())
                        .sum());

    assertThat(run(total, 15_000)).isEqualTo(15_000L * 14_999 / 2);
  }

  @Test
  void theMapsOfANestedFanOutAreSpilledBetweenTheirReaders() {
    Blueprint.Builder<Object> site = Blueprint.builder("Site");
    var sensors = site.task("sensors").reads(site.input("site")).returns(in -> Fixtures.range(4));
    site.task("series").each(sensors).returns(in -> filled(3, in.get(0)));
    var perSite = pipeline.task("perSite").each(keys).uses(site.build(), "site").output("series");
    var count = pipeline.task("count").each(perSite).returns(in -> in.<Map<?, ?>>get(0).size());
    var total =
        pipeline
            .task("total")
            .reads(perSite)
            .reads(count)
            .returns(
                in ->
                    in.<Map<Integer, Map<Integer, double[]>>>get(0).values().stream()
                        .flatMap(series -> series.values().stream())
                        .mapToDouble(values -> values[7])
                        .sum());

    assertThat(run(total, 35)).isEqualTo(35.0 * 6);
  }

  @Test
  void aChangeToAGatherLargerThanTheHeapIsRefusedRatherThanLost() {
    var block = pipeline.task("block").each(keys).returns(in -> filled(10, 1));
    var total =
        pipeline
            .task("total")
            .reads(block)
            .returns(
                in -> {
                  Map<Integer, double[]> blocks = in.get(0);
                  for (int pass = 0; pass < 2; pass++) {
                    blocks.values().forEach(each -> each[12_345] += 1);
                  }
                  return blocks.values().stream().mapToDouble(each -> each[12_345]).sum();
                });

    var failure = assertThrows(TaskFailedException.class, () -> run(total, 40));

    assertThat(failure).hasMessageThat().contains("It changed a value of 'block'");
  }

  @Test
  void anOutputLargerThanTheHeapCanBeReadAfterItsRun() {
    Output<Object, Map<Integer, double[]>> block =
        pipeline
            .task("block")
            .each(keys)
            .returns(in -> filled(10, Integer.parseInt("" + in.get(0))));

    Map<Integer, double[]> blocks = run(block, 40);

    assertThat(blocks.keySet()).containsExactlyElementsIn(Fixtures.range(40)).inOrder();
    blocks.forEach((key, values) -> assertThat(values[values.length - 1]).isEqualTo((double) key));
  }

  @Test
  void valuesOf32MegabytesPassBetweenNeighbours() {
    List<Output<Object, double[]>> row = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      row.add(pipeline.task("start").returns(in -> filled(32, 1)));
    }
    for (int step = 0; step < 6; step++) {
      var left = row.get(0);
      var right = row.get(1);
      row.replaceAll(
          unused ->
              pipeline.task("sum").returns(left, right, (a, b) -> filled(32, (int) (a[0] + b[1]))));
    }

    var last = pipeline.task("last").returns(row.get(0), row.get(1), (a, b) -> a[0] + b[0]);

    assertThat(run(last, 0)).isEqualTo(128.0);
  }

  @Test
  void aTaskThatCannotFitAloneSaysWhatItNeeded() {
    var hungry =
        pipeline
            .task("hungry")
            .each(keys)
            .retries(3)
            .returns(in -> filled(in.<Integer>get(0) == 2 ? 400 : 1, 0).length);

    var failure = assertThrows(TaskFailedException.class, () -> run(hungry, 4));

    assertThat(failure).hasCauseThat().isInstanceOf(OutOfMemoryError.class);
    assertThat(failure)
        .hasMessageThat()
        .containsMatch(
            "'hungry' failed for key 2.*ran alone.*needs more than the .* MB.*heap is 3.. MB");
  }

  @Test
  void aTaskThatFillsTheHeapWithSmallObjectsLeavesTheGooseWorking() {
    var length =
        pipeline
            .task("length")
            .each(keys)
            .returns(
                in -> {
                  Deque<long[]> chain = new ArrayDeque<>();
                  for (long left = in.<Integer>get(0) == 5 ? Long.MAX_VALUE : 1_000;
                      left > 0;
                      left--) {
                    chain.add(new long[40]);
                  }
                  return chain.size();
                });
    Blueprint<Object> blueprint = pipeline.build();

    try (Goose goose = settings().build()) {
      var failure =
          assertThrows(
              TaskFailedException.class,
              () -> goose.run(blueprint.bind(Fixtures.range(200)), length));

      assertThat(failure).hasCauseThat().isInstanceOf(OutOfMemoryError.class);
      assertThat(failure)
          .hasMessageThat()
          .containsMatch("'length' failed for key 5.*out of memory.*ran alone.*heap is 3\\d\\d MB");
      assertThat((Map<?, ?>) goose.run(blueprint.bind(Fixtures.range(5)), length)).hasSize(5);
    }
  }

  static double[] filled(int megabytes, int value) {
    double[] block = new double[megabytes * (MB / Double.BYTES)];
    Arrays.fill(block, value);
    return block;
  }

  static long written(StorageReport storage) {
    return storage.heaps().stream().mapToLong(StorageReport.WorkerHeap::writtenBytes).sum();
  }

  Goose.Builder settings() {
    return placed(Fixtures.builder(folder).threads(2));
  }

  <T> T run(Output<Object, T> output, int count) {
    try (Goose goose = settings().build()) {
      return goose.run(pipeline.build().bind(Fixtures.range(count)), output);
    }
  }

  /** Checks the distances from their mean of blocks that are each filled with their key. */
  StorageReport checkTwoPasses(Output<Object, ?> block, int count, Goose.Builder settings) {
    var first = pipeline.task("first").each(block).returns(in -> in.<double[]>get(0)[0]);
    var mean = pipeline.task("mean").reads(first).returns(in -> sum(in.get(0)) / count);
    var distance =
        pipeline
            .task("distance")
            .each(block)
            .reads(mean)
            .returns(in -> Math.abs(in.<double[]>get(0)[1_999] - in.<Double>get(1)));
    var total = pipeline.task("total").reads(distance).returns(in -> sum(in.get(0)));
    try (Goose goose = settings.build()) {
      Results<Object> results =
          goose.run(pipeline.build().bind(Fixtures.range(count)), total, mean);
      assertThat(results.get(total)).isEqualTo(count / 4.0 * count);
      return results.report().storage();
    }
  }

  static double sum(Map<?, ? extends Number> numbers) {
    return numbers.values().stream().mapToDouble(Number::doubleValue).sum();
  }
}
