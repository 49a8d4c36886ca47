package dev.goose.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever is changed between two runs, and wherever one is killed, the cache gives the uncached
 * value. {@code -Dgoose.fuzz=N} makes it N times as long.
 */
@Timeout(1800)
class RandomEditsTest {
  private static final Pattern EDITABLE = Pattern.compile("/\\* edit \\*/ (\\d+)");
  private static final List<String> FILES = List.of("data", "named", "literal", "rates");

  private final Random random = new Random(1);
  private final Map<String, String> variables = new TreeMap<>(Map.of("MODE", "0", "REGION", "0"));
  private final Map<String, String> properties =
      new TreeMap<>(Map.of("level", "0", "rate", "0", "fee", "0", "keys", "0"));

  @TempDir Path root;
  private Project project;
  private String source;

  private interface Edit {
    void make() throws Exception;
  }

  @Test
  void everyRunGivesTheUncachedValue() throws Exception {
    Project library =
        new Project(root.resolve("library"))
            .source(
                "lib/Fees.java",
                """
                package lib;
                import java.nio.file.*;
                public class Fees {
                  public interface Rates { String get() throws Exception; }
                  public static double fee;
                  public static double on(int n) { return n * fee; }
                  public static Rates rates() {
                    return new Rates() {
                      public String get() throws Exception { return Files.readString(Path.of("rates")); }
                    };
                  }
                }
                """);
    Path jar = Project.jar(library.build(Compiler.JAVAC).classes(), root.resolve("fees-1.0.jar"));
    project = new Project(root).dependsOn(jar);
    source = Files.readString(Project.FIXTURES.resolve("caching/Everything.java"));
    project.source("Everything.java", source).build(Compiler.JAVAC);
    for (String file : FILES) {
      Files.writeString(root.resolve(file), "0");
    }
    run();
    assertThat(run()).isEqualTo("[all, named]");

    for (int pass = 0; pass < Integer.getInteger("goose.fuzz", 1); pass++) {
      List<Edit> edits = edits();
      Collections.shuffle(edits, random);
      for (Edit edit : edits) {
        edit.make();
        if (random.nextInt(3) == 0) {
          killOnceItHasStored();
          edits.get(random.nextInt(edits.size())).make();
        }
        run();
      }
    }
    assertThat(run()).isEqualTo("[all, named]");
  }

  /** Each edit goes round three values, so that runs also come back to earlier states. */
  private List<Edit> edits() {
    List<Edit> edits = new ArrayList<>();
    for (Map<String, String> settings : List.of(variables, properties)) {
      Set.copyOf(settings.keySet()).stream()
          .filter(name -> !name.startsWith("user."))
          .sorted()
          .forEach(name -> edits.add(() -> settings.put(name, next(settings.get(name)))));
    }
    edits.add(() -> toggle("user.timezone", "Asia/Tokyo"));
    edits.add(() -> toggle("user.language", "de"));
    for (String name : FILES) {
      Path file = root.resolve(name);
      edits.add(() -> Files.writeString(file, next(Files.readString(file))));
    }
    for (int place = 0; place < EDITABLE.matcher(source).results().count(); place++) {
      int chosen = place;
      edits.add(() -> editCode(chosen));
    }
    return edits;
  }

  private void toggle(String property, String value) {
    properties.compute(property, (name, now) -> now == null ? value : null);
  }

  private void editCode(int place) throws Exception {
    var number = EDITABLE.matcher(source).results().toList().get(place);
    source =
        source.substring(0, number.start(1))
            + next(number.group(1))
            + source.substring(number.end(1));
    project.source("Everything.java", source).build(Compiler.JAVAC);
  }

  private static String next(String number) {
    return Integer.toString(1 + Integer.parseInt(number) % 3);
  }

  /** Checks a run's value, and returns the tasks that ran. */
  private String run() throws Exception {
    Process process = start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    assertWithMessage("%s", Files.readString(root.resolve("errors")))
        .that(process.waitFor())
        .isEqualTo(0);
    assertWithMessage("with %s and %s", variables, properties)
        .that(lines.get(0))
        .isEqualTo(lines.get(1));
    return lines.get(2);
  }

  private void killOnceItHasStored() throws Exception {
    File entries = root.resolve(".goose/cache/v1/entries").toFile();
    int enough = entries.list().length + 1 + random.nextInt(4);
    Process process = start();
    while (process.isAlive() && entries.list().length < enough) {
      Thread.sleep(1);
    }
    process.destroyForcibly().waitFor();
  }

  private Process start() throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:TieredStopAtLevel=1");
    properties.forEach((name, value) -> command.add("-D" + name + "=" + value));
    String own = System.getProperty("java.class.path");
    command.addAll(
        List.of(
            "-cp", String.join(File.pathSeparator, "classes", "fees-1.0.jar", own), "Everything"));
    ProcessBuilder builder = new ProcessBuilder(command).directory(root.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("GOOSE_"));
    builder.environment().putAll(variables);
    return builder.redirectError(root.resolve("errors").toFile()).start();
  }
}
