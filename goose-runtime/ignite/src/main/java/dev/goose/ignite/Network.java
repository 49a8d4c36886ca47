package dev.goose.ignite;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a node listens, and where it looks for the others. Whoever can join a cluster can run code
 * on it, so nodes always use mutual TLS. On loopback they need no set-up: one user's nodes share a
 * key, which is made on first use. Any other address requires a key to be named.
 *
 * @param host the one address to listen on
 * @param port the first port to try for membership; data uses one from 400 below it
 * @param peers nodes to join, each as {@code host:port} or {@code host:first..last}. A node waits
 *     for them, unless it is one. With none it looks on its own host, from its own port on.
 * @param tls its key and whom it trusts, or null for the user's own key, on loopback
 */
public record Network(String host, int port, List<String> peers, @Nullable Tls tls) {
  /** The port that nodes try first. */
  public static final int DEFAULT_PORT = 47_500;

  /** The address that nodes listen on unless told otherwise. */
  public static final String LOOPBACK = "127.0.0.1";

  static final int PORTS_TRIED = 20;
  static final int DATA_PORT_OFFSET = -400;

  private static final Pattern PEER = Pattern.compile("\\[?(.+?)]?:\\d{1,5}(\\.\\.\\d{1,5})?");

  /** This node's key and certificate, and the certificates that it trusts, as PKCS#12 files. */
  public record Tls(Path keyStore, Path trustStore, String password) {
    @Override
    public String toString() {
      return "Tls[" + keyStore + ", " + trustStore + "]";
    }
  }

  /** Refuses an address that is malformed, or beyond this machine without a named key. */
  public Network {
    int lowest = 1_024 - DATA_PORT_OFFSET;
    if (port < lowest || port > 65_535 - PORTS_TRIED) {
      throw new IllegalArgumentException(
          "The port must be from %s to %s, but is %s"
              .formatted(lowest, 65_535 - PORTS_TRIED, port));
    }
    peers = List.copyOf(peers);
    checkReach(host, tls);
    for (String peer : peers) {
      Matcher parts = PEER.matcher(peer);
      if (!parts.matches()) {
        throw new IllegalArgumentException("'" + peer + "' is not host:port or host:first..last");
      }
      checkReach(parts.group(1), tls);
    }
  }

  /** Returns the network of the nodes on this machine that use the default ports. */
  public static Network loopback() {
    return loopback(DEFAULT_PORT);
  }

  /** Returns the network of the nodes on this machine that use the ports from one on. */
  public static Network loopback(int port) {
    return new Network(LOOPBACK, port, List.of(), null);
  }

  /** Returns where to look for other nodes. */
  List<String> places() {
    return peers.isEmpty() ? List.of(address(port) + ".." + (port + PORTS_TRIED - 1)) : peers;
  }

  /** Returns a port on this host, as a peer is written. */
  String address(int own) {
    return address(host, own);
  }

  /** Returns a port on any host, as a peer is written. */
  static String address(String host, int port) {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  private static void checkReach(String host, @Nullable Tls tls) {
    try {
      if (tls == null && !InetAddress.getByName(host).isLoopbackAddress()) {
        throw new IllegalArgumentException(
            "'%s' is not a loopback address, so it needs mutual TLS: give a key store and a trust store"
                .formatted(host));
      }
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("'" + host + "' is not a known host", e);
    }
  }
}
