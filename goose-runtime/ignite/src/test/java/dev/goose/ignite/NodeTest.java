package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.spi.NodeLostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Phaser;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The rules of a transport, between nodes in this JVM. */
@Timeout(60)
class NodeTest {
  private final Network network = LocalWorkers.privateNetwork();

  @TempDir Path folder;

  @Test
  void noRequestWaitsForAnotherAndEachGetsItsOwnReply() {
    int count = 100;
    Phaser allHaveCome = new Phaser(count);
    try (Node asker = join(UnaryOperator.identity());
        Node answerer =
            join(
                request -> {
                  allHaveCome.arriveAndAwaitAdvance();
                  return request;
                })) {
      List<CompletableFuture<byte[]>> replies =
          IntStream.range(0, count)
              .mapToObj(size -> asker.send(answerer.address(), new byte[size]))
              .toList();

      for (int size = 0; size < count; size++) {
        assertThat(replies.get(size).join()).hasLength(size);
      }
    }
  }

  @Test
  void aRequestIsLostWhenEitherNodeGoes() {
    CompletableFuture<byte[]> never = new CompletableFuture<>();
    try (Node stays = join(request -> never.join())) {
      Node goes = join(request -> never.join());
      var toIt = stays.send(goes.address(), new byte[1]);
      var fromIt = goes.send(stays.address(), new byte[1]);
      goes.close();

      for (var reply :
          List.of(
              toIt,
              fromIt,
              stays.send(goes.address(), new byte[1]),
              goes.send(stays.address(), new byte[1]))) {
        assertThat(assertThrows(ExecutionException.class, reply::get))
            .hasCauseThat()
            .isInstanceOf(NodeLostException.class);
      }
    } finally {
      never.complete(new byte[0]);
    }
  }

  private Node join(UnaryOperator<byte[]> responder) {
    Node node = new Node(new NodeSettings(network, folder, 0, false, Duration.ZERO));
    node.serve(responder);
    node.join(Map.of());
    return node;
  }
}
