package dev.goose.spi;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import dev.goose.plan.WorkerSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a driver makes of an executor whose workers come and go. All its nodes are in this JVM. */
@Timeout(60)
class RemoteExecutorTest {
  @TempDir Path folder;

  private final Map<String, UnaryOperator<byte[]>> responders = new ConcurrentHashMap<>();
  private final List<String> listed = new CopyOnWriteArrayList<>();
  private final List<WorkerService> services = new CopyOnWriteArrayList<>();
  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("Nodes");
  private final Output<Object, String> answer = pipeline.task("answer").returns(in -> "yes");

  private class Node extends InJvmNode {
    Node(String address) {
      super(address, responders, listed);
    }
  }

  @AfterEach
  void stopWorkers() {
    services.forEach(WorkerService::close);
  }

  @Test
  void aWorkerThatIsListedBeforeItIsUpIsUsedOnceItIs() {
    listed.add("late");
    Node driver =
        new Node("driver") {
          @Override
          public CompletableFuture<byte[]> send(String to, byte[] request) {
            CompletableFuture<byte[]> reply = super.send(to, request);
            if (services.isEmpty()) {
              start("late");
            }
            return reply;
          }
        };

    assertThat(run(driver)).isEqualTo("yes");
  }

  @Test
  void aJobRunsElsewhereWhenItsSilentWorkerLeavesTheList() {
    start("silent");
    start("spare");
    listed.add("silent");
    Node driver =
        new Node("driver") {
          @Override
          public CompletableFuture<byte[]> submit(
              String worker, byte[] job, JobDescription description) {
            listed.set(0, "spare");
            return worker.equals("silent") ? new CompletableFuture<>() : send(worker, job);
          }
        };

    assertThat(run(driver)).isEqualTo("yes");
  }

  @Test
  void aDriverMayHaveTheAddressOfOneThatWasForgotten() {
    start("worker").forget("driver");
    listed.add("worker");

    assertThat(run(new Node("driver"))).isEqualTo("yes");
  }

  @Test
  void aWorkerOfAnotherVersionIsNotUsed() {
    responders.put("old", request -> "protocol 2 on Java 17\n".getBytes(UTF_8));
    listed.add("old");
    Node driver =
        new Node("driver") {
          @Override
          public Duration patience() {
            return Duration.ZERO;
          }
        };

    assertThat(assertThrows(GooseException.class, () -> run(driver)))
        .hasMessageThat()
        .contains("No worker joined");
  }

  @Test
  void whereJobsAreDearAFusedOneIsNotSplitForAWorkerThatIsBrieflyIdle() {
    var slow =
        pipeline
            .task("slow")
            .each(pipeline.input("keys"))
            .returns(
                in -> {
                  Thread.sleep(40);
                  return 1;
                });
    DearNode driver = new DearNode();

    try (Goose goose =
        Fixtures.builder(folder).optimiser(Fixtures.ONE_JOB).executor(driver).build()) {
      goose.run(pipeline.build().bind(Fixtures.range(4)), slow);
    }

    assertThat(driver.jobs).contains(new JobDescription(List.of("slow"), 4, 1, 0));
  }

  @Test
  void briefJobsThatWriteFilesGoTogether() {
    var written =
        pipeline
            .task("written")
            .each(pipeline.input("keys"))
            .writesFiles()
            .returns(in -> Files.size(in.scratch().create("empty").path()));
    DearNode driver = new DearNode();

    try (Goose goose = Fixtures.builder(folder).withoutFusion().executor(driver).build()) {
      goose.run(pipeline.build().bind(Fixtures.range(200)), written);
    }

    assertThat(driver.jobs.stream().mapToInt(JobDescription::calls).sum()).isAtLeast(200);
    assertThat(driver.jobs.size()).isLessThan(60);
  }

  @Test
  void entriesOfTheClassPathThatTheExecutorKeepsAreNotSent() {
    var options = new WorkerService.Options(WorkerSpec.universal(1), folder, Long.MAX_VALUE, false);
    services.add(WorkerService.start(new Node("worker"), options));
    listed.add("worker");
    Node driver =
        new Node("driver") {
          @Override
          public boolean isSentToWorkers(Path classPathEntry) {
            return false;
          }
        };

    assertThat(run(driver)).isEqualTo("yes");
    assertThat(Fixtures.dataFilesIn(folder)).isEmpty();
  }

  /** A driver of two workers, whose jobs cost far more than any task here. */
  private final class DearNode extends Node {
    final List<JobDescription> jobs = new CopyOnWriteArrayList<>();

    DearNode() {
      super("driver");
      for (String worker : List.of("first", "second")) {
        start(worker);
        listed.add(worker);
      }
    }

    @Override
    public Duration expectedOverhead() {
      return Duration.ofMinutes(1);
    }

    @Override
    public CompletableFuture<byte[]> submit(String worker, byte[] job, JobDescription description) {
      jobs.add(description);
      return send(worker, job);
    }
  }

  private WorkerService start(String name) {
    var options = new WorkerService.Options(WorkerSpec.universal(1), folder, Long.MAX_VALUE, true);
    services.add(WorkerService.start(new Node(name), options));
    return services.get(services.size() - 1);
  }

  private String run(Node driver) {
    try (Goose goose = Fixtures.builder(folder).executor(driver).build()) {
      return goose.run(pipeline.build().bind(), answer);
    }
  }
}
