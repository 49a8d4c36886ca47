package dev.goose.benchmarks;

import dev.goose.benchmarks.memory.Shape;
import dev.goose.benchmarks.memory.Trial;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Times work on 2 GB of values in 1 GB of heap: on this machine beside spilling written by hand,
 * and on two workers beside Dask and Ray. The arguments, all optional, are {@code local}, {@code
 * workers} or {@code peers}, and the shapes to time.
 */
public final class MemoryBenchmark {
  private static final int BLOCKS = 100;

  private record Timing(double first, double warm, double spilled, double written, double total) {}

  private MemoryBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> words = Stream.of(args).map(word -> word.toUpperCase(Locale.ROOT)).toList();
    List<Shape> named =
        Stream.of(Shape.values()).filter(each -> words.contains(each.name())).toList();
    List<Shape> shapes = named.isEmpty() ? List.of(Shape.values()) : named;
    boolean all = named.size() == words.size();
    if (all || words.contains("LOCAL")) {
      System.out.println(
          "In 1 GB    data  first s  warm s  spilled  written  by hand s  ratio (target 1.5)");
      for (Shape shape : shapes) {
        besideHandWritten(shape, BLOCKS);
        if (shape == Shape.LOADED) {
          besideHandWritten(shape, 4 * BLOCKS);
        }
      }
    }
    if (all || words.contains("WORKERS")) {
      System.out.println("Two workers of 512 MB");
      for (Shape shape : shapes) {
        System.out.println(row(shape, BLOCKS, time(shape, BLOCKS, "workers", "512m")));
      }
    }
    if (all || words.contains("PEERS")) {
      besidePeers();
    }
  }

  private static void besideHandWritten(Shape shape, int blocks)
      throws IOException, InterruptedException {
    Timing ours = time(shape, blocks, "local", "1g");
    Timing hand = time(shape, blocks, "hand", "1g");
    if (Math.abs(ours.total() / hand.total() - 1) > 1e-9) {
      throw new IllegalStateException(shape + " gave " + ours.total() + ", not " + hand.total());
    }
    System.out.printf(
        "%s %10.2f %6.2f%n", row(shape, blocks, ours), hand.warm(), ours.warm() / hand.warm());
  }

  private static void besidePeers() throws IOException, InterruptedException {
    double computed = time(Shape.COMPUTED, BLOCKS, "workers", "512m").warm();
    double loaded = time(Shape.LOADED, BLOCKS, "workers", "512m").warm();
    DistributedPeers.time(List.of("blocks:" + BLOCKS))
        .forEach(
            (peer, times) -> {
              double seconds = times.get(0).warm();
              System.out.printf(
                  "%s takes %.2f s: %.2fx COMPUTED's %.2f s (target 2), and %.2fx LOADED's %.2f s%n",
                  peer, seconds, seconds / computed, computed, seconds / loaded, loaded);
            });
  }

  private static String row(Shape shape, int blocks, Timing timing) {
    return "%-9s %2d GB %8.2f %7.2f %5.1f GB %5.1f GB"
        .formatted(
            shape,
            blocks / 50,
            timing.first(),
            timing.warm(),
            timing.spilled() / 1e9,
            timing.written() / 1e9);
  }

  private static Timing time(Shape shape, int blocks, String where, String heap)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-Xmx" + heap, "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Trial.class.getName(), shape.name(), "" + blocks, where));
    double[] figures = DistributedPeers.figuresFrom(command);
    return new Timing(figures[0], figures[1], figures[2], figures[3], figures[4]);
  }
}
