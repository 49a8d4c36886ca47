package dev.goose.ignite;

import dev.goose.GooseException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.ignite.Ignite;
import org.apache.ignite.cluster.ClusterState;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.failure.StopNodeFailureHandler;
import org.apache.ignite.plugin.segmentation.SegmentationPolicy;
import org.apache.ignite.spi.IgniteSpiContext;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.ssl.SslContextFactory;

/**
 * How a node is set up. Ignite's defaults reach outside the machine, so each is set here.
 *
 * @param slots how many jobs a worker runs at once; 0 for a driver
 * @param trial whether all nodes are on this machine and end with their driver
 * @param joining how long to wait for a named peer; zero for no limit
 */
record NodeSettings(Network network, Path scratch, int slots, boolean trial, Duration joining) {
  /** How long a node may be silent before the others drop it. */
  static final Duration SILENCE = Duration.ofSeconds(10);

  /** On one machine a death closes sockets at once, and silence is only ever a pause. */
  private static final Duration SILENCE_IN_A_TRIAL = Duration.ofDays(7);

  /** Processors have instructions for AES. On Java 17, ChaCha20 takes four times as long. */
  private static final String CIPHER = "TLS_AES_128_GCM_SHA256";

  /**
   * Returns a node's configuration.
   *
   * @param beforeMessages is given the node when it has joined, before any message is delivered
   */
  IgniteConfiguration toIgnite(String name, Path folder, Consumer<Ignite> beforeMessages) {
    System.setProperty("IGNITE_UPDATE_NOTIFIER", "false");
    System.setProperty("IGNITE_LOCAL_HOST", network.host());
    System.setProperty("IGNITE_NO_SHUTDOWN_HOOK", "true");
    System.setProperty("IGNITE_DUMP_THREADS_ON_FAILURE", "false");
    System.setProperty("IGNITE_NO_ASCII", "true");
    System.setProperty("IGNITE_MBEANS_DISABLED", "true");
    System.setProperty("IGNITE_PERFORMANCE_SUGGESTIONS_DISABLED", "true");
    System.setProperty("IGNITE_JVM_PAUSE_DETECTOR_DISABLED", "true");
    // By default a node tells its peers all of its environment and system properties.
    return new IgniteConfiguration()
        .setIncludeProperties()
        .setIgniteInstanceName(name)
        .setConsistentId(name)
        .setLocalHost(network.host())
        .setWorkDirectory(folder.toAbsolutePath().toString())
        .setMetricsLogFrequency(0)
        .setConnectorConfiguration(null)
        .setClientConnectorConfiguration(null)
        .setPeerClassLoadingEnabled(false)
        .setFailureDetectionTimeout((trial ? SILENCE_IN_A_TRIAL : SILENCE).toMillis())
        .setSystemWorkerBlockedTimeout(SILENCE_IN_A_TRIAL.toMillis())
        .setSegmentationPolicy(SegmentationPolicy.STOP)
        .setFailureHandler(new StopNodeFailureHandler())
        .setDiscoverySpi(new Discovery(network).setJoinTimeout(joining.toMillis()))
        .setCommunicationSpi(communication(beforeMessages))
        // An inactive cluster starts no cache and no service, but has members and messages.
        .setClusterStateOnStart(ClusterState.INACTIVE)
        .setStripedPoolSize(1)
        .setDataStreamerThreadPoolSize(1)
        .setSslContextFactory(tls(key()));
  }

  GooseException cannotJoin(RuntimeException fault) {
    String cause = "";
    for (Throwable each = fault; each != null; each = each.getCause()) {
      cause = String.valueOf(each.getMessage());
      if (cause.contains("within join timeout")) {
        cause =
            "no node answered within %s s. %s"
                .formatted(
                    joining.toSeconds(),
                    slots == 0
                        ? "Start one with: goose worker"
                        : "Every node must be able to reach every other, and this one is at "
                            + network.host());
        break;
      } else if (cause.contains("Unable to establish secure connection")) {
        cause = "a node there does not share this one's key. " + adviceOnKeys();
        break;
      }
    }
    return new GooseException(
        "Could not join the cluster at " + network.places() + ": " + cause, fault);
  }

  String adviceOnKeys() {
    return "It is another user's, has an older GOOSE, or was given a key other than %s."
        .formatted(key().keyStore());
  }

  private Network.Tls key() {
    return network.tls() == null ? UserKey.in(UserFolder.path()) : network.tls();
  }

  private TcpCommunicationSpi communication(Consumer<Ignite> beforeMessages) {
    TcpCommunicationSpi spi =
        new TcpCommunicationSpi() {
          @Override
          public void onContextInitialized0(IgniteSpiContext context) {
            super.onContextInitialized0(context);
            beforeMessages.accept(ignite());
          }
        };
    spi.setName("TcpCommunicationSpi");
    spi.setLocalAddress(network.host());
    spi.setLocalPort(network.port() + Network.DATA_PORT_OFFSET);
    spi.setSelectorsCount(2);
    // A sender keeps each message until it is acknowledged: by default 32, for each of its peers.
    spi.setAckSendThreshold(4);
    // Zero leaves the buffers to the operating system, which grows them for large transfers.
    spi.setSocketReceiveBuffer(0);
    spi.setSocketSendBuffer(0);
    return spi;
  }

  /** Ignite's sockets always ask for the client's certificate, which makes this mutual. */
  static SslContextFactory tls(Network.Tls tls) {
    SslContextFactory factory = new SslContextFactory();
    factory.setProtocols("TLSv1.3");
    factory.setCipherSuites(CIPHER);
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
