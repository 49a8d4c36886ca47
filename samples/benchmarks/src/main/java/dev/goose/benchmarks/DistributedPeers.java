package dev.goose.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times Dask and Ray on two workers. The variable {@code PYTHON} names an interpreter that has
 * Dask's distributed scheduler, Ray and NumPy.
 */
final class DistributedPeers {
  private static final String SCRIPT = "distributed_peers.py";

  /** The seconds of a first run, and the median of three more. */
  record Times(double first, double warm) {}

  private DistributedPeers() {}

  /** Returns each peer's times for some work, as the script names it; or none without Python. */
  static Map<String, List<Times>> time(List<String> works)
      throws IOException, InterruptedException {
    String python = System.getenv("PYTHON");
    if (python == null) {
      System.out.println("Skipping Dask and Ray: set PYTHON to an interpreter that has them.");
      return Map.of();
    }
    Path script = Files.createTempFile("peers", ".py");
    try (InputStream in =
        Objects.requireNonNull(DistributedPeers.class.getResourceAsStream(SCRIPT))) {
      Files.copy(in, script, StandardCopyOption.REPLACE_EXISTING);
    }
    Map<String, List<Times>> times = new LinkedHashMap<>();
    for (String peer : List.of("dask", "ray")) {
      // Ray listens on every address, so both get a network that has only loopback.
      List<String> command =
          new ArrayList<>(
              List.of("unshare", "-rn", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh"));
      command.addAll(List.of(python, script.toString(), peer));
      command.addAll(works);
      double[] seconds = figuresFrom(command);
      times.put(
          peer,
          IntStream.range(0, works.size())
              .mapToObj(work -> new Times(seconds[2 * work], seconds[2 * work + 1]))
              .toList());
    }
    return times;
  }

  /** Runs a program in an empty folder, and returns the numbers on its last line. */
  static double[] figuresFrom(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command)
            .directory(Files.createTempDirectory("goose-benchmark").toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    if (process.waitFor() != 0) {
      throw new IllegalStateException(command.get(0) + " failed");
    }
    return Stream.of(lines.get(lines.size() - 1).split(" "))
        .mapToDouble(Double::parseDouble)
        .toArray();
  }
}
