package dev.goose.spi;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.Probe;
import dev.goose.Run;
import dev.goose.TaskFailedException;
import dev.goose.annotations.Outcome;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A call that ends whichever worker runs it fails, and no other call does. */
@Timeout(60)
class BadKeyTest {
  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("Samples");
  private final Output<Object, ?> keys = pipeline.input("keys");

  @Test
  void itFailsTheRunByTaskAndKeyThoughItIsFusedWithOthers() {
    var decode = decode(Set.of(7));
    MortalWorkers workers = new MortalWorkers(folder, 1, 1);
    workers.departure = new Departure(Departure.Cause.CRASHED, "It exited with code 139.");

    try (Goose goose = settings(workers).optimiser(Fixtures.ONE_JOB).build()) {
      var failure = assertThrows(TaskFailedException.class, () -> run(goose, 20, decode));

      assertThat(failure.task()).isEqualTo("decode");
      assertThat(failure.keys()).containsExactly(7);
      assertThat(failure).hasMessageThat().containsMatch("3 workers were lost.*code 139");
      assertThat(workers.losses.get()).isEqualTo(3);
      assertThat((Map<?, ?>) run(goose, 7, decode)).hasSize(7);
    }
  }

  @Test
  void onlyBadKeysBecomeFailedOutcomesWhateverTheyShareAJobOrAWorkerWith() {
    Set<Integer> bad = Set.of(3, 4, 17);
    var length =
        pipeline.task("length").each(decode(bad)).returns(in -> in.<String>get(0).length());
    var all = outcomesOf(length);
    List<String> expected =
        IntStream.range(0, 24)
            .mapToObj(key -> bad.contains(key) ? "decode" + List.of(key) : key < 10 ? "8" : "9")
            .toList();

    for (int seed = 0; seed < 6; seed++) {
      MortalWorkers workers = new MortalWorkers(folder, 1 + seed % 2, 4);
      try (Goose goose = settings(workers).optimiser(Fixtures.randomFusion(seed)).build()) {
        assertThat(run(goose, 24, all)).isEqualTo(expected);
        assertThat(workers.losses.get()).isAtMost(3 * bad.size());
      }
    }
  }

  @Test
  void aCallWhoseWorkersAreStoppedFromOutsideIsNotFailedUntilThatProvesEndless() {
    Probe probe = Probe.in(folder);
    var unlucky =
        pipeline
            .task("unlucky")
            .each(keys)
            .returns(
                in -> {
                  String line = probe.log("key " + in.get(0));
                  if (in.<Integer>get(0) == 1 || probe.lines(line).size() <= 5) {
                    MortalWorkers.crash();
                  }
                  return 1;
                });
    MortalWorkers workers = new MortalWorkers(folder, 1, 1);
    workers.departure = new Departure(Departure.Cause.STOPPED, "");

    try (Goose goose = settings(workers).build()) {
      assertThat(run(goose, 1, unlucky)).isEqualTo(Map.of(0, 1));
      assertThat(assertThrows(TaskFailedException.class, () -> run(goose, 2, unlucky)))
          .hasMessageThat()
          .containsMatch("for key 1.*8 workers were lost");
    }
  }

  @Test
  void workersThatDiedTogetherDoNotFailTheCallThatIsSentToEachInTurn() {
    Probe probe = Probe.in(folder);
    var slow = pipeline.task("slow").returns(in -> probe.log("started") + probe.await("go"));
    MortalWorkers workers = new MortalWorkers(folder, 5, 1);

    try (Goose goose = settings(workers).build()) {
      var result = CompletableFuture.supplyAsync(() -> run(goose, 0, slow));
      probe.await("started");
      synchronized (workers) {
        workers.workers().forEach(workers::kill);
      }
      probe.log("go");

      assertThat(result.join()).isEqualTo("startedgo");
    }
  }

