package dev.goose.server;

import dev.goose.internal.http.ServiceClient;
import java.net.InetAddress;
import java.util.Optional;

/**
 * Where the services listen, and what a client must show.
 *
 * @param port 0 for any that is free
 * @param token what clients must send as a bearer token; only loopback may do without
 */
public record Listener(InetAddress address, int port, Optional<String> token) {
  private static final int SHORTEST_TOKEN = 16;
  private static final int LAST_PORT = 65_535;

  /**
   * Refuses to leave the services open to other machines, or behind a token that is easy to guess.
   */
  public Listener {
    if (port < 0 || port > LAST_PORT) {
      throw new IllegalArgumentException("a port is from 0 to " + LAST_PORT + ", not " + port);
    } else if (token.isEmpty() && !address.isLoopbackAddress()) {
      throw new IllegalArgumentException(
          "other machines could reach %s, so it needs a token; set %s here and for each client"
              .formatted(address.getHostAddress(), ServiceClient.TOKEN_VARIABLE));
    } else if (token.isPresent() && token.get().length() < SHORTEST_TOKEN) {
      throw new IllegalArgumentException(
          "a token needs at least " + SHORTEST_TOKEN + " characters");
    }
  }

  /** Returns a listener for this machine alone, with no token. */
  public static Listener loopback(int port) {
    return new Listener(InetAddress.getLoopbackAddress(), port, Optional.empty());
  }

  /** Leaves the token out. */
  @Override
  public String toString() {
    return authority(port);
  }

  String authority(int boundPort) {
    String host = address.getHostAddress();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + boundPort;
  }
}
