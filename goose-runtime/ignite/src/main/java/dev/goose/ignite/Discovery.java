package dev.goose.ignite;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLException;
import org.apache.ignite.spi.IgniteSpiOperationTimeoutException;
import org.apache.ignite.spi.IgniteSpiOperationTimeoutHelper;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.apache.ignite.spi.discovery.tcp.ipfinder.vm.TcpDiscoveryVmIpFinder;

/**
 * How a node finds its cluster. Ignite gives up at the first node that has another key. That is
 * right for a peer that was named, but in a range of ports it may be another user's, and is passed
 * over.
 */
final class Discovery extends TcpDiscoverySpi {
  private static final int MILLIS_BETWEEN_JOINS = 100;

  private final boolean searching;
  private final Set<String> untrustedPeers = ConcurrentHashMap.newKeySet();

  Discovery(Network network) {
    searching = network.peers().isEmpty();
    setName(TcpDiscoverySpi.class.getSimpleName());
    // A node whose finder is not shared starts a cluster only if the finder has its own address.
    // So one that names a peer waits for it, and does not start a second that the peer never meets.
    setIpFinder(new TcpDiscoveryVmIpFinder(searching).setAddresses(network.places()));
    setLocalAddress(network.host());
    setLocalPort(network.port());
    setLocalPortRange(Network.PORTS_TRIED);
    setReconnectDelay(MILLIS_BETWEEN_JOINS);
  }

  /** Returns the addresses at which something answered that does not share this node's key. */
  List<String> untrustedPeers() {
    return untrustedPeers.stream().sorted().toList();
  }

  @Override
  protected Socket openSocket(
      Socket socket, InetSocketAddress address, IgniteSpiOperationTimeoutHelper timeouts)
      throws IOException, IgniteSpiOperationTimeoutException {
    try {
      return super.openSocket(socket, address, timeouts);
    } catch (SSLException e) {
      untrustedPeers.add(address.getHostString() + ":" + address.getPort());
      throw searching ? new ConnectException(e.getMessage()) : e;
    }
  }
}
