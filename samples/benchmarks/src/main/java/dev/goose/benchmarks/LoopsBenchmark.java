package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.benchmarks.pipelines.Work;
import dev.goose.benchmarks.planning.Programs;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Times a state carried over 100,000 keys and a loop of 100,000 rounds, each step about 20
 * microseconds, beside a plain loop. Then it runs a million of each in a heap of 256 MB.
 */
public final class LoopsBenchmark {
  private static final int STEPS = 100_000;
  private static final int TRIALS = 3;
  private static final double TARGET = 1.2;
  private static final String SMALL_HEAP = "in-a-small-heap";

  private static final Output<Object, State> LAST = Output.named("last");

  private record State(int steps, long value) {
    static final State FIRST = new State(0, 1);

    State next() {
      return new State(steps + 1, Work.units(value, 3));
    }
  }

  private enum Shape {
    CARRIED {
      @Override
      Flow<Object> flow(String name, int steps) {
        var builder = Blueprint.builder(name);
        builder
            .task("state")
            .each(builder.input("keys"))
            .previous("state", builder.input("first"))
            .returns(in -> in.<State>get(1).next());
        builder.task("last").reduces("state").returns(in -> in.get(1));
        return builder.build().bind(Work.keys(steps), State.FIRST);
      }
    },
    LOOP {
      @Override
      Flow<Object> flow(String name, int steps) {
        var round = Blueprint.builder(name + "Round");
        round.task("next").reads(round.input("state")).returns(in -> in.<State>get(0).next());
        round.task("settled").reads("next").returns(in -> in.<State>get(0).steps() == steps);
        var builder = Blueprint.builder(name);
        builder
            .task("last")
            .reads(builder.input("first"))
            .uses(round.build(), "state")
            .loops("state", "settled", Integer.MAX_VALUE)
            .output("next");
        return builder.build().bind(State.FIRST);
      }
    };

    abstract Flow<Object> flow(String name, int steps);
  }

  private LoopsBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("goose-loops");
    try (Goose goose =
        Goose.builder()
            .store("jdbc:sqlite:" + folder.resolve("history.db"))
            .withoutProgressBar()
            .build()) {
      if (List.of(args).contains(SMALL_HEAP)) {
        for (Shape shape : Shape.values()) {
          double[] times = trial(goose, shape.flow("Million" + shape, 10 * STEPS), 10 * STEPS, 1);
          System.out.printf("%-8s a million in 256 MB: %.2fx%n", shape, times[1]);
        }
        return;
      }
      System.out.printf("shape    trial  step µs  first run  second run (target %s)%n", TARGET);
      for (Shape shape : Shape.values()) {
        for (int trial = 1; trial <= TRIALS; trial++) {
          double[] times = trial(goose, shape.flow(shape.name() + trial, STEPS), STEPS, 2);
          System.out.printf(
              "%-8s %5d %8.1f %10.2f %11.2f%n", shape, trial, times[0], times[1], times[2]);
        }
      }
    }
    System.out.println(
        Programs.java(
            List.of(
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                LoopsBenchmark.class.getName(),
                SMALL_HEAP)));
  }

  /**
   * Returns the microseconds of a plain loop's step, and then each run's time as a multiple of that
   * loop's.
   */
  private static double[] trial(Goose goose, Flow<Object> flow, int steps, int runs) {
    long start = System.nanoTime();
    State answer = State.FIRST;
    while (answer.steps() < steps) {
      answer = answer.next();
    }
    double plain = (double) (System.nanoTime() - start);
    double[] times = new double[1 + runs];
    times[0] = plain / 1e3 / steps;
    for (int run = 1; run <= runs; run++) {
      start = System.nanoTime();
      if (!goose.run(flow, LAST).equals(answer)) {
        throw new IllegalStateException(flow + " gave another state than the plain loop");
      }
      times[run] = (double) (System.nanoTime() - start) / plain;
    }
    return times;
  }
}
