package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.Probe;
import dev.goose.flow.Blueprint;
import dev.goose.plan.WorkerSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Who may join a cluster, and what becomes of one who leaves. */
@Timeout(180)
class MembershipTest {
  private static final String PASSWORD = "only-for-this-test";

  @TempDir Path folder;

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
  void withTlsATrustedNodeWorksAndOthersAreRefused() throws Exception {
    Path trusted = keyStore("trusted");
    Path stranger = keyStore("stranger");
    int port = LocalWorkers.privateNetwork().port();
    List<String> peers = List.of(Network.LOOPBACK + ":" + port);
    Network network =
        new Network(Network.LOOPBACK, port, peers, new Network.Tls(trusted, trusted, PASSWORD));
    var spec = new WorkerSpec("secure", 1, 0, 0, List.of(), 1, 1, false);
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Secure");
    var answer = pipeline.task("answer").returns(in -> 42);

    Worker worker = Worker.start(network, new Worker.Options(spec, folder, Long.MAX_VALUE));
    try (worker;
        Goose goose =
            Fixtures.builder(folder)
                .executor(IgniteCluster.connect(network, Duration.ofSeconds(10)))
                .build()) {
      assertThat(goose.run(pipeline.build().bind(), answer)).isEqualTo(42);
      for (int listening : List.of(port, port + Network.DATA_PORT_OFFSET)) {
        assertThat(isAdmitted(listening, trusted, trusted)).isTrue();
        assertThat(isAdmitted(listening, stranger, trusted)).isFalse();
        assertThat(isAdmitted(listening, null, trusted)).isFalse();
      }
    }
  }

  @Test
  void aDeadDriversFilesAreFreed() throws Exception {
    List<String> command = javaCommand(JvmFlags.required(), OtherDriver.class);
    command.add(Integer.toString(SharedCluster.twoWorkers().network.port()));
    Process driver =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(driver.inputReader(UTF_8).readLine()).isEqualTo("ready");
      assertThat(Fixtures.dataFilesIn(SharedCluster.SCRATCH)).contains("orphan");
    } finally {
      driver.destroyForcibly().waitFor();
    }
    for (int wait = 0;
        wait < 600 && Fixtures.dataFilesIn(SharedCluster.SCRATCH).contains("orphan");
        wait++) {
      Thread.sleep(100);
    }
    assertThat(Fixtures.dataFilesIn(SharedCluster.SCRATCH)).doesNotContain("orphan");
  }

  @Test
  void aNodeWaitsForItsPeerAndADriverFindsAWorkerThatWasRestarted() throws Exception {
    Network first = LocalWorkers.privateNetwork();
    Network later = LocalWorkers.around(first.port(), 1);
    var spec = new WorkerSpec("only", 1, 0, 0, List.of(), 1, 1, false);
    var options = new Worker.Options(spec, folder, Long.MAX_VALUE);
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Late");
    var answer = pipeline.task("answer").returns(in -> 42);
    var flow = pipeline.build().bind();

    assertThat(
            assertThrows(GooseException.class, () -> IgniteCluster.connect(later, Duration.ZERO)))
        .hasMessageThat()
        .contains("no node answered");
    var joining = CompletableFuture.supplyAsync(() -> IgniteCluster.connect(later));
    Worker worker = Worker.start(first, options);
    IgniteCluster cluster = joining.get();
    try (Goose goose = Fixtures.builder(folder).executor(cluster).build()) {
      try (worker) {
        assertThat(goose.run(flow, answer)).isEqualTo(42);
      }
      // It names only itself, so it starts a cluster that the driver is not in.
      Worker restarted = Worker.start(first, options);
      try (restarted) {
        assertThat(goose.run(flow, answer)).isEqualTo(42);
      }
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGSTOP")
  void aPausedDriverIsToldWhyItsRunFailedAndRejoinsButATrialGoesOn() throws Exception {
    Probe probe = Probe.in(folder);
    List<Process> drivers = new ArrayList<>();
    try {
      for (int port : List.of(SharedCluster.twoWorkers().network.port(), 0)) {
        List<String> command = javaCommand(JvmFlags.required(), PausedDriver.class);
        command.addAll(1, List.of("-Xmx300m", "-Dflavour=salt and vinegar"));
        command.addAll(List.of(Integer.toString(port), probe.folder().toString()));
        drivers.add(
            new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start());
      }
      assertThat(Polling.until(() -> probe.lines("waiting").size() == 2, Duration.ofMinutes(1)))
          .isTrue();
      signal("STOP", drivers);
      // Its file goes when the workers drop it. The trial has been silent just as long.
      String file = "of-" + drivers.get(0).pid();
      assertThat(
              Polling.until(
                  () -> !Fixtures.dataFilesIn(SharedCluster.SCRATCH).contains(file),
                  Duration.ofMinutes(1)))
          .isTrue();
      assertThat(Fixtures.dataFilesIn(folder.resolve("chosen")))
          .containsExactly("of-" + drivers.get(1).pid());
      probe.log("go");
      signal("CONT", drivers);

      List<String> dropped = drivers.get(0).inputReader(UTF_8).lines().toList();
      assertThat(dropped).hasSize(2);
      assertThat(dropped.get(0)).contains("the cluster dropped this driver");
      assertThat(dropped.get(1)).isEqualTo("salt and vinegar false");
      assertThat(drivers.get(1).inputReader(UTF_8).lines().toList())
          .containsExactly("salt and vinegar true", "salt and vinegar true");
    } finally {
      drivers.forEach(Process::destroyForcibly);
    }
  }

  @Test
  void aMissingJvmFlagIsNamed() throws Exception {
    List<String> command =
        javaCommand(JvmFlags.required().subList(1, JvmFlags.required().size()), OtherDriver.class);
    command.add(Integer.toString(LocalWorkers.privateNetwork().port()));
    Process driver =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    driver.getOutputStream().close();

    assertThat(new String(driver.getInputStream().readAllBytes(), UTF_8))
        .contains("export JDK_JAVA_OPTIONS='" + JvmFlags.required().get(0) + "'");
  }

  private static void signal(String name, List<Process> processes) throws Exception {
    for (Process process : processes) {
      String command = "kill -" + name + " " + process.pid();
      assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor()).isEqualTo(0);
    }
  }

  private static List<String> javaCommand(List<String> flags, Class<?> main) {
    List<String> command = new ArrayList<>(List.of(tool("java")));
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    return command;
  }

  /**
   * Shakes hands over TLS 1.2, in which a server's refusal of a client is part of the handshake.
   */
  private static boolean isAdmitted(int port, Path own, Path trusted) throws Exception {
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(own == null ? null : load(own), PASSWORD.toCharArray());
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(load(trusted));
    SSLContext context = SSLContext.getInstance("TLSv1.2");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    try (SSLSocket socket =
        (SSLSocket) context.getSocketFactory().createSocket(Network.LOOPBACK, port)) {
      socket.setSoTimeout(10_000);
      try {
        socket.startHandshake();
        return true;
      } catch (IOException e) {
        return false;
      }
    }
  }

  /** Makes a key whose name is the same for all, so that a stranger's is offered, then refused. */
  private Path keyStore(String name) throws Exception {
    Path file = folder.resolve(name + ".p12");
    String options = "-genkeypair -keyalg EC -alias node -dname CN=goose -storepass " + PASSWORD;
    List<String> command = new ArrayList<>(List.of(tool("keytool"), "-keystore", file.toString()));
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

  private static KeyStore load(Path file) throws Exception {
    try (InputStream in = Files.newInputStream(file)) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(in, PASSWORD.toCharArray());
      return store;
    }
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
