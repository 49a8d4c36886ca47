package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.goose.Goose;
import dev.goose.annotations.DataFile;
import dev.goose.flow.Blueprint;
import dev.goose.plan.WorkerSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A cluster of three hosts, which share no address and none of the folders that they write to. */
@Timeout(180)
class NamespacesTest {
  /** Whatever is made or started inside these ends with the command. */
  private static final List<String> UNSHARE =
      List.of(
          "unshare --map-root-user --net --mount --pid --mount-proc --kill-child".split(" ", -1));

  private static final String SUBNET = "10.0.0.";
  private static final int NUMBERS = 1_000_000;

  @TempDir Path folder;

  @Test
  void filesAndValuesPassBetweenHostsOverTls() throws Exception {
    boolean possible = hasNamespaces();
    String advice = "This needs Linux, iproute2, and root or unprivileged user namespaces.";
    assumeTrue(possible || System.getenv("CI") != null, advice);
    assertWithMessage(advice).that(possible).isTrue();
    Path script = Path.of(NamespacesTest.class.getResource("three-hosts.sh").toURI());
    Path key = UserKey.in(folder.resolve("keys")).keyStore();
    List<String> command =
        new ArrayList<>(List.of("sh", script.toString(), SUBNET, key.toString()));
    command.add(JvmFlags.tool("java"));
    command.addAll(JvmFlags.required());
    command.addAll(List.of("-Djava.io.tmpdir=.", "-cp", System.getProperty("java.class.path")));
    command.add(Host.class.getName());

    int code = inNamespaces(command);

    String output = Files.readString(folder.resolve("output"));
    assertWithMessage("%s", output).that(code).isEqualTo(0);
    assertThat(output).contains("host3 read 'from host2', and 499999500000; it sees [host3]");
  }

  private boolean hasNamespaces() throws InterruptedException {
    try {
      return inNamespaces(List.of("ip", "link", "add", "type", "veth")) == 0;
    } catch (IOException noSuchProgram) {
      return false;
    }
  }

  private int inNamespaces(List<String> command) throws IOException, InterruptedException {
    List<String> whole = new ArrayList<>(UNSHARE);
    whole.addAll(command);
    Process process =
        new ProcessBuilder(whole)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("output").toFile())
            .start();
    try {
      return process.waitFor();
    } finally {
      process.destroyForcibly();
    }
  }

  /** The program on each host, given its number. The first is the driver. */
  static final class Host {
    private Host() {}

    public static void main(String[] args) throws Exception {
      String name = "host" + args[0];
      Path here = Path.of("").toAbsolutePath();
      Files.createFile(here.resolve(name));
      var network =
          new Network(
              SUBNET + args[0],
              Network.DEFAULT_PORT,
              List.of(SUBNET + "2:" + Network.DEFAULT_PORT),
              UserKey.in(here));
      if (name.equals("host1")) {
        drive(network, here.toString());
      } else {
        var spec = new WorkerSpec(name, 1, 0, 0, List.of(name), 1, 1, false);
        Worker.start(network, new Worker.Options(spec, here, Long.MAX_VALUE)).awaitStop();
      }
    }

    private static void drive(Network network, String here) {
      Blueprint.Builder<Object> pipeline = Blueprint.builder("Hosts");
      var file =
          pipeline
              .task("file")
              .requires("host2")
              .writesFiles()
              .returns(
                  in -> {
                    DataFile made = in.scratch().create("note");
                    Files.writeString(made.path(), "from " + marksIn(here).get(0));
                    return made;
                  });
      var numbers =
          pipeline
              .task("numbers")
              .requires("host2")
              .returns(in -> LongStream.range(0, NUMBERS).toArray());
      var report =
          pipeline
              .task("report")
              .requires("host3")
              .reads(file)
              .reads(numbers)
              .returns(
                  in ->
                      "host3 read '%s', and %d; it sees %s"
                          .formatted(
                              Files.readString(in.<DataFile>get(0).path()),
                              LongStream.of(in.<long[]>get(1)).sum(),
                              marksIn(here)));
      try (Goose goose =
          Goose.builder().withoutHistory().executor(IgniteCluster.connect(network)).build()) {
        System.out.println(goose.run(pipeline.build().bind(), report));
      }
    }

    /** Returns the hosts that have left their mark in a folder, whose path is the same on all. */
    private static List<String> marksIn(String folder) {
      return List.of(Path.of(folder).toFile().list((parent, name) -> name.startsWith("host")));
    }
  }
}
