package dev.goose.internal.http;

import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.json.JsonOutput;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Calls one service, and never waits past a time limit. Every call that GOOSE makes may safely be
 * repeated, so one that finds the service busy, or its connection stale, is sent again.
 * Thread-safe.
 */
public final class ServiceClient {
  /** The environment variable that holds the token, for a service and its clients alike. */
  public static final String TOKEN_VARIABLE = "GOOSE_TOKEN";

  private static final int OK = 200;
  private static final int BUSY = 429;
  private static final Duration BUSY_PAUSE = Duration.ofMillis(200);

  private final String address;
  private final Duration timeout;
  private final String token;

  /** Making a client takes a while, so it waits for the first call. It follows no redirects. */
  private static final class Shared {
    static final HttpClient CLIENT =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Shared() {}
  }

  /**
   * Makes a client that sends the token in {@value #TOKEN_VARIABLE}, if there is one.
   *
   * @param timeout how long a call may take in all
   * @throws IllegalArgumentException unless the URL is a plain one for HTTP or HTTPS
   */
  public ServiceClient(String url, Duration timeout) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw new IllegalArgumentException("a timeout must be above zero, but is " + timeout);
    } else if (!isPlain(url.strip())) {
      // The URL is not quoted, since it may hold a secret.
      throw new IllegalArgumentException(
          "a service's URL is http://HOST:PORT or https://HOST:PORT, with no user or query; a token goes in "
              + TOKEN_VARIABLE);
    }
    this.address = url.strip().replaceFirst("/+$", "");
    this.timeout = timeout;
    this.token = tokenFromEnvironment().orElse("");
  }

  /**
   * Returns the token in {@value #TOKEN_VARIABLE}.
   *
   * @throws IllegalArgumentException if a header could not carry it
   */
  public static Optional<String> tokenFromEnvironment() {
    String token = System.getenv().getOrDefault(TOKEN_VARIABLE, "").strip();
    if (!token.matches("\\p{Graph}*")) {
      throw new IllegalArgumentException(TOKEN_VARIABLE + " must be ASCII, with no spaces");
    }
    return token.isEmpty() ? Optional.empty() : Optional.of(token);
  }

  private static boolean isPlain(String url) {
    try {
      URI uri = new URI(url);
      return String.valueOf(uri.getScheme()).matches("(?i)https?")
          && uri.getHost() != null
          && uri.getUserInfo() == null
          && uri.getQuery() == null
          && uri.getFragment() == null;
    } catch (URISyntaxException e) {
      return false;
    }
  }

  /** Posts a message as JSON, and reads the reply. An interrupt ends the call, and stays set. */
  public <T> T post(String path, Object message, JsonCursor.Reader<T> reader)
      throws ServiceException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + path))
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofByteArray(JsonOutput.toBytes(message)));
    if (!token.isEmpty()) {
      request.header("Authorization", "Bearer " + token);
    }
    try {
      HttpResponse<byte[]> reply = send(request.build());
      if (reply.statusCode() != OK) {
        throw new ServiceException("it answered " + reply.statusCode() + detail(reply.body()));
      }
      return Messages.read(reply.body(), reader);
    } catch (JsonCursor.Fault e) {
      throw new ServiceException(e.in("its reply"));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ServiceException("the call was interrupted");
    }
  }

  private HttpResponse<byte[]> send(HttpRequest request)
      throws ServiceException, InterruptedException {
    HttpClient client = Shared.CLIENT;
    long deadline = System.nanoTime() + timeout.toNanos();
    for (boolean first = true; ; first = false) {
      // A request's own timeout would not cover the reply's body.
      Future<HttpResponse<byte[]>> call = client.sendAsync(request, BodyHandlers.ofByteArray());
      try {
        HttpResponse<byte[]> reply = call.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        if (reply.statusCode() != BUSY || deadline - System.nanoTime() < 2 * BUSY_PAUSE.toNanos()) {
          return reply;
        }
        Thread.sleep(BUSY_PAUSE.toMillis());
      } catch (TimeoutException e) {
        throw new ServiceException(
            "it did not answer within " + Quantities.formatSeconds(timeout.toNanos() / 1e9));
      } catch (ExecutionException e) {
        if (e.getCause() instanceof ConnectException) {
          throw new ServiceException("no connection could be made");
        } else if (!first) {
          throw new ServiceException("the connection failed: " + e.getCause());
        }
      } finally {
        call.cancel(true);
      }
    }
  }

  private static String detail(byte[] problem) {
    try {
      return ": " + Messages.read(problem, Messages.field("detail", JsonCursor::text));
    } catch (JsonCursor.Fault notFromGoose) {
      return "";
    }
  }

  /** Returns the service's URL. */
  @Override
  public String toString() {
    return address;
  }
}
