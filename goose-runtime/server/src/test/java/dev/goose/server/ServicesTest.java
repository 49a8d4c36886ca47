package dev.goose.server;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.optimise.Optimiser;
import dev.goose.optimise.json.Catalogue;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What both services share: who may call, how much, and how they stop. */
final class ServicesTest {
  private static final String TOKEN = "a-token-of-the-tests";

  private final Semaphore arrived = new Semaphore(0);
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();
  private final ExecutorService clients = Executors.newCachedThreadPool();

  @AfterEach
  void release() {
    released.complete(true);
    clients.shutdownNow();
  }

  /** Starts a small GEOS with a pass, "hold", that waits to be released. */
  private Services start(Listener listener) throws IOException {
    Optimiser hold =
        (graph, cluster) -> {
          arrived.release();
          released.join();
          return graph;
        };
    Duration ample = Duration.ofSeconds(30);
    return Services.builder()
        .geos()
        .catalogue(Catalogue.builtIn().pass("hold", options -> hold))
        .limits(new Limits(2000, 9, ample, ample, Duration.ofMillis(10)))
        .start(listener);
  }

  private Future<Api.Reply> hold(Api api) throws InterruptedException {
    Future<Api.Reply> reply =
        clients.submit(() -> api.post("/v1/plans", Api.planning(", 'pipelines': ['hold']")));
    assertThat(arrived.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
    return reply;
  }

  @Test
  void anAddressThatIsNotLoopbackNeedsAGoodToken() throws IOException {
    for (byte[] bytes : List.of(new byte[4], new byte[16], new byte[] {(byte) 192, 0, 2, 1})) {
      InetAddress address = InetAddress.getByAddress(bytes);
      assertThat(
              assertThrows(
                  IllegalArgumentException.class, () -> new Listener(address, 0, Optional.empty())))
          .hasMessageThat()
          .contains("GOOSE_TOKEN");
      assertThrows(
          IllegalArgumentException.class, () -> new Listener(address, 0, Optional.of("short")));
      assertThat(new Listener(address, 0, Optional.of(TOKEN)).toString()).doesNotContain(TOKEN);
    }
  }

  @Test
  void aTokenGuardsAllButHealthAndTheDescription() throws Exception {
    try (Services services =
        start(new Listener(InetAddress.getLoopbackAddress(), 0, Optional.of(TOKEN)))) {
      Api api = new Api(services);
      assertThat(api.post("/v1/plans", Api.planning("")).status()).isEqualTo(401);
      assertThat(api.send(api.request("/metrics").header("Authorization", "Bearer wrong")).status())
          .isEqualTo(401);
      assertThat(
              api.send(api.request("/metrics").header("Authorization", "Bearer " + TOKEN)).status())
          .isEqualTo(200);
      assertThat(api.get("/health").status()).isEqualTo(200);
    }
  }

  @Test
  void pagesInABrowserAreRefused() throws Exception {
    try (Services services = start(Listener.loopback(0));
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), services.url().getPort())) {
      Api api = new Api(services);
      assertThat(api.send(api.request("/health").header("Origin", "null")).status()).isEqualTo(403);
      assertThat(api.send(api.request("/health").header("Sec-Fetch-Site", "cross-site")).status())
          .isEqualTo(403);
      assertThat(api.send(api.request("/v1/plans").POST(BodyPublishers.ofString("{}"))).status())
          .isEqualTo(415);

      socket
          .getOutputStream()
          .write(
              "GET /health HTTP/1.1\r\nHost: site.invalid\r\nConnection: close\r\n\r\n"
                  .getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 403");
    }
  }

  @Test
  void whatIsTooLargeOrNotServedIsAProblem() throws Exception {
    try (Services services = start(Listener.loopback(0))) {
      Api api = new Api(services);
      var chunked = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[2001]));
      assertThat(api.post("/v1/plans", " ".repeat(2001)).status()).isEqualTo(413);
      assertThat(
              api.send(
                      api.request("/v1/plans")
                          .header("Content-Type", "application/json")
                          .POST(chunked))
                  .status())
          .isEqualTo(413);
      assertThat(
              api.post(
                      "/v1/plans", Api.planning("").replace("'nodes': [", "'nodes': [{'id': 'z'},"))
                  .text("/detail"))
          .contains("at most 9 nodes and edges");
      assertThat(api.post("/v1/statistics", "{}").status()).isEqualTo(404);
      assertThat(api.get("/v1/plans").status()).isEqualTo(405);
      assertThat(
              assertThrows(
                  IOException.class, () -> start(Listener.loopback(services.url().getPort()))))
          .hasMessageThat()
          .contains("cannot listen on");
    }
  }

  @Test
  void aBusyServiceSaysWhenToComeBackAndStillReportsItsHealth() throws Exception {
    try (Services services = start(Listener.loopback(0))) {
      Api api = new Api(services);
      List<Future<Api.Reply>> held = new ArrayList<>();
      while (held.size() < Math.max(2, Runtime.getRuntime().availableProcessors())) {
        held.add(hold(api));
      }
      Api.Reply refused = api.post("/v1/plans", Api.planning(""));
      int health = api.get("/health").status();
      released.complete(true);

      assertThat(refused.status()).isEqualTo(429);
      assertThat(refused.raw().headers().firstValue("Retry-After")).hasValue("1");
      assertThat(health).isEqualTo(200);
      assertThat(held.get(0).get().status()).isEqualTo(200);
    }
  }

  @Test
  void stoppingAnswersWhatWasAcceptedAndRefusesTheRest() throws Exception {
    Services services = start(Listener.loopback(0));
    Api api = new Api(services);
    Future<Api.Reply> accepted = hold(api);

    Future<?> stopping = clients.submit(services::close);
    Api.Reply later;
    do {
      later = api.post("/v1/plans", Api.planning(""));
    } while (later.status() == 200 || later.status() == 429);
    released.complete(true);
    stopping.get();

    assertThat(later.text("/detail")).isEqualTo("GEOS is stopping");
    assertThat(accepted.get().status()).isEqualTo(200);
  }
}
