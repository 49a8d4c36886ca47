package dev.goose.ignite;

import dev.goose.GooseException;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses where a driver listens for the workers that it launches: one address, never all. */
final class DriverAddress {
  /** Looking up a name can be slow, and a cluster's nodes are on one network. */
  private static final int MOST_HOSTS_TRIED = 8;

  private static final int DISCARD_PORT = 9;

  private DriverAddress() {}

  /** Returns the network of a driver whose workers will be on some hosts. */
  static Network toward(Stream<String> hosts, LaunchOptions options, Network.Tls key) {
    String named = options.driverAddress;
    try {
      InetAddress own = named == null ? routeTo(hosts) : InetAddress.getByName(named);
      if (own.isAnyLocalAddress()) {
        throw new IOException("workers need one address to connect to");
      }
      return on(own, options.port, key);
    } catch (IOException e) {
      throw new GooseException(
          "The driver cannot listen on %s: %s. Name one of this machine's addresses with driverAddress()."
              .formatted(Objects.requireNonNullElse(named, "its own address"), e.getMessage()),
          e);
    }
  }

  /** Returns a network whose one peer is a port that is free now, for a driver to take. */
  static Network on(InetAddress own, @Nullable Integer firstPort, Network.@Nullable Tls key)
      throws IOException {
    String host = own.getHostAddress();
    int port = freePort(own, firstPort);
    return new Network(host, port, List.of(Network.address(host, port)), key);
  }

  /** Returns a port that is free now: any, or one of the few from a first. */
  static int freePort(InetAddress own, @Nullable Integer first) throws IOException {
    for (int tried = 0; ; tried++) {
      try (ServerSocket probe = new ServerSocket(first == null ? 0 : first + tried, 1, own)) {
        return Math.min(probe.getLocalPort(), 65_534 - Network.PORTS_TRIED);
      } catch (IOException e) {
        if (first == null || tried + 1 == Network.PORTS_TRIED) {
          throw e;
        }
      }
    }
  }

  /**
   * Returns loopback if all the hosts are this one, and this host's own address if none is known.
   */
  private static InetAddress routeTo(Stream<String> hosts) throws IOException {
    boolean allLocal = true;
    for (String host : hosts.distinct().limit(MOST_HOSTS_TRIED).toList()) {
      try {
        InetAddress target = InetAddress.getByName(host);
        if (!target.isLoopbackAddress()) {
          // This only asks the kernel for a route, and sends nothing.
          try (DatagramSocket socket = new DatagramSocket(null)) {
            socket.connect(new InetSocketAddress(target, DISCARD_PORT));
            return socket.getLocalAddress();
          }
        }
      } catch (IOException noRoute) {
        allLocal = false; // It may be behind a jump host.
      }
    }
    return allLocal ? InetAddress.getLoopbackAddress() : InetAddress.getLocalHost();
  }
}
