package dev.goose.spi;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.Probe;
import dev.goose.annotations.DataFile;
import dev.goose.flow.Blueprint;
import dev.goose.graph.Needs;
import dev.goose.plan.WorkerSpec;
import dev.goose.report.Profile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What an executor that starts and stops workers is told. All its nodes are in this JVM. */
@Timeout(120)
class WorkloadTest {
  private static final List<Integer> KEYS = IntStream.range(0, 10).boxed().toList();

  @TempDir Path folder;

  private final Map<String, UnaryOperator<byte[]>> responders = new ConcurrentHashMap<>();
  private final List<String> listed = new CopyOnWriteArrayList<>();
  private final List<WorkerService> services = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("Queued");
  private volatile Workload workload;
  private volatile String refusal;

  private final class Node extends InJvmNode {
    Node(String address) {
      super(address, responders, listed);
    }

    @Override
    public CompletableFuture<byte[]> send(String to, byte[] request) {
      return CompletableFuture.completedFuture(to)
          .thenComposeAsync(same -> super.send(to, request), threads);
    }

    @Override
    public void follow(Workload runs) {
      workload = runs;
    }

    @Override
    public boolean expectsWorkersFor(Set<Needs> needs) {
      if (refusal != null) {
        throw new GooseException(refusal);
      }
      return true;
    }

    @Override
    public Duration patience() {
      return Duration.ZERO;
    }
  }

  @AfterEach
  void stopWorkers() {
    services.forEach(WorkerService::close);
    threads.shutdownNow();
  }

  @Test
  void theDemandIsAGuessUntilThereIsAPlanAndThenComesFromHistory() throws Exception {
    Probe probe = Probe.in(folder);
    var keys = pipeline.input("keys");
    var load = pipeline.task("load").each(keys).returns(in -> probe.await("go"));
    var fit = pipeline.task("fit").each(load).cpus(2).returns(in -> 1);
    var flow = pipeline.build().bind(KEYS);
    String history = "jdbc:sqlite:" + folder.resolve("history.db");
    try (Goose goose =
        Fixtures.builder(folder).store(history).executor(new Node("driver")).build()) {
      assertThat(workload.demand()).isEqualTo(Demand.NONE);
      var first = inBackground(() -> goose.run(flow, fit));
      await(() -> workload.demand().cores() > 0);
      assertThat(workload.demand().coreSeconds()).isNaN();

      startWorker("small", 1); // It cannot hold 'fit', so the run goes on waiting.
      startWorker("large", 2);
      await(() -> calls().equals(Map.of("load", 10, "fit", 0)));
      probe.log("go");
      first.get();
      assertThat(workload.demand()).isEqualTo(Demand.NONE);

      assertThat(workload.release("small") && workload.release("large")).isTrue();
      var second = inBackground(() -> goose.run(flow, fit));
      await(() -> workload.demand().cores() > 0);
      assertThat(calls()).containsExactly("load", 10, "fit", 10);
      assertThat(workload.demand().coreSeconds()).isGreaterThan(0);

      refusal = "The queue is shut";
      assertThat(assertThrows(ExecutionException.class, second::get))
          .hasCauseThat()
          .hasMessageThat()
          .isEqualTo("The queue is shut");
    }
  }

  @Test
  void aLimitOnConcurrencyLimitsTheDemand() throws Exception {
    Probe probe = Probe.in(folder);
    var keys = pipeline.input("keys");
    var fetch =
        pipeline
            .task("fetch")
            .each(keys)
            .maxConcurrent(3)
            .returns(in -> probe.log("started") + probe.await("go"));
    startWorker("only", 1);
    try (Goose goose = Fixtures.builder(folder).executor(new Node("driver")).build()) {
      var run = inBackground(() -> goose.run(pipeline.build().bind(KEYS), fetch));
      probe.await("started");

      assertThat(workload.demand().cores()).isEqualTo(3);
      assertThat(workload.release("only")).isFalse();
      probe.log("go");
      run.get();
    }
  }

  @Test
  void aWorkerIsReleasedOnlyWhenItsValuesAreDeadAndItsCallsStayInTheProfile() throws Exception {
    Probe probe = Probe.in(folder);
    var made =
        pipeline.task("made").requires("a").returns(in -> new long[probe.log("made").length()]);
    var read =
        pipeline
            .task("read")
            .requires("b")
            .reads(made)
            .returns(in -> List.of(probe.log("reading"), probe.await("go on")));
    var last =
        pipeline
            .task("last")
            .requires("b")
            .maxConcurrent(1)
            .reads(read)
            .returns(in -> probe.log("last") + probe.await("finish"));
    startWorker("a", 1);
    startWorker("b", 1);
    try (Goose goose = Fixtures.builder(folder).executor(new Node("driver")).build();
        var run = goose.open(pipeline.build().bind(), last)) {
      var result = inBackground(() -> run.get(last));
      probe.await("reading");
      assertThat(workload.release("a")).isFalse();

      probe.log("go on");
      await(() -> workload.release("a"));
      probe.log("finish");
      result.get();

      assertThat(probe.lines("made")).hasSize(1);
      assertThat(run.report().profile().entries().stream().map(Profile.Entry::task).toList())
          .containsExactly("made", "read", "last");
    }
  }

