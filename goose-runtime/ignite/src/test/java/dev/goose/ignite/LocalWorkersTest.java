package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.Probe;
import dev.goose.TaskFailedException;
import dev.goose.annotations.Outcome;
import dev.goose.flow.Blueprint;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A trial's workers, under keys that end their JVMs. */
@Timeout(240)
class LocalWorkersTest {
  @TempDir Path folder;

  @Test
  void aKeyThatEndsItsJvmFailsAloneAndItsWorkersAreReplaced() {
    Probe probe = Probe.in(folder);
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Samples");
    var decode =
        pipeline
            .task("decode")
            .each(pipeline.input("samples"))
            .returns(
                in -> {
                  String sample = probe.log(in.get(0));
                  if (sample.equals("halts")) {
                    Runtime.getRuntime().halt(139);
                  } else if (sample.equals("exits")) {
                    System.err.print("giving up");
                    System.exit(3);
                  }
                  return sample.length();
                });
    var good =
        pipeline
            .task("good")
            .outcomes(decode)
            .returns(in -> Outcome.successes(in.<Map<String, Outcome<Integer>>>get(0)));
    Blueprint<Object> samples = pipeline.build();
    IgniteCluster cluster = IgniteCluster.startLocal(2);
    PrintStream console = System.err;
    var printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, UTF_8));

    try (Goose goose = Fixtures.builder(folder).executor(cluster).build()) {
      assertThat(goose.run(samples.bind(List.of("a", "halts", "abc")), good))
          .isEqualTo(Map.of("a", 1, "abc", 3));
      assertThat(probe.lines("halts")).hasSize(3);

      var failure =
          assertThrows(
              TaskFailedException.class,
              () -> goose.run(samples.bind(List.of("a", "exits", "abc")), decode));
      assertThat(failure.task()).isEqualTo("decode");
      assertThat(failure.keys()).containsExactly("exits");
      assertThat(failure).hasMessageThat().containsMatch("3 workers were lost.*code 3\\.");
      assertThat(printed.toString(UTF_8)).containsMatch("decode\\[exits].* giving up");

      assertThat(Polling.until(() -> cluster.workers().size() == 2, Duration.ofMinutes(1)))
          .isTrue();
    } finally {
      System.setErr(console);
    }
  }

  @Test
  void aTrialThatStartsFromTheClassArchiveOfTheLastRunsTheSamePipeline() {
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Blocks");
    var block = pipeline.task("block").each(pipeline.input("keys")).returns(in -> new double[500]);
    var keys =
        pipeline
            .task("names")
            .reads(block)
            .returns(in -> List.copyOf(in.<Map<String, double[]>>get(0).keySet()));
    var flow = pipeline.build().bind(List.of("a", "b"));

    for (int trial = 0; trial < 2; trial++) {
      try (Goose goose = Fixtures.builder(folder).executor(IgniteCluster.startLocal(1)).build()) {
        assertThat(goose.run(flow, keys)).isEqualTo(List.of("a", "b"));
      }
    }
  }
}
