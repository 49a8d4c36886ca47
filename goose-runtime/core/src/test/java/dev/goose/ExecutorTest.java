package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Outcome;
import dev.goose.annotations.TaskContext;
import dev.goose.cost.CostAnnotator;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.graph.Cost;
import dev.goose.report.Report;
import dev.goose.report.RunListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What every executor must do. It runs here on this machine; a subclass runs it elsewhere. */
@Timeout(120)
public class ExecutorTest {
  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("Suite");
  private final Output<Object, List<Integer>> keys =
      pipeline.task("keys").returns(in -> Fixtures.range(8));

  record Quote(String symbol, LocalDate day, Path source, List<Double> prices) {}

  /** Has the last word on the settings. */
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder;
  }

  @Test
  void carriesInputsRecordsAndGathersBetweenJobs() {
    Output<Object, Quote> given = pipeline.input("given");
    var each =
        pipeline
            .task("each")
            .each(keys)
            .reads(given)
            .returns(in -> List.of(in.<Object>get(0), in.<Quote>get(1).day()));
    var all =
        pipeline
            .task("all")
            .reads(each)
            .reads(given)
            .returns(in -> List.of(in.<Map<?, ?>>get(0), in.<Quote>get(1)));
    Quote quote = new Quote("A", LocalDate.EPOCH, Path.of("a.csv"), List.of(1.5));

    try (Goose goose = goose(builder())) {
      List<?> result = (List<?>) goose.run(pipeline.build().bind(quote), all);

      assertThat(((Map<?, ?>) result.get(0)).keySet())
          .containsExactlyElementsIn(Fixtures.range(8))
          .inOrder();
      assertThat((Map<?, ?>) result.get(0)).containsEntry(7, List.of(7, LocalDate.EPOCH));
      assertThat(result.get(1)).isEqualTo(quote);
    }
  }

  @Test
  void reusesAResultUntilAFileThatItsInputTurnedOutToNameChanges() throws IOException {
    String name = folder.resolve("data").toString();
    var found = pipeline.task("found").returns(in -> List.of(Path.of(name)));
    var read =
        pipeline
            .task("read")
            .reads(found)
            .cache()
            .returns(in -> Files.readString(in.<List<Path>>get(0).get(0)));
    Flow<Object> flow = pipeline.build().bind();
    try (Goose goose = goose(builder())) {
      for (String content : List.of("one", "two")) {
        Files.writeString(Path.of(name), content);
        assertThat(goose.run(flow, read)).isEqualTo(content);
        assertThat(goose.run(flow).explain()).contains("read: hit");
      }
    }
  }

  @Test
  void carriesLargeValuesAndFilesWholeAndMeasuresThem() throws IOException {
    var written =
        pipeline
            .task("written")
            .each(keys)
            .writesFiles()
            .returns(
                in -> {
                  DataFile file = in.scratch().create("noise.bin");
                  Files.write(file.path(), noise(in.get(0)));
                  return List.of(file, noise(in.get(0)));
                });
    var picked =
        pipeline
            .task("picked")
            .reads(written)
            .returns(in -> List.of(in.<Map<?, ?>>get(0).get(0), in.<Map<?, ?>>get(0).get(7)));

    try (Goose goose = goose(builder())) {
      Results<Object> results = goose.run(pipeline.build().bind());

      for (int i = 0; i < 2; i++) {
        List<?> pair = (List<?>) ((List<?>) results.get(picked)).get(i);
        Path file = ((DataFile) pair.get(0)).path();
        assertThat(Files.mismatch(file, Files.write(folder.resolve("expected"), noise(7 * i))))
            .isEqualTo(-1);
        assertThat(Arrays.equals((byte[]) pair.get(1), noise(7 * i))).isTrue();
        assertThat(file.startsWith(folder.resolve("outputs")) && file.endsWith("noise.bin"))
            .isTrue();
      }
      assertThat(results.report().storage().bytes().peak()).isAtLeast(8L * noise(0).length);
    }
  }

  @Test
  void namesTheTaskKeyAndPlaceOfAFailure() {
    var broken = pipeline.task("broken").each(keys).returns(in -> failFor(in.get(0), 5));

    var failure = assertThrows(TaskFailedException.class, () -> run(broken));

    assertThat(failure)
        .hasMessageThat()
        .matches("Task 'broken' failed for key 5( on .+)?: java.io.IOException: 5");
    assertThat(failure.getCause().getStackTrace()[0].getMethodName()).isEqualTo("failFor");
  }

  @Test
  void retriesTimesOutAndTellsListeners() {
    List<String> heard = new CopyOnWriteArrayList<>();
    RunListener listener =
        new RunListener() {
          @Override
          public void taskFailed(TaskContext call, Throwable cause, boolean willRetry) {
            heard.add(call.task() + call.keys() + " " + willRetry);
          }
        };
    var slow =
        pipeline
            .task("slow")
            .each(keys)
            .retries(1)
            .timeout(Duration.ofSeconds(1))
            .returns(in -> Gate.sleep(in.get(0).equals(3) ? 60_000 : 0));
    Output<Object, Map<Integer, Outcome<Object>>> all =
        pipeline.task("all").outcomes(slow).returns(in -> in.get(0));

    try (Goose goose = goose(builder().listener(listener))) {
      Results<Object> results = goose.run(pipeline.build().bind());

      Report report = results.report();
      assertThat(results.get(all).values().stream().filter(Outcome::succeeded).count())
          .isEqualTo(7);
      assertThat(report.tolerated().get(0).cause()).isInstanceOf(TimeoutException.class);
      assertThat(report.profile().entry("slow").orElseThrow().calls()).isEqualTo(9);
      assertThat(report.timeline().spans().get(0).start()).isAtMost(report.seconds());
      assertThat(heard).containsExactly("slow[3] true", "slow[3] false").inOrder();
    }
  }

  @Test
  void keepsALimitOnConcurrencyOverTheWholeRun() {
    Probe probe = Probe.in(folder);
    var free = pipeline.task("free").each(keys).returns(in -> 1);
    var capped =
        pipeline
            .task("capped")
            .each(free)
            .maxConcurrent(1)
            .returns(in -> probe.within("capped", 1, () -> probe.log("ran " + Gate.sleep(10))));

    run(capped);

    assertThat(probe.lines()).containsExactlyElementsIn(Collections.nCopies(8, "ran 10"));
  }

  @Test
  void countsAnAttemptThatIgnoresItsTimeoutAgainstTheLimitUntilItEnds() {
    Probe probe = Probe.in(folder);
    var capped =
        pipeline
            .task("capped")
            .each(keys)
            .maxConcurrent(1)
            .retries(1)
            .timeout(Duration.ofSeconds(1))
            .returns(
                in -> {
                  boolean overruns = in.get(0).equals(2) && in.context().attempt() == 1;
                  return probe.within("capped", 1, () -> overruns ? ignoreInterruptsFor(2_200) : 1);
                });

    assertThat((Map<?, ?>) run(capped)).containsEntry(2, 1);
    assertThat(probe.lines("crowded")).isEmpty();
  }

  @Test
  void countsAnAttemptThatAFailedRequestLeftRunningAgainstTheLimit() {
    Probe probe = Probe.in(folder);
    var capped =
        pipeline
            .task("capped")
            .maxConcurrent(1)
            .returns(
                in -> {
                  boolean first = probe.lines("started").isEmpty();
                  probe.log("started");
                  return probe.within("capped", 1, () -> first ? ignoreInterruptsFor(1_500) : 1);
                });
    var broken = pipeline.task("broken").returns(in -> failFor(probe.await("started").length(), 7));
    var both = pipeline.task("both").reads(capped).reads(broken).returns(in -> 1);

    try (Goose goose = goose(builder());
        Run<Object> run = goose.open(pipeline.build().bind(), both, capped)) {
      assertThrows(TaskFailedException.class, () -> run.get(both));
      assertThat(run.get(capped)).isEqualTo(1);
    }
    assertThat(probe.lines("crowded")).isEmpty();
  }

  @Test
  void makesAResourceOnceOnEachWorkerAndClosesIt() {
    Probe probe = Probe.in(folder);
    var db =
        pipeline.resource(
            "db",
            in -> {
              long worker = ProcessHandle.current().pid();
              probe.log("open " + worker);
              return (AutoCloseable) () -> probe.log("shut " + worker);
            });
    run(pipeline.task("query").each(keys).reads(db).returns(in -> Gate.sleep(5)));

    assertThat(probe.lines("open")).isNotEmpty();
    assertThat(probe.lines("open")).containsNoDuplicates();
    assertThat(probe.lines("shut"))
        .containsExactlyElementsIn(
            probe.lines("open").stream().map(line -> line.replace("open", "shut")).toList());
  }

  @Test
  void cancelsTasksThatIgnoreInterruptionAndGoesOnServing() throws InterruptedException {
    Probe probe = Probe.in(folder);
    var stuck =
        pipeline
            .task("stuck")
            .each(keys)
            .returns(in -> probe.log("started") + probe.await("released"));
    var flow = pipeline.build().bind();

    try (Goose goose = goose(builder())) {
      try (Run<Object> run = goose.open(flow)) {
        Thread canceller =
            new Thread(
                () -> {
                  probe.await("started");
                  run.cancel();
                });
        canceller.start();
        assertThrows(CancellationException.class, () -> run.get(stuck));
        canceller.join();
      }
      assertThat(goose.run(flow, keys)).hasSize(8);
    } finally {
      probe.log("released");
    }
  }

  /** Costs that are known, and tiny, would have any other calls fused. */
  @Test
  void runsWaitsTogetherWhileTheCoresAreBusyWhateverTheyAreThoughtToCost() {
    Probe probe = Probe.in(folder);
    pipeline.task("busy").each(keys).returns(in -> probe.log("busy") + probe.await("stored", 12));
    var client = pipeline.resource("client", in -> "client");
    var symbols =
        pipeline
            .task("symbols")
            .cpus(0)
            .returns(
                in -> {
                  probe.await("busy", 4);
                  return Fixtures.range(12);
                });
    var quote =
        pipeline
            .task("quote")
            .each(symbols)
            .reads(client)
            .cpus(0)
            .returns(in -> probe.log("asked") + probe.await("asked", 12));
    var stored = pipeline.task("stored").each(quote).cpus(0).returns(in -> probe.log("stored"));
    var length = pipeline.task("length").each(stored).returns(in -> in.<String>get(0).length());
    Flow<Object> flow = pipeline.build().bind();
    CostAnnotator tiny = CostAnnotator.constant(Cost.of(Cost.Dimension.TIME, 1e-6));

    for (Goose.Builder settings : List.of(builder(), builder().costs(tiny))) {
      probe.clear();
      try (Goose goose = goose(settings)) {
        assertThat((Map<?, ?>) goose.run(flow).get(length)).containsEntry(11, 6);
      }
    }
  }

  @Test
  void limitsAndRetriesWaitsAndTakesTheirFailuresAsOutcomes() {
    Probe probe = Probe.in(folder);
    var quote =
        pipeline
            .task("quote")
            .each(keys)
            .cpus(0)
            .maxConcurrent(6)
            .retries(1)
            .returns(
                in -> {
                  probe.within("quote", 6, () -> probe.log("asked") + probe.await("asked", 6));
                  return failFor(in.get(0), in.context().attempt() == 1 ? in.get(0) : 5);
                });
    var good =
        pipeline
            .task("good")
            .outcomes(quote)
            .returns(in -> Outcome.successes(in.<Map<Integer, Outcome<Integer>>>get(0)).size());

    assertThat(run(good)).isEqualTo(7);
    assertThat(probe.lines()).containsExactlyElementsIn(Collections.nCopies(16, "asked"));
  }

  private Goose.Builder builder() {
    return Fixtures.builder(folder).threads(4);
  }

  private Goose goose(Goose.Builder builder) {
    return placed(builder).build();
  }

  private <T> T run(Output<Object, T> output) {
    try (Goose goose = goose(builder())) {
      return goose.run(pipeline.build().bind(), output);
    }
  }

  private static int ignoreInterruptsFor(long millis) {
    return new CompletableFuture<Integer>()
        .completeOnTimeout(0, millis, TimeUnit.MILLISECONDS)
        .join();
  }

  private static byte[] noise(int seed) {
    byte[] bytes = new byte[2_500_000];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  private static int failFor(int key, int unlucky) throws IOException {
    if (key == unlucky) {
      throw new IOException(Integer.toString(key));
    }
    return key;
  }
}
