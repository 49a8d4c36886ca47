package dev.goose.ignite;

import dev.goose.Goose;
import dev.goose.Probe;
import dev.goose.flow.Blueprint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A pipeline for launched workers, whose calls say where they are and then wait to be let go. */
final class Squares {
  static final int SUM = 1 + 4 + 9;

  final Probe probe = Probe.in(Path.of("..").toAbsolutePath().normalize());

  static Goose on(Machines<?> machines) {
    return Goose.builder().withoutHistory().executor(IgniteCluster.launch(machines)).build();
  }

  /** Runs one call that does nothing. */
  static void runAnything(Goose goose) {
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Anything");
    var one = pipeline.task("one").returns(in -> 1);
    goose.run(pipeline.build().bind(), one);
  }

  /** Starts a run. It ends with {@link #SUM} once it is {@linkplain #letGo let go}. */
  CompletableFuture<Integer> start(Goose goose) {
    Probe log = probe;
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Squares");
    var square =
        pipeline
            .task("square")
            .each(pipeline.input("numbers"))
            .returns(
                in -> {
                  log.log("process " + ProcessHandle.current().pid());
                  while (log.lines("go").isEmpty()) {
                    Thread.sleep(20);
                  }
                  // It is there only if the worker has the driver's working directory.
                  int factor = Integer.parseInt(Files.readString(Path.of("factor")));
                  return List.of(factor * in.<Integer>get(0) * in.<Integer>get(0));
                });
    var sum =
        pipeline
            .task("sum")
            .reads(square)
            .returns(
                in ->
                    in.<Map<Integer, List<Integer>>>get(0).values().stream()
                        .mapToInt(each -> each.get(0))
                        .sum());
    var flow = pipeline.build().bind(List.of(1, 2, 3));
    return CompletableFuture.supplyAsync(
        () -> (Integer) goose.run(flow, sum), Command::inBackground);
  }

  /** Waits until this many workers in all have made a call, and returns their process ids. */
  List<Long> awaitWorkers(int count, CompletableFuture<?> run) {
    OnRealMachines.await(count + " workers", () -> workers().size() >= count || run.isDone());
    if (run.isDone()) {
      throw new AssertionError("The run ended early, with " + run.join());
    }
    return workers();
  }

  void letGo() throws Exception {
    Files.writeString(Path.of("factor"), "1");
    probe.log("go");
  }

  private List<Long> workers() {
    return probe.lines("process ").stream()
        .map(line -> Long.parseLong(line.substring("process ".length())))
        .distinct()
        .toList();
  }
}
