package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.SmallHeapTest.MB;
import static dev.goose.SmallHeapTest.filled;
import static dev.goose.SmallHeapTest.sum;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Range;
import dev.goose.annotations.Outcome;
import dev.goose.cost.Call;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.graph.Cost;
import dev.goose.history.History;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What tasks can see of memory only when they share a JVM with their test. It has 300 MB. */
@Tag("small-heap")
@Timeout(180)
class OneSmallHeapTest {
  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("P");
  private final Output<Object, ?> keys = pipeline.input("keys");

  /** It has no {@code equals}, so a copy is another node. */
  private static final class Node {
    @SuppressWarnings("unused") // It gives the node its size.
    final long[] edges = new long[20];
  }

  /** It has no {@code equals}, and its serial form finds the one instance for its number. */
  private static final class Symbol implements Serializable {
    private static final long serialVersionUID = 1;
    private static final Map<Integer, Symbol> ALL = new ConcurrentHashMap<>();

    private final int number;

    private Symbol(int number) {
      this.number = number;
    }

    static Symbol of(Integer number) {
      return ALL.computeIfAbsent(number, Symbol::new);
    }

    private Object readResolve() {
      return of(number);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Users write such records.
  private record Fitted(double[] model, double[] residuals) {}

  @Test
  void sixteenThreadsOfHungryTasksRunFewerAtOnce() {
    AtomicInteger running = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    // Without retries, a side effect that ran out of memory would fail the run.
    var work =
        pipeline
            .task("work")
            .each(keys)
            .performs(
                in -> {
                  most.accumulateAndGet(running.incrementAndGet(), Math::max);
                  double[] space = filled(30, 1);
                  try {
                    Thread.sleep(150);
                  } finally {
                    Reference.reachabilityFence(space);
                  }
                  return running.decrementAndGet();
                });
    Flow<Object> flow = pipeline.build().bind(Fixtures.range(40));

    for (int run = 0; run < 2; run++) {
      try (Goose goose =
          settings().threads(16).store("jdbc:sqlite:" + folder.resolve("db")).build()) {
        goose.run(flow, work);
      }
      assertThat(most.getAndSet(0)).isIn(Range.closed(3, 8));
    }
    try (History history = History.open("jdbc:sqlite:" + folder.resolve("db"))) {
      Cost cost = history.lookUp(List.of("P.work")).estimate(Call.of("P.work"));
      assertThat(cost.get(Cost.Dimension.MEMORY).orElseThrow()).isWithin(10.0 * MB).of(30.0 * MB);
    }
  }

  @Test
  void tasksThatOnlyMakeGarbageAllRunAtOnce() {
    CyclicBarrier together = new CyclicBarrier(8);
    var work =
        pipeline
            .task("work")
            .each(keys)
            .returns(
                in -> {
                  long length = 0;
                  for (int i = 0; i < 20_000; i++) {
                    length += "x".repeat(10_000 + i % 2).length();
                  }
                  together.await(60, TimeUnit.SECONDS);
                  return length;
                });

    try (Goose goose = settings().threads(8).build()) {
      assertThat((Map<?, ?>) goose.run(pipeline.build().bind(Fixtures.range(24)), work))
          .hasSize(24);
    }
  }

  @Test
  void anAttemptThatRunsOutRunsAgainAloneWithoutUsingARetry() {
    CountDownLatch bothTried = new CountDownLatch(2);
    var attempt =
        pipeline
            .task("attempt")
            .each(keys)
            .returns(
                in -> {
                  Thread.sleep(200);
                  double[] large;
                  try {
                    large = filled(160, 0);
                  } finally {
                    bothTried.countDown();
                  }
                  bothTried.await();
                  return in.context().attempt() + (int) large[0];
                });

    assertThat(run(attempt, 2)).isEqualTo(Map.of(0, 1, 1, 1));
  }

  @Test
  void aRepeatWaitsForALargeKeyOfATaskThatHasBeenTiny() {
    CountDownLatch held = new CountDownLatch(1);
    CountDownLatch tried = new CountDownLatch(1);
    var value =
        pipeline
            .task("value")
            .each(keys)
            .returns(
                in -> {
                  if (in.<Integer>get(0) == 15_001) {
                    double[] large = filled(160, 1);
                    held.countDown();
                    tried.await();
                    Thread.sleep(1_000);
                    return large[0];
                  } else if (in.<Integer>get(0) == 19_999) {
                    held.await();
                    try {
                      return filled(160, 2)[0];
                    } finally {
                      tried.countDown();
                    }
                  }
                  return 0.0;
                });
    var total = pipeline.task("total").reads(value).returns(in -> sum(in.get(0)));

    assertThat(run(total, 20_000)).isEqualTo(3.0);
  }

  @Test
  void aSideEffectThatRunsOutIsRepeatedOnlyIfItAllowsRetries() {
    AtomicInteger calls = new AtomicInteger();
    Body firstRunsOut = in -> calls.incrementAndGet() % 2 == 1 ? filled(400, 0) : null;
    var once = pipeline.task("once").performs(firstRunsOut);
    var retried = pipeline.task("retried").retries(1).performs(firstRunsOut);

    run(retried, 0);
    var failure = assertThrows(TaskFailedException.class, () -> run(once, 0));

    assertThat(calls.get()).isEqualTo(3);
    assertThat(failure).hasMessageThat().contains("only if it allows retries");
  }

  @Test
  void aCallThatChangedItsArgumentBeforeItRanOutIsNotRepeated() {
    Output<Object, double[]> numbers = pipeline.task("numbers").returns(in -> filled(1, 1));
    AtomicInteger calls = new AtomicInteger();
    var doubled =
        pipeline
            .task("doubled")
            .returns(
                numbers,
                own -> {
                  Arrays.setAll(own, i -> 2 * own[i]);
                  return own[0] + filled(calls.incrementAndGet() == 1 ? 400 : 1, 0)[0];
                });

    var failure = assertThrows(TaskFailedException.class, () -> run(doubled, 0));

    assertThat(failure).hasMessageThat().contains("may have changed an argument");
  }

  @Test
  void aCallThatMayHaveDrainedAQueueIsNotRepeated() {
    Output<Object, Queue<Integer>> queue =
        pipeline.task("queue").returns(in -> new ConcurrentLinkedQueue<>(List.of(1, 2)));
    AtomicInteger calls = new AtomicInteger();
    var head =
        pipeline
            .task("head")
            .returns(
                queue, own -> own.remove() + filled(calls.incrementAndGet() == 1 ? 400 : 1, 0)[0]);

    var failure = assertThrows(TaskFailedException.class, () -> run(head, 0));

    assertThat(failure).hasMessageThat().contains("may have changed an argument");
  }

  @Test
  void aGatherMakesRoomBetweenItsReaders() {
    var block = pipeline.task("block").each(keys).returns(in -> filled(10, in.get(0)));
    var early = pipeline.task("early").reads(block).returns(in -> in.<Map<?, ?>>get(0).size());
    var hungry =
        pipeline
            .task("hungry")
            .reads(early)
            .returns(in -> Stream.generate(() -> filled(10, 1)).limit(17).toList().size());
    var late =
        pipeline
            .task("late")
            .reads(block)
            .reads(hungry)
            .returns(
                in ->
                    in.<Map<?, double[]>>get(0).values().stream()
                        .mapToDouble(each -> each[9])
                        .sum());

    assertThat(run(late, 12)).isEqualTo(66.0);
  }

  @Test
  void cachedValuesAreCountedEvenAfterATinyOne() {
    var block =
        pipeline
            .task("block")
            .each(keys)
            .expires(Duration.ofHours(1))
            .returns(in -> filled(in.<Integer>get(0) % 10 == 0 ? 0 : 10, 1));
    var count = pipeline.task("count").reads(block).returns(in -> in.<Map<?, ?>>get(0).size());

    assertThat(run(count, 40)).isEqualTo(40);
    assertThat(run(count, 40)).isEqualTo(40);
  }

  @Test
  void anInternedObjectIsStillItselfAfterASpill() {
    var tagged =
        pipeline
            .task("tagged")
            .each(keys)
            .returns(in -> List.of(Symbol.of(in.get(0)), filled(10, 1)));
    var same =
        pipeline
            .task("same")
            .reads(tagged)
            .returns(
                in ->
                    in.<Map<Integer, List<?>>>get(0).entrySet().stream()
                        .filter(each -> each.getValue().get(0).equals(Symbol.of(each.getKey())))
                        .count());
    Fixtures.range(2_000).forEach(Symbol::of);

    assertThat(run(same, 40)).isEqualTo(40L);
  }

  @Test
  void objectsThatTwoSpilledValuesShareAreStillTheSameObjects() {
    var nodes =
        pipeline
            .task("nodes")
            .each(keys)
            .returns(in -> Stream.generate(Node::new).limit(20_000).toList());
    var ranks =
        pipeline
            .task("ranks")
            .each(nodes)
            .returns(
                in -> {
                  Map<Node, double[]> byNode = new HashMap<>();
                  in.<List<Node>>get(0)
                      .subList(0, 1_000)
                      .forEach(node -> byNode.put(node, new double[500]));
                  return byNode;
                });
    var count = pipeline.task("count").each(ranks).returns(in -> in.<Map<?, ?>>get(0).size());
    var all = pipeline.task("all").reads(count).returns(in -> sum(in.get(0)));
    var found =
        pipeline
            .task("found")
            .each(nodes)
            .each(ranks)
            .reads(all)
            .returns(
                in ->
                    in.<List<Node>>get(0).stream()
                        .filter(in.<Map<?, ?>>get(1)::containsKey)
                        .count());
    var total = pipeline.task("total").reads(found).returns(in -> sum(in.get(0)));

    assertThat(run(total, 60)).isEqualTo(60_000.0);
  }

  @Test
  void aModelThatEveryValueHoldsIsCountedOnceAndNeverCopied() {
    var model = pipeline.task("model").returns(in -> filled(50, 1));
    var fitted =
        pipeline
            .task("fitted")
            .each(keys)
            .reads(model)
            .returns(in -> new Fitted(in.get(1), filled(4, 1)));
    var one = pipeline.task("one").each(fitted).returns(in -> 1);
    var all = pipeline.task("all").reads(one).returns(in -> sum(in.get(0)));
    var same =
        pipeline
            .task("same")
            .each(fitted)
            .reads(model)
            .reads(all)
            .returns(in -> in.<Fitted>get(0).model() == in.<double[]>get(1) ? 1 : 0);
    var total = pipeline.task("total").reads(same).returns(in -> sum(in.get(0)));

    try (Goose goose = settings().build()) {
      Results<Object> results = goose.run(pipeline.build().bind(Fixtures.range(100)), total, all);

      assertThat(results.get(total)).isEqualTo(100.0);
      assertThat(SmallHeapTest.written(results.report().storage())).isLessThan(500L * MB);
    }
  }

  @Test
  void aValueThatCannotBeEncodedStaysWhileOthersGo() {
    var made =
        pipeline
            .task("made")
            .each(keys)
            .returns(
                in ->
                    List.of(
                        filled(10, 1),
                        in.<Integer>get(0) % 8 == 7 ? Thread.currentThread() : "text"));
    var one = pipeline.task("one").each(made).returns(in -> 1);
    var all = pipeline.task("all").reads(one).returns(in -> sum(in.get(0)));
    var threads =
        pipeline
            .task("threads")
            .each(made)
            .reads(all)
            .returns(in -> in.<List<?>>get(0).get(1) instanceof Thread ? 1 : 0);

    var total = pipeline.task("total").reads(threads).returns(in -> sum(in.get(0)));

    assertThat(run(total, 48)).isEqualTo(6.0);
  }

  @Test
  void valuesThatFillTheHeapAndCannotBeSpilledAreNamed() {
    var made =
        pipeline
            .task("made")
            .each(keys)
            .returns(in -> List.of(filled(10, 1), Thread.currentThread()));
    var count = pipeline.task("count").reads(made).returns(in -> in.<Map<?, ?>>get(0).size());

    var failure = assertThrows(GooseException.class, () -> run(count, 40));

    assertThat(failure)
        .hasMessageThat()
        .containsMatch("Values of 'made' cannot be spilled.*[Tt]hread");
  }

  @Test
  void soAreStreamsWithLargeBuffers() {
    var made = pipeline.task("made").each(keys).returns(in -> new ByteArrayOutputStream(10 * MB));
    var count = pipeline.task("count").reads(made).returns(in -> in.<Map<?, ?>>get(0).size());

    var failure = assertThrows(GooseException.class, () -> run(count, 40));

    assertThat(failure).hasMessageThat().contains("Values of 'made' cannot be spilled");
  }

  @Test
  void thePlansOfAWideFanOutFitASmallHeap() {
    var value = pipeline.task("value").each(keys).returns(in -> 2L * in.<Integer>get(0));
    var half = pipeline.task("half").each(value).returns(in -> in.<Long>get(0) / 2);
    var total = pipeline.task("total").reads(half).returns(in -> sum(in.get(0)));
    Output<Object, Map<Integer, Double>> rest =
        pipeline
            .task("rest")
            .each(value)
            .reads(total)
            .returns(in -> in.<Double>get(1) - in.<Long>get(0));

    assertThat(run(rest, 360_000).get(1)).isEqualTo(180_000.0 * 359_999 - 2);
  }

  @Test
  void aLargeOutputLeavesTheHeapToTheProgram() {
    AtomicInteger calls = new AtomicInteger();
    Output<Object, Map<Integer, double[]>> block =
        pipeline.task("block").each(keys).returns(in -> filled(10, calls.incrementAndGet()));
    Map<Integer, double[]> blocks = run(block, 40);
    assertThat(blocks.values().stream().mapToDouble(values -> values[0]).sum()).isEqualTo(820.0);

    assertThat(Stream.generate(() -> filled(4, 0)).limit(40).toList()).hasSize(40);
    assertThat(blocks).hasSize(40);
  }

  @Test
  void theOutputsOfEarlierRunsDoNotCountAgainstALaterOne() {
    var block = pipeline.task("block").each(keys).returns(in -> new double[50_000]);
    var changed =
        pipeline
            .task("changed")
            .reads(block)
            .returns(
                in ->
                    in.<Map<?, double[]>>get(0).values().stream()
                        .mapToDouble(each -> ++each[0])
                        .sum());
    for (int run = 0; run < 8; run++) {
      assertThat((Map<?, ?>) run(block, 100)).hasSize(100);
    }

    // Only a gather that is held whole on the heap may be changed.
    assertThat(run(changed, 100)).isEqualTo(100.0);
  }

  @Test
  void droppingOneLargeOutputLeavesAnotherOfTheSameValues() throws InterruptedException {
    Output<Object, Map<Integer, double[]>> block =
        pipeline
            .task("block")
            .each(keys)
            .returns(in -> filled(10, Integer.parseInt("" + in.get(0))));
    Output<Object, Map<Integer, double[]>> successes =
        pipeline
            .task("successes")
            .outcomes(block)
            .returns(in -> Outcome.successes(in.<Map<Integer, Outcome<double[]>>>get(0)));
    Map<Integer, double[]> blocks;
    try (Goose goose = settings().build()) {
      blocks = goose.run(pipeline.build().bind(Fixtures.range(40)), block, successes).get(block);
    }

    for (int i = 0; i < 3; i++) {
      System.gc();
      Thread.sleep(100);
    }

    assertThat(blocks.values().stream().mapToDouble(values -> values[0]).sum()).isEqualTo(780.0);
  }

  @Test
  void whatTheProgramItselfHoldsLeavesLessForValues() {
    List<double[]> own = Stream.generate(() -> filled(4, 0)).limit(30).toList();
    AtomicInteger attempts = new AtomicInteger();
    var block =
        pipeline.task("block").each(keys).returns(in -> filled(4, attempts.incrementAndGet()));
    var total = pipeline.task("total").reads(block).returns(in -> in.<Map<?, ?>>get(0).size());

    assertThat(run(total, 100)).isEqualTo(100);
    assertThat(attempts.get()).isEqualTo(100);
    assertThat(own).hasSize(30);
  }

  @Test
  void aBudgetThatCannotBeMetGivesWayBeforeTheHeapRunsOut() {
    AtomicInteger calls = new AtomicInteger();
    var block =
        pipeline.task("block").each(keys).returns(in -> filled(10, calls.incrementAndGet()));
    var count = pipeline.task("count").reads(block).returns(in -> in.<Map<?, ?>>get(0).size());

    try (Goose goose = settings().storageBudget(50 * MB).build()) {
      Results<Object> results = goose.run(pipeline.build().bind(Fixtures.range(40)), count, count);

      assertThat(results.get(count)).isEqualTo(40);
      assertThat(results.report().storage().passedBudget()).isTrue();
    }
  }

  @Test
  void scratchSpaceThatCannotBeWrittenIsAClearError() throws IOException {
    Files.createFile(folder.resolve("scratch"));
    AtomicInteger calls = new AtomicInteger();
    var block =
        pipeline.task("block").each(keys).returns(in -> filled(10, calls.incrementAndGet()));
    var count = pipeline.task("count").reads(block).returns(in -> in.<Map<?, ?>>get(0).size());

    var failure = assertThrows(GooseException.class, () -> run(count, 40));

    assertThat(failure)
        .hasMessageThat()
        .contains("a value of 'block' could not be spilled to " + folder);
  }

  @Test
  @Timeout(30)
  void aJobThatThrowsEndsItsRunWhateverTheExecutorSays() throws IOException {
    Files.createFile(folder.resolve("scratch"));
    AtomicInteger calls = new AtomicInteger();
    // Each is a new task, so no room is made for its value until it has returned.
    var reader = pipeline.task("count");
    for (int i = 0; i < 40; i++) {
      reader.reads(pipeline.task("block" + i).returns(in -> filled(10, calls.incrementAndGet())));
    }
    var count = reader.returns(in -> calls.get());
    Flow<Object> flow = pipeline.build().bind(List.of());

    try (Goose goose = Fixtures.builder(folder).executor(new OneThreadExecutor()).build()) {
      var failure = assertThrows(GooseException.class, () -> goose.run(flow, count));

      assertThat(failure).hasMessageThat().contains("could not be spilled");
    }
  }

  private Goose.Builder settings() {
    return Fixtures.builder(folder).threads(2);
  }

  private <T> T run(Output<Object, T> output, int count) {
    try (Goose goose = settings().build()) {
      return goose.run(pipeline.build().bind(Fixtures.range(count)), output);
    }
  }
}
