package dev.goose.ignite;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.ignite.configuration.DataRegionConfiguration;
import org.apache.ignite.configuration.DataStorageConfiguration;
import org.apache.ignite.configuration.ExecutorConfiguration;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.failure.StopNodeFailureHandler;
import org.apache.ignite.logger.NullLogger;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.apache.ignite.spi.discovery.tcp.ipfinder.vm.TcpDiscoveryVmIpFinder;
import org.apache.ignite.ssl.SslContextFactory;

/** Ignite's configuration. Its defaults reach outside the machine, so each is set here. */
final class NodeSettings {
  /** How long a node may be silent before the others drop it. */
  static final Duration FAILURE_DETECTION = Duration.ofSeconds(10);

  /** The pool for tasks, which may take hours. The worker's slots limit how many run. */
  static final String WORK_POOL = "goose-work";

  /** The pool for everything else, so that a fetch never queues behind the task that needs it. */
  static final String DATA_POOL = "goose-data";

  private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(30);

  private static final int DATA_THREADS = 16;
  private static final long UNUSED_REGION_BYTES = 16L << 20;

  private NodeSettings() {}

  static IgniteConfiguration of(
      String name, Network network, Path folder, int workThreads, Map<String, ?> attributes) {
    System.setProperty("IGNITE_UPDATE_NOTIFIER", "false");
    System.setProperty("IGNITE_LOCAL_HOST", network.host());
    System.setProperty("IGNITE_NO_SHUTDOWN_HOOK", "true");
    System.setProperty("IGNITE_NO_ASCII", "true");
    System.setProperty("IGNITE_MBEANS_DISABLED", "true");
    System.setProperty("IGNITE_PERFORMANCE_SUGGESTIONS_DISABLED", "true");
    // By default a node tells its peers all of its environment and system properties.
    IgniteConfiguration settings =
        new IgniteConfiguration()
            .setIncludeProperties()
            .setIgniteInstanceName(name)
            .setConsistentId(name)
            .setUserAttributes(attributes)
            .setLocalHost(network.host())
            .setWorkDirectory(folder.toAbsolutePath().toString())
            .setGridLogger(new NullLogger())
            .setMetricsLogFrequency(0)
            .setConnectorConfiguration(null)
            .setClientConnectorConfiguration(null)
            .setPeerClassLoadingEnabled(false)
            .setFailureDetectionTimeout(FAILURE_DETECTION.toMillis())
            .setFailureHandler(new StopNodeFailureHandler())
            .setDiscoverySpi(discovery(network))
            .setCommunicationSpi(communication(network))
            .setDataStorageConfiguration(noData())
            .setExecutorConfiguration(
                new ExecutorConfiguration(WORK_POOL).setSize(workThreads),
                new ExecutorConfiguration(DATA_POOL).setSize(DATA_THREADS));
    return network.tls() == null ? settings : settings.setSslContextFactory(tls(network.tls()));
  }

  private static TcpDiscoverySpi discovery(Network network) {
    // A shared finder lets a node that finds no peer start a cluster, for them to join later.
    TcpDiscoveryVmIpFinder peers = new TcpDiscoveryVmIpFinder(true).setAddresses(network.peers());
    return new TcpDiscoverySpi()
        .setIpFinder(peers)
        .setLocalAddress(network.host())
        .setLocalPort(network.port())
        .setLocalPortRange(Network.PORTS_TRIED)
        .setJoinTimeout(JOIN_TIMEOUT.toMillis());
  }

  private static TcpCommunicationSpi communication(Network network) {
    TcpCommunicationSpi spi = new TcpCommunicationSpi();
    spi.setLocalAddress(network.host());
    spi.setLocalPort(network.port() + Network.DATA_PORT_OFFSET);
    spi.setSelectorsCount(2);
    // Zero leaves the buffers to the operating system, which grows them for large transfers.
    spi.setSocketReceiveBuffer(0);
    spi.setSocketSendBuffer(0);
    return spi;
  }

  private static DataStorageConfiguration noData() {
    return new DataStorageConfiguration()
        .setDefaultDataRegionConfiguration(
            new DataRegionConfiguration()
                .setInitialSize(UNUSED_REGION_BYTES)
                .setMaxSize(UNUSED_REGION_BYTES));
  }

  /** Ignite's sockets always ask for the client's certificate, which makes this mutual. */
  private static SslContextFactory tls(Network.Tls tls) {
    SslContextFactory factory = new SslContextFactory();
    factory.setKeyStoreType("PKCS12");
    factory.setKeyStoreFilePath(existing(tls.keyStore()));
    factory.setKeyStorePassword(tls.password().toCharArray());
    factory.setTrustStoreType("PKCS12");
    factory.setTrustStoreFilePath(existing(tls.trustStore()));
    factory.setTrustStorePassword(tls.password().toCharArray());

    return factory;
  }

  private static String existing(Path store) {
    if (!Files.isRegularFile(store)) {
      throw new IllegalArgumentException(store + ": there is no such key store");
    }
    return store.toAbsolutePath().toString();
  }
}