  @Test
  void aWorkerThatRanOutOfMemoryEndsTheRunEvenWhereAnOutcomeIsTaken() {
    var all = outcomesOf(decode(Set.of(2)));
    MortalWorkers workers = new MortalWorkers(folder, 2, 2);
    workers.departure = new Departure(Departure.Cause.OUT_OF_MEMORY, "The heap is 300 MB.");

    try (Goose goose = settings(workers).build()) {
      var failure = assertThrows(TaskFailedException.class, () -> run(goose, 5, all));

      assertThat(failure).hasCauseThat().isInstanceOf(OutOfMemoryError.class);
      assertThat(failure).hasMessageThat().containsMatch("'decode' failed for key 2.*300 MB");
    }
  }

  @Test
  void anEffectIsRepeatedNoMoreThanItsRetriesAllow() {
    Probe probe = Probe.in(folder);
    List<Output<Object, Void>> effects =
        IntStream.of(0, 1, 9)
            .mapToObj(
                retries ->
                    pipeline
                        .task("effect" + retries)
                        .retries(retries)
                        .performs(
                            in -> {
                              probe.log(in.context().task());
                              MortalWorkers.crash();
                              return null;
                            }))
            .toList();

    try (Goose goose = settings(new MortalWorkers(folder, 2, 2)).build()) {
      effects.forEach(
          effect -> assertThrows(TaskFailedException.class, () -> run(goose, 0, effect)));
    }
    assertThat(probe.lines("effect0")).hasSize(1);
    assertThat(probe.lines("effect1")).hasSize(2);
    assertThat(probe.lines("effect9")).hasSize(3);
  }

  @Test
  void aCallThatCrashesOnlyWhenItIsComputedAgainFailsTheRun() {
    Probe probe = Probe.in(folder);
    var once =
        pipeline
            .task("once")
            .returns(
                in -> {
                  if (probe.lines(probe.log("made")).size() > 1) {
                    MortalWorkers.crash();
                  }
                  return "value";
                });
    var first = pipeline.task("first").reads(once).returns(in -> 1);
    var second = pipeline.task("second").reads(once).returns(in -> 2);
    MortalWorkers workers = new MortalWorkers(folder, 1, 1);

    try (Goose goose = settings(workers).build();
        Run<Object> run = goose.open(pipeline.build().bind(List.of()), first, second)) {
      run.get(first);
      workers.kill("worker0");

      assertThat(assertThrows(TaskFailedException.class, () -> run.get(second)).task())
          .isEqualTo("once");
    }
  }

  @Test
  void aRunThatHasNoWorkerLeftNamesTheSuspect() {
    var decode = decode(Set.of(1));
    MortalWorkers workers = new MortalWorkers(folder, 2, 1);
    workers.spares = 0;

    try (Goose goose = settings(workers).optimiser(Fixtures.UNFUSED).build()) {
      assertThat(assertThrows(GooseException.class, () -> run(goose, 2, decode)))
          .hasMessageThat()
          .containsMatch("No worker is left.*'decode' for key 1,");
    }
  }

  private Output<Object, Object> decode(Set<Integer> bad) {
    return pipeline
        .task("decode")
        .each(keys)
        .returns(
            in -> {
              if (bad.contains(in.<Integer>get(0))) {
                MortalWorkers.crash();
              }
              Thread.sleep(5); // So that it is still running when a bad key ends its worker.
              return "sample " + in.get(0);
            });
  }

  /** Lists each key's value, or else the task and keys that failed. */
  private Output<Object, Object> outcomesOf(Output<Object, ?> source) {
    return pipeline
        .task("all")
        .outcomes(source)
        .returns(
            in ->
                in.<Map<Integer, Outcome<?>>>get(0).values().stream()
                    .map(
                        outcome ->
                            outcome instanceof Outcome.Failure<?> failure
                                ? failure.task() + failure.keys()
                                : "" + ((Outcome.Success<?>) outcome).value())
                    .toList());
  }

  private Goose.Builder settings(MortalWorkers workers) {
    return Fixtures.builder(folder).executor(workers);
  }

  private Object run(Goose goose, int count, Output<Object, ?> output) {
    return goose.run(pipeline.build().bind(Fixtures.range(count)), output);
  }
}