  @Test
  void aWorkerThatIsDrainedLosesNoValueOrFileAndNoCallIsRepeated() throws Exception {
    Probe probe = Probe.in(folder);
    var keys = pipeline.input("keys");
    var array = pipeline.task("array").returns(in -> new long[1_000 * probe.log("call").length()]);
    var file =
        pipeline
            .task("file")
            .each(keys)
            .reads(array)
            .writesFiles()
            .returns(
                in -> {
                  probe.log("call " + in.get(0));
                  if (probe.lines("call ").size() == 5) {
                    probe.log("half way");
                    probe.await("go");
                  }
                  DataFile made = in.scratch().create("number");
                  Files.writeString(
                      made.path(), "" + (in.<long[]>get(1).length + in.<Integer>get(0)));
                  return made;
                });
    var sum =
        pipeline
            .task("sum")
            .reads(file)
            .returns(
                in -> {
                  int total = 0;
                  for (DataFile each : in.<Map<Integer, DataFile>>get(0).values()) {
                    total += Integer.parseInt(Files.readString(each.path()));
                  }
                  return total;
                });
    startWorker("old", 1);
    try (Goose goose = Fixtures.builder(folder).executor(new Node("driver")).build()) {
      var run = inBackground(() -> goose.run(pipeline.build().bind(KEYS), sum));
      probe.await("half way");

      var drained = workload.drain("old");
      probe.log("go");
      drained.get();
      listed.remove("old");
      responders.remove("old");
      services.remove(0).close();
      startWorker("new", 1);

      assertThat(run.get()).isEqualTo(40_045);
      assertThat(probe.lines("call")).hasSize(1 + KEYS.size());
    }
  }

  @Test
  void aDrainDoesNotSaveAValueThatARunningCallHasChanged() throws Exception {
    Probe probe = Probe.in(folder);
    var made = pipeline.task("made").returns(in -> new long[10_000]);
    var other =
        pipeline
            .task("other")
            .returns(in -> new Random(probe.log("kept").length()).longs(10_000).toArray());
    var changed =
        pipeline
            .task("changed")
            .maxConcurrent(1)
            .reads(made)
            .returns(
                in -> {
                  long count = ++in.<long[]>get(0)[0];
                  probe.log("changed");
                  probe.await("go");
                  return count;
                });
    var last =
        pipeline
            .task("last")
            .reads(changed)
            .reads(other)
            .returns(in -> in.<Long>get(0) + in.<long[]>get(1).length);
    startWorker("old", 2);
    try (Goose goose = Fixtures.builder(folder).executor(new Node("driver")).build()) {
      var run = inBackground(() -> goose.run(pipeline.build().bind(), last));
      probe.await("changed");
      probe.await("kept");
      await(() -> workload.demand().cores() == 1);

      // Each round of a drain asks for all that it will save, so one answer is enough.
      var saved = new CompletableFuture<Void>();
      UnaryOperator<byte[]> old = responders.get("old");
      responders.put(
          "old",
          request -> {
            byte[] reply = old.apply(request);
            if (reply.length > 1_000) {
              saved.complete(null);
            }
            return reply;
          });
      var drained = workload.drain("old");
      saved.get();
      listed.remove("old");
      drained.get();
      responders.remove("old");
      probe.log("go");
      startWorker("new", 2);

      assertThat(run.get()).isEqualTo(10_001);
    }
  }

  @Test
  void aWorkerThatIsListedButNeverAnswersFailsTheRunByName() {
    var one = pipeline.task("one").returns(in -> 1);
    listed.add("mute");
    try (Goose goose = Fixtures.builder(folder).executor(new Node("driver")).build()) {
      assertThat(assertThrows(GooseException.class, () -> goose.run(pipeline.build().bind(), one)))
          .hasMessageThat()
          .startsWith("The worker at mute has joined, but has not answered");
    }
  }

  private Map<String, Integer> calls() {
    Map<String, Integer> calls = new ConcurrentHashMap<>();
    workload.demand().groups().forEach(group -> calls.put(group.task(), group.calls()));
    return calls;
  }

  private <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, threads);
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(10);
    }
  }

  private void startWorker(String name, int cores) {
    var spec = new WorkerSpec(name, cores, 1L << 30, 0, List.of(name), 1, 1, false);
    var options = new WorkerService.Options(spec, folder, Long.MAX_VALUE, true);
    services.add(WorkerService.start(new Node(name), options));
    listed.add(name);
  }
}
