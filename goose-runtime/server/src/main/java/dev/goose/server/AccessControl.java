package dev.goose.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.internal.http.ServiceClient;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides who may call: programs, never pages in a browser, and with the token if there is one. */
final class AccessControl {
  /** Another site can point its own name at loopback, but a browser then sends that name. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127(\\.\\d+){3}|\\[[0:]+:1])(:\\d+)?");

  private static final String BEARER = "Bearer ";

  /** These say nothing of anyone's work, and probes and tools fetch them with no token. */
  private static final Set<String> PUBLIC =
      Set.of("/health", "/openapi.json", "/graph.schema.json");

  private final Optional<byte[]> token;

  AccessControl(Listener listener) {
    token = listener.token().map(text -> text.getBytes(UTF_8));
  }

  void check(Context request) {
    String site = request.header("Sec-Fetch-Site");
    if (request.header("Origin") != null || (site != null && !site.equals("none"))) {
      throw new HttpProblem(HttpStatus.FORBIDDEN, "pages in a browser may not call this service");
    } else if (token.isEmpty()) {
      if (!LOOPBACK.matcher(String.valueOf(request.header("Host"))).matches()) {
        throw new HttpProblem(
            HttpStatus.FORBIDDEN,
            "with no token, this service answers only to localhost and loopback addresses");
      }
    } else if (!PUBLIC.contains(request.path())
        && !MessageDigest.isEqual(bearer(request), token.get())) {
      request.header("WWW-Authenticate", BEARER.strip());
      throw new HttpProblem(
          HttpStatus.UNAUTHORIZED,
          "send the service's token as 'Authorization: Bearer TOKEN'; GOOSE takes it from "
              + ServiceClient.TOKEN_VARIABLE);
    }
  }

  private static byte[] bearer(Context request) {
    String given = String.valueOf(request.header("Authorization"));
    boolean isBearer = given.regionMatches(true, 0, BEARER, 0, BEARER.length());
    return (isBearer ? given.substring(BEARER.length()).strip() : "").getBytes(UTF_8);
  }
}
