package dev.goose.server;

import dev.goose.history.StoreException;
import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.http.Messages;
import dev.goose.internal.json.JsonOutput;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Why a request is refused, as RFC 9457 has it. */
final class HttpProblem extends RuntimeException {
  static final String MEDIA_TYPE = "application/problem+json";

  private static final long serialVersionUID = 1;

  private final HttpStatus status;
  private final @Nullable String pointer;

  HttpProblem(HttpStatus status, @Nullable String detail) {
    this(status, detail, null);
  }

  /** Makes a problem with the value that a JSON Pointer names. */
  HttpProblem(HttpStatus status, @Nullable String detail, @Nullable String pointer) {
    super(detail, null, false, false);
    this.status = status;
    this.pointer = pointer;
  }

  /** Returns what to tell a client of a failure. An internal error is also logged. */
  static HttpProblem of(Throwable failure) {
    if (failure instanceof HttpProblem problem) {
      return problem;
    } else if (failure instanceof JsonCursor.Fault fault) {
      return new HttpProblem(HttpStatus.BAD_REQUEST, fault.in("request"), fault.pointer());
    } else if (failure instanceof StoreException) {
      return new HttpProblem(HttpStatus.SERVICE_UNAVAILABLE, failure.getMessage());
    } else if (failure instanceof HttpResponseException unrouted) {
      HttpStatus status = HttpStatus.forStatus(unrouted.getStatus());
      return new HttpProblem(status, "this is not served here; see /health and /openapi.json");
    } else if (failure instanceof OutOfMemoryError) {
      return new HttpProblem(
          HttpStatus.SERVICE_UNAVAILABLE,
          "the service ran out of memory; send less, or give it more with -Xmx");
    } else if (failure instanceof IOException) {
      return new HttpProblem(HttpStatus.BAD_REQUEST, "the request broke off or stalled");
    }
    System.getLogger(Services.class.getName())
        .log(System.Logger.Level.ERROR, "a request failed", failure);
    return new HttpProblem(
        HttpStatus.INTERNAL_SERVER_ERROR, "the service failed; its log says why");
  }

  HttpStatus status() {
    return status;
  }

  byte[] toJson() {
    record Body(String title, int status, String detail, @Nullable String pointer) {}
    String detail = Messages.brief(String.valueOf(getMessage()));
    return JsonOutput.toBytes(new Body(status.getMessage(), status.getCode(), detail, pointer));
  }
}
