package dev.goose.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code goose view} from the packaged jar, and its page in Chromium. */
@Timeout(600)
class ViewIT {
  private static final Path VISUALISER = Path.of("../visualiser");
  private static final String GRAPH = "{\"version\": 1, \"id\": \"prices\", \"nodes\": []}";

  @TempDir Path folder;

  @BeforeEach
  void saveAGraph() throws IOException {
    require(
        Files.exists(VISUALISER.resolve("target/page/index.html")),
        "The visualiser was not built: install a current Node.js with npm.");
    Files.writeString(folder.resolve("g.json"), GRAPH);
  }

  @Test
  void servesThePageThatItWouldWrite() throws Exception {
    assertThat(output(0, view("g.json", "--out", "new/g.html"))).startsWith("Wrote new");
    Process server = view("g.json");
    try {
      URI address = URI.create(server.inputReader(UTF_8).readLine().split(" ", -1)[1]);
      assertThat(address.getHost()).isEqualTo("127.0.0.1");
      try (InputStream in = address.toURL().openStream()) {
        String page = new String(in.readAllBytes(), UTF_8);
        assertThat(page).contains("\"id\":\"prices\"");
        assertThat(page).isEqualTo(Files.readString(folder.resolve("new/g.html")));
      }
    } finally {
      server.destroy();
    }
  }

  @Test
  void aMistakeCostsNoFile() throws Exception {
    assertThat(output(1, view("g.json", "--out", "./g.json"))).contains("would replace its input");
    assertThat(output(1, view("absent.json", "--out", "g.html"))).contains("no such file");
    assertThat(Files.readString(folder.resolve("g.json"))).isEqualTo(GRAPH);
    assertThat(Files.exists(folder.resolve("g.html"))).isFalse();
  }

  @Test
  void thePagePassesItsBrowserTests() throws Exception {
    require(
        System.getenv("CHROMIUM") != null || onPath("chromium"),
        "The browser tests need Chromium: install it, or set CHROMIUM to its path.");
    output(0, start(VISUALISER, List.of("npm", "run", "test:browser")));
  }

  private Process view(String... arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String jar = Path.of("target/goose.jar").toAbsolutePath().toString();
    List<String> command = new ArrayList<>(List.of(java, "-jar", jar, "view"));
    command.addAll(List.of(arguments));
    return start(folder, command);
  }

  private static Process start(Path in, List<String> command) throws IOException {
    return new ProcessBuilder(command).directory(in.toFile()).redirectErrorStream(true).start();
  }

  private static String output(int expectedCode, Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertWithMessage("%s", output).that(process.waitFor()).isEqualTo(expectedCode);
    return output;
  }

  private static void require(boolean present, String advice) {
    assumeTrue(present || System.getenv("CI") != null, advice);
    assertWithMessage(advice).that(present).isTrue();
  }

  private static boolean onPath(String program) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv("PATH"))
        .anyMatch(place -> Files.isExecutable(Path.of(place, program)));
  }
}
