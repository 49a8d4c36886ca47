package dev.goose;

import static com.google.common.truth.Truth.assertThat;

import java.io.File;
import java.nio.file.Path;
import jdk.jshell.JShell;
import jdk.jshell.SnippetEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** JShell redefines a method inside a class that is already loaded. */
@Timeout(120)
class JShellTest {
  @Test
  void aRedefinedMethodOrVariableIsAMiss(@TempDir Path folder) {
    try (JShell shell = JShell.builder().remoteVMOptions("-Dfolder=" + folder).build()) {
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        shell.addToClasspath(entry);
      }
      evaluate(shell, "int offset = 0;");
      evaluate(shell, "int step(int x) { return x + 1 + offset; }");
      evaluate(
          shell,
          """
          String run() {
            var builder = dev.goose.flow.Blueprint.builder("Cell");
            var stepped = builder.task("stepped").cache().returns(in -> step(1));
            var cache = java.nio.file.Path.of(System.getProperty("folder"));
            try (var goose = dev.goose.Goose.builder().withoutHistory().cache(cache).build()) {
              var results = goose.run(builder.build().bind());
              return results.get(stepped) + (results.explain().contains(": hit") ? " hit" : "");
            }
          }""");

      assertThat(evaluate(shell, "run()")).isEqualTo("\"2\"");
      assertThat(evaluate(shell, "run()")).isEqualTo("\"2 hit\"");
      evaluate(shell, "int step(int x) { return x + 100 + offset; }");
      assertThat(evaluate(shell, "run()")).isEqualTo("\"101\"");
      evaluate(shell, "offset = 1000;");
      assertThat(evaluate(shell, "run()")).isEqualTo("\"1101\"");
    }
  }

  private static String evaluate(JShell shell, String snippet) {
    SnippetEvent event = shell.eval(snippet).get(0);
    assertThat(event.status().isDefined()).isTrue();
    assertThat(event.exception()).isNull();
    return event.value();
  }
}
