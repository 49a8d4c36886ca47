package dev.goose.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.graph.format.GraphJson;
import dev.goose.internal.json.JsonOutput;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Carries messages between HTTP and the services, and answers for health and metrics. */
final class Routes {
  private static final String JSON = "application/json";
  private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";

  private final Map<Service, RequestLimiter> services = new LinkedHashMap<>();
  private final AccessControl access;
  private final Limits limits;
  private final PrometheusMeterRegistry meters;
  private final Set<String> paths = new HashSet<>(Set.of("/health", "/metrics"));

  Routes(List<Service> all, Listener listener, Limits limits, PrometheusMeterRegistry meters) {
    this.access = new AccessControl(listener);
    this.limits = limits;
    this.meters = meters;
    for (Service service : all) {
      services.put(
          service,
          new RequestLimiter(service.name(), service.concurrency(), limits.queue(), meters));
      paths.addAll(service.operations().keySet());
    }
  }

  void addTo(JavalinConfig config) {
    config.http.prefer405over404 = true;
    config.requestLogger.http(this::count);
    config.routes.before(access::check);
    config.routes.exception(Exception.class, this::refuse);
    config.routes.exception(HttpResponseException.class, this::refuse);
    // Javalin would give an Error no body and, with no SLF4J provider, no line in any log.
    config.router.javaLangErrorHandler((reply, error) -> refuse(HttpProblem.of(error), reply));
    config.routes.get("/health", this::health);
    // Left to itself, Javalin answers HEAD with 200 and runs no handler.
    config.routes.head("/health", this::health);
    config.routes.get(
        "/metrics", http -> send(http.res(), PROMETHEUS, meters.scrape().getBytes(UTF_8)));
    config.routes.get("/openapi.json", http -> sendResource(http, Routes.class));
    config.routes.get("/graph.schema.json", http -> sendResource(http, GraphJson.class));
    services.forEach(
        (service, limiter) ->
            service
                .operations()
                .forEach(
                    (path, work) -> config.routes.post(path, http -> serve(http, limiter, work))));
  }

  /** Refuses new work, and waits until what was accepted has been answered. */
  void drain() throws InterruptedException {
    services.values().forEach(RequestLimiter::close);
    Duration longest = limits.queue().plus(limits.history()).plus(limits.planning());
    for (RequestLimiter limiter : services.values()) {
      limiter.drain(longest);
    }
  }

  private void serve(Context http, RequestLimiter limiter, Function<byte[], byte[]> work)
      throws IOException, InterruptedException {
    // No form in a browser can send this type.
    if (!String.valueOf(http.contentType()).matches("(?i)application/json\\s*(;.*)?")) {
      throw new HttpProblem(HttpStatus.UNSUPPORTED_MEDIA_TYPE, "send 'Content-Type: " + JSON + "'");
    }
    checkSize(http.req().getContentLengthLong());
    limiter.enter();
    try {
      byte[] body = http.req().getInputStream().readNBytes(limits.bodyBytes() + 1);
      checkSize(body.length);
      send(http.res(), JSON, work.apply(body));
    } finally {
      limiter.leave();
    }
  }

  private void checkSize(long bytes) {
    if (bytes > limits.bodyBytes()) {
      throw new HttpProblem(
          HttpStatus.CONTENT_TOO_LARGE,
          "a request may hold at most " + limits.bodyBytes() + " bytes");
    }
  }

  private void health(Context http) {
    Map<String, String> states = new LinkedHashMap<>();
    for (Service service : services.keySet()) {
      states.put(service.name().toLowerCase(Locale.ROOT), service.isUp() ? "up" : "down");
    }
    http.status(states.containsValue("down") ? HttpStatus.SERVICE_UNAVAILABLE : HttpStatus.OK);
    send(http.res(), JSON, JsonOutput.toBytes(states));
  }

  /** Sends the file of the requested name that lies beside a class. */
  private static void sendResource(Context http, Class<?> beside) throws IOException {
    try (InputStream in = beside.getResourceAsStream(http.path().replace("/", ""))) {
      send(http.res(), JSON, Objects.requireNonNull(in).readAllBytes());
    }
  }

  private void refuse(Exception failure, Context http) {
    skipBody(http);
    refuse(HttpProblem.of(failure), http.res());
  }

  private static void refuse(HttpProblem problem, HttpServletResponse reply) {
    reply.setStatus(problem.status().getCode());
    if (problem.status() == HttpStatus.TOO_MANY_REQUESTS
        || problem.status() == HttpStatus.SERVICE_UNAVAILABLE) {
      reply.setHeader("Retry-After", "1");
    }
    send(reply, HttpProblem.MEDIA_TYPE, problem.toJson());
  }

  /**
   * Many clients read no reply until they have sent all, and would see only a broken connection.
   * One that is waiting for permission to send, or has far too much to send, is answered at once.
   */
  private void skipBody(Context http) {
    long most = 2L * limits.bodyBytes();
    if (http.header("Expect") == null && http.req().getContentLengthLong() <= most) {
      try {
        http.req().getInputStream().skipNBytes(most);
      } catch (IOException atItsEnd) {
        // There is nothing more to skip.
      }
    }
  }

  /** Sends the reply now, so that a request which has left its turn is truly answered. */
  private static void send(HttpServletResponse reply, String type, byte[] body) {
    reply.setContentType(type);
    reply.setHeader("X-Content-Type-Options", "nosniff");
    reply.setContentLength(body.length);
    try (OutputStream out = reply.getOutputStream()) {
      out.write(body);
    } catch (IOException clientHasGone) {
      // Every request may be repeated, so the client loses nothing by asking again.
    }
  }

  private void count(Context http, float millis) {
    String path = paths.contains(http.path()) ? http.path() : "other";
    meters
        .timer("goose.requests", "path", path, "status", Integer.toString(http.statusCode()))
        .record((long) (millis * 1e6), TimeUnit.NANOSECONDS);
  }
}
