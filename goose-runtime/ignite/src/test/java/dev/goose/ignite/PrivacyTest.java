package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.flow.Blueprint;
import dev.goose.plan.WorkerSpec;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Who may join a cluster. */
@Timeout(120)
class PrivacyTest {
  private static final String PASSWORD = "only-for-this-test";

  @TempDir static Path strangersHome;
  private static Network.Tls own;
  private static Network.Tls stranger;

  @TempDir Path folder;

  private final int port = LocalWorkers.privateNetwork().port();

  @BeforeAll
  static void makeKeys() {
    own = UserKey.in(UserFolder.path());
    stranger =
        UserKey.in(strangersHome); // It has the same name, so it is offered, and then refused.
  }

  @Test
  void anAddressBeyondLoopbackIsRefusedWithoutTlsBeforeAnySocketOpens() {
    assertThat(
            assertThrows(
                IllegalArgumentException.class,
                () -> new Network("0.0.0.0", 47_500, List.of(), null)))
        .hasMessageThat()
        .contains("needs mutual TLS");
    assertThat(
            assertThrows(
                IllegalArgumentException.class,
                () -> new Network("127.0.0.1", 47_500, List.of("0.0.0.0:47500"), null)))
        .hasMessageThat()
        .contains("needs mutual TLS");
    assertThat(
            assertThrows(
                IllegalArgumentException.class,
                () -> new Network("127.0.0.1", 47_500, List.of("127.0.0.1"), null)))
        .hasMessageThat()
        .contains("is not host:port");
  }

  @Test
  void byDefaultBothPortsAdmitTheUsersKeyAlone() throws Exception {
    Worker worker = start("mine", Network.loopback(port));
    try (worker) {
      assertAdmitsOnly(own);
    }
  }

  @Test
  void aNamedKeyTakesThePlaceOfTheUsers() throws Exception {
    Path file = keyStore("named");
    var named = new Network.Tls(file, file, PASSWORD);
    Worker worker = start("secure", naming(named));
    try (worker) {
      assertThat(workersOf(naming(named))).containsExactly("secure");
      assertAdmitsOnly(named);
      assertThat(isAdmitted(port, own, named)).isFalse();
    }
  }

  @Test
  void aNodeThatNamesAPeerWithAnotherKeyIsRefusedAndToldWhy() {
    Worker worker = start("theirs", naming(stranger));
    try (worker) {
      // A worker would wait for ever for a peer that is only absent.
      assertThat(assertThrows(GooseException.class, () -> start("mine", naming(null))))
          .hasMessageThat()
          .containsMatch("does not share this one's key.*key.p12");
    }
  }

  @Test
  void twoUsersShareARangeOfPortsAndAreToldOfEachOther() {
    Network theirs = new Network(Network.LOOPBACK, port, List.of(), stranger);
    List<String> warnings = new CopyOnWriteArrayList<>();
    Logger log = Logger.getLogger("dev.goose");
    log.setFilter(entry -> warnings.add(entry.getMessage()));
    Worker first = start("theirs", theirs);
    Worker second = start("mine", Network.loopback(port));
    try (first;
        second) {
      assertThat(workersOf(Network.loopback(port))).containsExactly("mine");
      assertThat(workersOf(theirs)).containsExactly("theirs");
      assertThat(String.join("\n", warnings))
          .contains("Starting a separate cluster, since the node at 127.0.0.1:" + port);
    } finally {
      log.setFilter(null);
    }
  }

  private Network naming(Network.Tls key) {
    return new Network(Network.LOOPBACK, port, List.of(Network.LOOPBACK + ":" + port), key);
  }

  private Worker start(String name, Network network) {
    var spec = new WorkerSpec(name, 1, 0, 0, List.of(), 1, 1, false);
    return Worker.start(network, new Worker.Options(spec, folder, Long.MAX_VALUE));
  }

  /** Runs a task in a cluster of one worker, and returns the workers that the report names. */
  private List<String> workersOf(Network network) {
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Private");
    var answer = pipeline.task("answer").returns(in -> 42);
    IgniteCluster cluster = IgniteCluster.connect(network, Duration.ofSeconds(10));
    try (Goose goose = Fixtures.builder(folder).executor(cluster).build()) {
      var results = goose.run(pipeline.build().bind());
      assertThat(results.get(answer)).isEqualTo(42);
      assertThat(cluster.workers()).hasSize(1);
      return results.report().timeline().spans().stream().map(span -> span.worker()).toList();
    }
  }

  private void assertAdmitsOnly(Network.Tls key) throws Exception {
    for (int listening : List.of(port, port + Network.DATA_PORT_OFFSET)) {
      assertThat(isAdmitted(listening, key, key)).isTrue();
      assertThat(isAdmitted(listening, stranger, key)).isFalse();
      assertThat(isAdmitted(listening, null, key)).isFalse();
    }
  }

  /**
   * In TLS 1.3 a client learns of a refusal only when it reads. One that is admitted is greeted on
   * the port for data, and on the other is shown out politely for a header that is not Ignite's.
   */
  private boolean isAdmitted(int to, Network.Tls key, Network.Tls trusted) throws Exception {
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(key == null ? null : load(key), key == null ? null : key.password().toCharArray());
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(load(trusted));
    SSLContext context = SSLContext.getInstance("TLSv1.3");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    try (Socket socket = context.getSocketFactory().createSocket(Network.LOOPBACK, to)) {
      socket.setSoTimeout(30_000);
      try {
        if (to != port) {
          return socket.getInputStream().read() >= 0;
        }
        socket.getOutputStream().write(new byte[4]);
        return socket.getInputStream().read() == -1;
      } catch (SSLException | SocketException e) {
        return false;
      }
    }
  }

  /** Makes a key as the manual says. */
  private Path keyStore(String name) throws Exception {
    Path file = folder.resolve(name + ".p12");
    String options = "-genkeypair -keyalg EC -alias node -dname CN=goose -storepass " + PASSWORD;
    List<String> command =
        new ArrayList<>(List.of(JvmFlags.tool("keytool"), "-keystore", file.toString()));
    command.addAll(List.of(options.split(" ", -1)));
    assertThat(
            new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor())
        .isEqualTo(0);
    return file;
  }

  private static KeyStore load(Network.Tls key) throws Exception {
    return KeyStore.getInstance(key.keyStore().toFile(), key.password().toCharArray());
  }
}
