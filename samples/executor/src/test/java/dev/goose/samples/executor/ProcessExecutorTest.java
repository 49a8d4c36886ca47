package dev.goose.samples.executor;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.ExecutorTest;
import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.IdleWorkersTest;
import dev.goose.RandomPipelineTest;
import dev.goose.Run;
import dev.goose.flow.Blueprint;
import dev.goose.spi.NodeFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The tests that GOOSE's own executors pass, unchanged, on two child JVMs. */
class ProcessExecutorTest {
  private static Shared shared;

  /** It outlives each Goose that uses it, since its JVMs take a while to start. */
  private static final class Shared extends ProcessExecutor {
    Shared() throws IOException {
      super(2, NodeFolder.in(Path.of("target")));
    }

    @Override
    public void close() {}

    void stop() {
      super.close();
    }
  }

  @BeforeAll
  @Timeout(60)
  static void start() throws Exception {
    shared = new Shared();
    while (shared.workers().size() < 2) {
      Thread.sleep(20);
    }
  }

  @AfterAll
  static void stop() {
    shared.stop();
  }

  @Test
  @Timeout(60)
  void aKilledWorkersValuesAreComputedAgain(@TempDir Path folder) throws IOException {
    var pipeline = Blueprint.builder("Kill");
    var text = pipeline.task("text").returns(in -> "kept");
    var where = pipeline.task("where").reads(text).returns(in -> ProcessHandle.current().pid());
    var later = pipeline.task("later").reads(text).returns(in -> in.get(0) + " for later");
    var own = new ProcessExecutor(2, NodeFolder.in(Path.of("target")));

    try (Goose goose = Fixtures.builder(folder).executor(own).build();
        Run<Object> run = goose.open(pipeline.build().bind(), where, later)) {
      ProcessHandle worker = ProcessHandle.of((Long) run.get(where)).orElseThrow();
      worker.destroyForcibly();
      worker.onExit().join();

      assertThat(run.get(later)).isEqualTo("kept for later");
    }
  }

  @Nested
  class Suite extends ExecutorTest {
    @Override
    protected Goose.Builder placed(Goose.Builder builder) {
      return builder.executor(shared);
    }
  }

  @Nested
  class IdleWorkers extends IdleWorkersTest {
    @Override
    protected Goose.Builder placed(Goose.Builder builder) {
      return builder.executor(shared);
    }
  }

  @Nested
  class RandomPipelines extends RandomPipelineTest {
    @Override
    protected int seeds() {
      return Integer.getInteger("goose.seeds", 4);
    }

    @Override
    protected Goose.Builder placed(Goose.Builder builder) {
      return builder.executor(shared);
    }

    @Override
    protected Duration slowCall() {
      return Duration.ofMillis(40);
    }
  }
}
