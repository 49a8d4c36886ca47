package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times tasks that have {@code cpus = 0}: calls to a slow service while every core computes, and
 * very many at once. Each is run first with no history, and then with that of the runs before.
 */
public final class WaitingBenchmark {
  private static final int RUNS = 3;
  private static final int CALLS = 500;
  private static final int AT_ONCE = 50;
  private static final long MILLIS = 200;
  private static final double TARGET_SECONDS = 2.3;
  private static final int MANY = 10_000;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  private WaitingBenchmark() {}

  public static void main(String[] args) throws IOException {
    System.out.printf("Java %s, %d cores%n", Runtime.version().feature(), CORES);
    Path folder = Files.createTempDirectory("goose-waiting");
    try (Goose goose =
        Goose.builder()
            .store("jdbc:sqlite:" + folder.resolve("history.db"))
            .withoutProgressBar()
            .build()) {
      warmUp(goose);
      for (int run = 1; run <= RUNS; run++) {
        System.out.printf(
            "%d waits of %d ms, %d at a time, beside busy cores, run %d: %.2f s (target %.1f s)%n",
            CALLS, MILLIS, AT_ONCE, run, besideBusyCores(goose), TARGET_SECONDS);
      }
      if (Runtime.version().feature() < 21) {
        System.out.printf("%,d at once needs the virtual threads of Java 21 or later%n", MANY);
        return;
      }
      for (int run = 1; run <= RUNS; run++) {
        System.out.printf("%,d waits at once, run %d: %.2f s%n", MANY, run, allAtOnce(goose));
      }
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        files.forEach(file -> file.toFile().delete());
      }
      Files.delete(folder);
    }
  }

  /**
   * Loads the engine's classes and opens the store, which a JVM's first run of any kind pays for.
   */
  private static void warmUp(Goose goose) {
    Blueprint.Builder<Object> builder = Blueprint.builder("WarmUp");
    Output<Object, List<Integer>> keys = builder.input("keys");
    builder.task("echo").each(keys).cpus(0).returns(in -> in.get(0));
    Flow<Object> flow = builder.build().bind(range(CALLS));
    for (int run = 0; run < RUNS; run++) {
      goose.run(flow);
    }
  }

  /** Returns the seconds from the start of the run until the last wait has ended. */
  private static double besideBusyCores(Goose goose) {
    CountDownLatch left = new CountDownLatch(CALLS);
    AtomicLong end = new AtomicLong();
    Blueprint.Builder<Object> builder = Blueprint.builder("Quotes");
    Output<Object, List<Integer>> cores = builder.input("cores");
    Output<Object, List<Integer>> symbols = builder.input("symbols");
    builder
        .task("compute")
        .each(cores)
        .returns(
            in -> {
              double sum = 0;
              while (left.getCount() > 0) {
                sum += Math.sqrt(sum + 1);
              }
              return sum;
            });
    builder
        .task("quote")
        .each(symbols)
        .cpus(0)
        .maxConcurrent(AT_ONCE)
        .returns(
            in -> {
              Thread.sleep(MILLIS);
              end.accumulateAndGet(System.nanoTime(), Math::max);
              left.countDown();
              return in.get(0);
            });
    Flow<Object> flow = builder.build().bind(range(CORES), range(CALLS));
    long start = System.nanoTime();
    end.set(start);
    goose.run(flow);
    return (end.get() - start) / 1e9;
  }

  /** Returns the seconds of a run in which no call can end until all have started. */
  private static double allAtOnce(Goose goose) {
    CountDownLatch missing = new CountDownLatch(MANY);
    Blueprint.Builder<Object> builder = Blueprint.builder("Crowd");
    Output<Object, List<Integer>> keys = builder.input("keys");
    builder
        .task("meet")
        .each(keys)
        .cpus(0)
        .maxConcurrent(MANY)
        .returns(
            in -> {
              missing.countDown();
              if (!missing.await(1, TimeUnit.MINUTES)) {
                throw new IllegalStateException(missing.getCount() + " calls never started");
              }
              return in.get(0);
            });
    Flow<Object> flow = builder.build().bind(range(MANY));
    long start = System.nanoTime();
    goose.run(flow);
    return (System.nanoTime() - start) / 1e9;
  }

  private static List<Integer> range(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
