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
