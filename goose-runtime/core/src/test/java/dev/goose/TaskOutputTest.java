package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.TaskBuilder;
import dev.goose.plan.WorkerSpec;
import java.io.ByteArrayOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What tasks print on a worker that shares its driver's console, as a trial's does. */
@Timeout(60)
class TaskOutputTest {
  private static final String WORKER = WorkerSpec.universal(1).name();

  @TempDir Path folder;

  private final PrintStream realOut = System.out;
  private final PrintStream realErr = System.err;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private InProcessCluster cluster;
  private Goose goose;

  @BeforeEach
  void start() {
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    cluster = new InProcessCluster(folder, 1);
    goose = Fixtures.builder(folder).executor(cluster.driver()).build();
  }

  @AfterEach
  void stop() {
    goose.close();
    cluster.close();
    System.setOut(realOut);
    System.setErr(realErr);
  }

  @Test
  void eachLineArrivesOnceOnItsStreamWithItsTaskAndKey() {
    run(
        List.of("a", "b"),
        in -> {
          System.out.printf("%s costs 5 € 🦆%n100%% {0}\r\n", in.<String>get(0));
          System.err.println("warned");
          System.out.print("unfinished");
          return 0;
        });

    assertThat(lines(out))
        .containsExactly(
            marked("a", "a costs 5 € 🦆"),
            marked("a", "100% {0}"),
            marked("a", "unfinished"),
            marked("b", "b costs 5 € 🦆"),
            marked("b", "100% {0}"),
            marked("b", "unfinished"))
        .inOrder();
    assertThat(lines(err)).containsExactly(marked("a", "warned"), marked("b", "warned"));
  }

  @Test
  void logsArriveThoughTheTaskFails() {
    Body body =
        in -> {
          Logger.getLogger("job").warning("skipped é");
          System.getLogger("job").log(System.Logger.Level.ERROR, "gave up");
          throw new IllegalStateException("bad row");
        };

    assertThrows(TaskFailedException.class, () -> run(List.of("a"), body));

    assertThat(lines(err))
        .containsAtLeast(marked("a", "WARNING: skipped é"), marked("a", "SEVERE: gave up"));
  }

  @Test
  void theThreadsOfATaskAndOfItsTimeoutAreHeardToo() {
    run(
        List.of("a"),
        task -> task.timeout(Duration.ofMinutes(1)),
        in -> {
          System.out.println("timed");
          Thread helper = new Thread(() -> System.out.println("helped"));
          helper.start();
          helper.join();
          return 0;
        });

    assertThat(lines(out)).containsExactly(marked("a", "timed"), marked("a", "helped"));
  }

  @Test
  @SuppressWarnings("ClosingStandardOutputStreams") // As real tasks do.
  void aTaskThatClosesTheStreamDoesNotSilenceTheNext() {
    run(
        List.of("a", "b"),
        in -> {
          try (PrintWriter writer = new PrintWriter(new OutputStreamWriter(System.out, UTF_8))) {
            writer.println("row");
          }
          return 0;
        });

    assertThat(lines(out)).containsExactly(marked("a", "row"), marked("b", "row"));
  }

  @Test
  void textArrivesWhileItsTaskStillRuns() throws Exception {
    Probe probe = Probe.in(folder);
    Body body =
        in -> {
          System.out.print("started\n...");
          probe.await("seen");
          return 0;
        };
    var running = CompletableFuture.runAsync(() -> run(List.of("a"), body));

    while (!lines(out).contains(marked("a", "...")) && !running.isDone()) {
      Thread.sleep(10);
    }

    assertThat(running.isDone()).isFalse();
    probe.log("seen");
    running.get();
    assertThat(lines(out)).containsExactly(marked("a", "started"), marked("a", "..."));
  }

  @Test
  void aFloodIsCutShortAndCounted() {
    int printed = 20_000;
    run(
        List.of("a"),
        in -> {
          System.out.print(("x".repeat(999) + "\n").repeat(printed));
          return 0;
        });

    int leftOut =
        lines(err).stream()
            .mapToInt(line -> Integer.parseInt(line.replaceAll(".*] (\\d+) lines were.*", "$1")))
            .sum();
    assertThat(lines(out).size() + leftOut).isEqualTo(printed);
    assertThat(lines(out).size()).isAtLeast(900);
    assertThat(lines(out).size()).isLessThan(printed / 4);
  }

  @Test
  void aVeryLongLineIsBrokenBetweenCharacters() {
    String text = "€".repeat(50_000);
    run(
        List.of("a"),
        in -> {
          System.out.println(text);
          return 0;
        });

    assertThat(lines(out)).hasSize(3);
    assertThat(String.join("", lines(out)).replace(marked("a", ""), "")).isEqualTo(text);
  }

  private void run(List<String> keys, Body body) {
    run(keys, task -> task, body);
  }

  private void run(List<String> keys, UnaryOperator<TaskBuilder<Object>> settings, Body body) {
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Printing");
    var input = pipeline.input("keys");
    var result = settings.apply(pipeline.task("say").each(input)).returns(body);
    goose.run(pipeline.build().bind(keys), result);
  }

  private static String marked(String key, String text) {
    return "[say[" + key + "] on " + WORKER + "] " + text;
  }

  private static List<String> lines(ByteArrayOutputStream stream) {
    return stream.toString(UTF_8).lines().toList();
  }
}
