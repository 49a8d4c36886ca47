package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.Probe;
import dev.goose.Run;
import dev.goose.annotations.DataFile;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A run is cancelled or interrupted at each place where it waits. */
@Timeout(120)
class StoppingTest {
  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("Stopping");
  private final Output<Object, Integer> one = pipeline.task("one").returns(in -> 1);

  @Test
  void anInterruptOrACancelDuringADownloadCostsNoWorkerAndLeavesNoFile() {
    var big =
        pipeline
            .task("big")
            .writesFiles()
            .returns(
                in -> {
                  DataFile made = in.scratch().create("big.bin");
                  try (var file = new RandomAccessFile(made.path().toFile(), "rw")) {
                    file.setLength(500L << 20);
                  }
                  return made;
                });
    var flow = pipeline.build().bind();
    Thread caller = Thread.currentThread();

    try (Goose goose = Fixtures.builder(folder).executor(SharedCluster.twoWorkers()).build()) {
      for (boolean interrupts : new boolean[] {true, false}) {
        try (Run<Object> run = goose.open(flow)) {
          var stopper =
              once(
                  () -> Fixtures.dataFilesIn(folder.resolve("scratch")).contains("big.bin"),
                  interrupts ? caller::interrupt : run::cancel);
          assertThrows(CancellationException.class, () -> run.get(big));
          stopper.join();
        }
        assertThat(Thread.interrupted()).isEqualTo(interrupts);
        assertThat(SharedCluster.twoWorkers().workers()).hasSize(2);
        assertThat(Fixtures.dataFilesIn(SharedCluster.SCRATCH)).doesNotContain("big.bin");
        assertThat(Fixtures.dataFilesIn(folder)).doesNotContain("big.bin");
        assertThat(goose.run(flow, one)).isEqualTo(1);
      }
    }
  }

  @Test
  void cancellingInterruptsARemoteTaskBeforeTheRunGivesUpOnIt() {
    Probe probe = Probe.in(folder);
    var sleeper =
        pipeline
            .task("sleeper")
            .performs(
                in -> {
                  try {
                    probe.log("started");
                    Thread.sleep(60_000);
                    return null;
                  } finally {
                    probe.log("stopped");
                  }
                });
    try (Goose goose = Fixtures.builder(folder).executor(SharedCluster.twoWorkers()).build();
        Run<Object> run = goose.open(pipeline.build().bind())) {
      var stopper = once(() -> !probe.lines().isEmpty(), run::cancel);
      assertThrows(CancellationException.class, () -> run.get(sleeper));
      stopper.join();

      assertThat(probe.lines()).containsExactly("started", "stopped").inOrder();
    }
  }

  @Test
  void cancellingEndsTheWaitForAWorker() {
    var empty = IgniteCluster.connect(LocalWorkers.privateNetwork(), Duration.ofDays(1));
    Thread caller = Thread.currentThread();

    try (Goose goose = Fixtures.builder(folder).executor(empty).build();
        Run<Object> run = goose.open(pipeline.build().bind())) {
      var stopper = once(() -> caller.getState() == Thread.State.TIMED_WAITING, run::cancel);
      assertThrows(CancellationException.class, () -> run.get(one));
      stopper.join();
    }
  }

  private static CompletableFuture<Void> once(BooleanSupplier condition, Runnable action) {
    return CompletableFuture.runAsync(
        () -> {
          assertThat(Polling.until(condition, Duration.ofMinutes(1))).isTrue();
          action.run();
        });
  }
}
