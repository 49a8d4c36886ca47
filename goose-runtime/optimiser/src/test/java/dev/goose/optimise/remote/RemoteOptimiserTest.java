package dev.goose.optimise.remote;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.goose.internal.json.JsonOutput;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Sketch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The GEOS here is a stand-in, which answers as each test tells it to. */
final class RemoteOptimiserTest {
  private static final Plan PLAN = Sketch.plan("a:1 b:1<a c:1");
  private static final Cluster CLUSTER = Cluster.local(2, 0.1);
  private static final String LOCAL =
      Sketch.jobs(Optimiser.standard(Objective.MAKESPAN).optimise(PLAN, CLUSTER));

  private final AtomicInteger calls = new AtomicInteger();
  private HttpServer geos;

  private interface Answer {
    void to(HttpExchange call) throws IOException;
  }

  @AfterEach
  void stop() {
    geos.stop(0);
  }

  private Optimiser askingOneThat(Duration timeout, Answer answer) throws IOException {
    geos = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    geos.createContext(
        "/v1/plans",
        call -> {
          calls.incrementAndGet();
          call.getRequestBody().readAllBytes();
          answer.to(call);
        });
    geos.start();
    return RemoteOptimiser.at(
        "http://localhost:" + geos.getAddress().getPort(), Objective.MAKESPAN, timeout);
  }

  private Optimiser askingOneThat(Answer answer) throws IOException {
    return askingOneThat(Duration.ofSeconds(30), answer);
  }

  private static void reply(HttpExchange call, int status, byte[] body) throws IOException {
    try (call) {
      call.sendResponseHeaders(status, 0);
      call.getResponseBody().write(body);
    }
  }

  private static byte[] asOneJob(Plan plan) {
    return JsonOutput.toBytes(Map.of("optimised", plan.regroup(new int[plan.jobs()]).toGraph()));
  }

  @Test
  void usesThePlanOfAGeosThatWasBusyAtFirst() throws IOException {
    Optimiser remote =
        askingOneThat(call -> reply(call, calls.get() == 1 ? 429 : 200, asOneJob(PLAN)));

    assertThat(Sketch.jobs(remote.optimise(PLAN, CLUSTER))).isEqualTo("a b c");
    assertThat(LOCAL).isNotEqualTo("a b c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a:1 b:1<a", "a:1 b:1 c:1<a", "a:1 b:1<a c:1 d:1"})
  void refusesAnotherComputation(String other) throws IOException {
    Optimiser remote = askingOneThat(call -> reply(call, 200, asOneJob(Sketch.plan(other))));

    assertThat(Sketch.jobs(remote.optimise(PLAN, CLUSTER))).isEqualTo(LOCAL);
    assertThat(calls.get()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"200, <html>", "200, {}", "200, ''", "500, oops", "503, {}"})
  void plansLocallyAfterABadReplyAndDoesNotAskAgainAtOnce(int status, String body)
      throws IOException {
    Optimiser remote = askingOneThat(call -> reply(call, status, body.getBytes(UTF_8)));

    assertThat(Sketch.jobs(remote.optimise(PLAN, CLUSTER))).isEqualTo(LOCAL);
    assertThat(Sketch.jobs(remote.optimise(PLAN, CLUSTER))).isEqualTo(LOCAL);
    assertThat(calls.get()).isEqualTo(1);
  }

  @Test
  void givesUpOnAReplyThatNeverEnds() throws IOException {
    Optimiser remote =
        askingOneThat(Duration.ofMillis(200), call -> call.sendResponseHeaders(200, 1000));

    assertThat(Sketch.jobs(remote.optimise(PLAN, CLUSTER))).isEqualTo(LOCAL);
  }
}
