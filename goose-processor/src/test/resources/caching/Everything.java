import dev.goose.Goose;
import dev.goose.annotations.*;
import java.io.IOException;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import java.util.stream.*;

/** Each task rests on another thing that can change. Every number after a comment is for editing. */
@Pipeline
public class Everything {
  record Inputs(Set<String> keys, Path data, String name) {}

  static final List<String> REGIONS = List.of(System.getenv("REGION").split(","));
  static final Map<String, Integer> RATES = new HashMap<>();

  record Scaled(int value) {
    Scaled {
      value *= /* edit */ 2;
    }

    int plus(int other) {
      return value + other + /* edit */ 3;
    }
  }

  static int helper(int x) throws InterruptedException {
    Thread.sleep(15); // So that a kill finds the run part done.
    return x + /* edit */ 4;
  }

  @Task
  static String named(String name) throws IOException {
    return Files.readString(Path.of(name));
  }

  @Task
  static Scaled scaled(Path data) throws IOException {
    return new Scaled(Integer.parseInt(Files.readString(data)));
  }

  @Task(cache = true)
  static int each(@Each("keys") String key, Scaled scaled) throws Exception {
    return scaled.plus(helper(key.length()));
  }

  @Task(cache = true)
  static int total(Map<String, Integer> each) {
    return each.values().stream().mapToInt(n -> n * /* edit */ 5).sum();
  }

  @Task(cache = true)
  static String afterNamed(String named) throws Exception {
    return named + helper(0);
  }

  @Task(cache = true)
  static String literal() throws IOException {
    return Files.readString(Path.of("literal"));
  }

  @Task(cache = true)
  static String variable() {
    return System.getenv("MODE") + REGIONS;
  }

  @Task(cache = true)
  static String property() {
    return System.getProperty("level") + RATES.get("rate");
  }

  @Task(cache = true)
  static String zoned() {
    return String.format("%tR %.1f", new Date(0), 1.5);
  }

  @Task(cache = true)
  static double charged() throws Exception {
    return lib.Fees.on(100) + Integer.parseInt(lib.Fees.rates().get());
  }

  @Task
  static String all(int total, String afterNamed, String literal, String variable, String property, String zoned, double charged) {
    return Stream.of(total, afterNamed, literal, variable, property, zoned, charged).toList().toString();
  }

  public static void main(String[] args) {
    RATES.put("rate", Integer.getInteger("rate"));
    lib.Fees.fee = Integer.getInteger("fee");
    Set<String> keys = Set.copyOf(IntStream.range(0, 8 + Integer.getInteger("keys")).mapToObj("k"::repeat).toList());
    var flow = EverythingGraph.of(new Inputs(keys, Path.of("data"), "named"));
    try (Goose cached = Goose.builder().withoutHistory().build();
        Goose plain = Goose.builder().withoutHistory().withoutCache().build()) {
      var results = cached.run(flow);
      System.out.println(results.get(EverythingGraph.ALL));
      System.out.println(plain.run(flow, EverythingGraph.ALL));
      System.out.println(results.report().profile().entries().stream().map(task -> task.task()).sorted().toList());
    }
  }
}
