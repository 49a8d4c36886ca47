package dev.goose.benchmarks.tables;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The Python that PYTHON names, which has pandas, pyarrow and polars. */
public record Python(String command) {
  /** Returns it, or says how to name it. */
  public static Optional<Python> find() {
    String command = System.getenv("PYTHON");
    if (command == null) {
      System.out.println("Set PYTHON to one with pandas, pyarrow and polars, to time those too.");
    }
    return Optional.ofNullable(command).map(Python::new);
  }

  /** Runs one of this package's scripts, and returns the JSON that it prints. */
  public <T> T run(String script, Class<T> result, Object... arguments)
      throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of(command, "-c"));
    try (InputStream in = Objects.requireNonNull(Python.class.getResourceAsStream(script))) {
      words.add(new String(in.readAllBytes(), StandardCharsets.UTF_8));
    }
    List.of(arguments).forEach(argument -> words.add(argument.toString()));
    Process process =
        new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    byte[] output = process.getInputStream().readAllBytes();
    if (process.waitFor() != 0) {
      throw new IllegalStateException(
          command + " failed. Name one with pandas, pyarrow and polars.");
    }
    return new ObjectMapper().readValue(output, result);
  }
}
