package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.DataFile;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A task that changes what others can see fails the run, and one that harms nobody does not. */
@Timeout(60)
public class ChangedArgumentTest {
  private static final Output<Object, Object> LAST = Output.named("last");
  private static final Unseen<CountDownLatch[]> LATCHES = new Unseen<>();
  private static final Unseen<Thread> STORING = new Unseen<>();

  @TempDir Path folder;

  private record Change(Body make, Body.OfOne<Object, Object> change) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Series(String name, double[] prices) {}

  private static final class Row {
    double price;
  }

  private static final class Countdown {
    private int left = 3;

    int next() {
      if (left == 0) {
        throw new IllegalStateException();
      }
      return left--;
    }
  }

  /** Works its mean out on first use. */
  private static final class Sample {
    private final double[] values = {1, 3};
    private Double mean;

    double mean() {
      if (mean == null) {
        mean = (values[0] + values[1]) / 2;
      }
      return mean;
    }
  }

  /** Has the last word on the settings, so that another executor can be put to these tests. */
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder;
  }

  @SuppressWarnings("unchecked")
  static Stream<Named<Change>> changes() {
    Body small = in -> new double[] {50, 90, 10, 20};
    Body huge = in -> new Random(1).doubles(3_000_000).toArray();
    Body list = in -> new ArrayList<>(Fixtures.range(300_000));
    return Stream.of(
        Named.of("sorting", new Change(small, v -> sorted((double[]) v))),
        Named.of("sorting millions", new Change(huge, v -> sorted((double[]) v))),
        Named.of("negating", new Change(small, v -> scaled((double[]) v, -1))),
        Named.of("scaling millions", new Change(huge, v -> scaled((double[]) v, 2))),
        Named.of("one element", new Change(in -> new int[500_000], v -> ((int[]) v)[123_457]++)),
        Named.of("shuffling", new Change(list, v -> shuffled((List<?>) v))),
        Named.of("adding", new Change(list, v -> ((List<Object>) v).add(1))),
        Named.of(
            "putting",
            new Change(
                in -> new HashMap<>(Map.of("a", 1)), v -> ((Map<Object, Object>) v).put("a", 2))),
        Named.of(
            "a record's array",
            new Change(
                in -> List.of(new Series("a", new double[] {2, 1})),
                v -> sorted(((List<Series>) v).get(0).prices()))),
        Named.of(
            "a field",
            new Change(in -> Map.of(1, new Row()), v -> ((Map<?, Row>) v).get(1).price = 2)),
        Named.of(
            "a builder",
            new Change(in -> new StringBuilder("b").reverse(), v -> ((Appendable) v).append('a'))),
        Named.of(
            "a getter that counts", new Change(in -> new Countdown(), v -> ((Countdown) v).next())),
        Named.of(
            "a generator that refers to itself",
            new Change(in -> new SplittableRandom(1), v -> ((SplittableRandom) v).nextInt())),
        Named.of("a generator", new Change(in -> new Random(1), v -> ((Random) v).nextInt())));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void aChangeThatAnotherReaderCouldSeeFailsTheRun(Change change) {
    var failure = assertThrows(TaskFailedException.class, () -> run(twoReaders(change)));

    assertThat(failure.task()).isEqualTo("median");
    assertThat(failure).hasMessageThat().contains("changed its argument 'prices'");
  }

  @ParameterizedTest
  @MethodSource("changes")
  void theOnlyReaderOfAValueMayChangeIt(Change change) {
    var builder = Blueprint.builder("P");
    builder.task("last").returns(builder.task("prices").returns(change.make()), change.change());

    assertThat(run(builder.build().bind())).isNotNull();
  }

  @Test
  @SuppressWarnings("unchecked")
  void whatIsMadeForSharingOrOnlyRemembersIsExempt() {
    for (Change change :
        List.of(
            new Change(in -> new AtomicLong(), v -> ((AtomicLong) v).incrementAndGet()),
            new Change(
                in -> List.of(new LongAdder()), v -> ((List<LongAdder>) v).get(0).sumThenReset()),
            new Change(in -> new ConcurrentHashMap<>(), v -> ((Map<Object, Object>) v).put(1, 1)),
            new Change(in -> new Sample(), v -> ((Sample) v).mean()))) {
      assertThat(run(twoReaders(change))).isEqualTo("read");
    }
    var builder = Blueprint.builder("P");
    builder.resource("log", in -> new ArrayList<>());
    builder
        .task("last")
        .each(builder.input("keys"))
        .reads("log")
        .maxConcurrent(1)
        .returns(in -> in.<List<Object>>get(1).add(1));
    assertThat((Map<?, ?>) run(builder.build().bind(List.of(1, 2)))).hasSize(2);
  }

  @Test
  void aValueThatEveryKeyReadsIsSharedAndTheFailureIsNoOutcome() {
    var builder = Blueprint.builder("P");
    builder.task("prices").returns(in -> new double[] {2, 1});
    builder
        .task("scaled")
        .each(builder.input("keys"))
        .reads("prices")
        .returns(in -> scaled(in.get(1), 2));
    builder.task("last").outcomes("scaled").returns(in -> 1);

    assertThat(
            assertThrows(TaskFailedException.class, () -> run(builder.build().bind(List.of(1, 2))))
                .task())
        .isEqualTo("scaled");
  }

  @Test
  void aRetryIsNeverGivenWhatAFailedAttemptChanged() {
    var builder = Blueprint.builder("P");
    builder.task("prices").returns(in -> new double[] {2, 1});
    builder
        .task("last")
        .reads("prices")
        .retries(1)
        .returns(in -> List.of(scaled(in.get(0), 2)).get(2 - in.context().attempt()));

    assertThat(assertThrows(TaskFailedException.class, () -> run(builder.build().bind())))
        .hasMessageThat()
        .contains("its next attempt");
  }

  @Test
  void aSharedValueStaysSharedInsideAResultButACopyDoesNot() {
    for (boolean copies : List.of(false, true)) {
      var builder = Blueprint.builder("P");
      Output<Object, double[]> prices = builder.input("prices");
      var series =
          builder.task("series").returns(prices, p -> new Series("a", copies ? p.clone() : p));
      builder.task("last").returns(series, s -> sorted(s.prices()));
      Flow<Object> flow = builder.build().bind((Object) new double[] {2, 1});
      if (copies) {
        assertThat(run(flow)).isEqualTo(1.0);
      } else {
        assertThat(assertThrows(TaskFailedException.class, () -> run(flow)).task())
            .isEqualTo("last");
      }
    }
  }

  @Test
  void aFoldMayBuildOnItsOwnParts() {
    var builder = Blueprint.builder("P");
    builder
        .task("one")
        .each(builder.input("keys"))
        .returns(in -> new ArrayList<>(List.of(in.<Object>get(0))));
    builder
        .task("last")
        .reduces("one")
        .returns(
            in -> {
              in.<List<Object>>get(0).addAll(in.get(1));
              return in.get(0);
            });

    assertThat(run(builder.build().bind(Fixtures.range(9)))).isEqualTo(Fixtures.range(9));
  }

  @Test
  void nothingIsStoredThatReadAChangeWhileItsTaskStillRan() {
    LATCHES.set(new CountDownLatch[] {new CountDownLatch(1), new CountDownLatch(1)});
    var builder = Blueprint.builder("P");
    builder.task("prices").returns(in -> new double[] {2, 1});
    builder
        .task("median")
        .reads("prices")
        .returns(
            in -> {
              double least = sorted(in.get(0));
              LATCHES.get()[0].countDown();
              LATCHES.get()[1].await();
              return least;
            });
    builder.task("later").performs(in -> LATCHES.get()[0].await(20, TimeUnit.SECONDS));
    builder
        .task("first")
        .reads("prices")
        .after("later")
        .cache()
        .returns(in -> in.<double[]>get(0)[0]);
    try (Goose goose = Fixtures.builder(folder).threads(3).optimiser(Fixtures.UNFUSED).build()) {
      Flow<Object> flow = builder.build().bind();
      assertThat(assertThrows(TaskFailedException.class, () -> goose.run(flow)).task())
          .isEqualTo("median");
    }
    assertThat(Fixtures.filesIn(folder.resolve("cache/v1/entries"))).isEmpty();
  }

  @Test
  void aFileThatIsFreedWhileAnotherTaskChecksItsReaderHasNotChanged() {
    var reading = new CountDownLatch(1);
    var checking = new CountDownLatch(1);
    LATCHES.set(new CountDownLatch[] {reading});
    STORING.set(null);
    List<Object> slowToCheck =
        new AbstractList<>() {
          @Override
          public Object get(int index) {
            throw new IndexOutOfBoundsException(index);
          }

          @Override
          public int size() {
            if (Thread.currentThread().equals(STORING.get())) {
              checking.countDown();
              while (Fixtures.dataFilesIn(folder.resolve("scratch")).contains("prices.txt")) {
                LockSupport.parkNanos(1_000_000);
              }
            }
            return 0;
          }
        };
    var builder = Blueprint.builder("P");
    builder.task("list").returns(in -> slowToCheck);
    builder
        .task("file")
        .writesFiles()
        .returns(
            in -> {
              DataFile file = in.scratch().create("prices.txt");
              Files.writeString(file.path(), "2,1");
              return file;
            });
    builder.task("earlier").reads("list").reads("file").returns(in -> "read");
    builder
        .task("last")
        .reads("list")
        .reads("file")
        .after("earlier")
        .returns(
            in -> {
              reading.countDown();
              return checking.await(20, TimeUnit.SECONDS);
            });
    builder
        .task("stored")
        .cache()
        .returns(
            in -> {
              STORING.set(Thread.currentThread());
              return LATCHES.get()[0].await(20, TimeUnit.SECONDS);
            });
    try (Goose goose = Fixtures.builder(folder).threads(3).optimiser(Fixtures.UNFUSED).build()) {
      assertThat(goose.run(builder.build().bind()).get(LAST)).isEqualTo(true);
    }
  }

  private static Flow<Object> twoReaders(Change change) {
    var builder = Blueprint.builder("P");
    builder.task("median").returns(builder.task("prices").returns(change.make()), change.change());
    builder.task("last").reads("prices").after("median").returns(in -> "read");
    return builder.build().bind();
  }

  private static double sorted(double[] values) {
    Arrays.sort(values);
    return values[0];
  }

  private static double scaled(double[] values, double factor) {
    Arrays.setAll(values, i -> factor * values[i]);
    return values[0];
  }

  private static int shuffled(List<?> values) {
    Collections.shuffle(values, new Random(1));
    return values.size();
  }

  private Object run(Flow<Object> flow) {
    try (Goose goose = placed(Fixtures.builder(folder)).build()) {
      return goose.run(flow, LAST);
    }
  }
}
