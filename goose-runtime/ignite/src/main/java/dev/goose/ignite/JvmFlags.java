package dev.goose.ignite;

import dev.goose.GooseException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The flags that a node's JVM needs. */
final class JvmFlags {
  /** Ignite's manual lists many more, for parts of it that are not used here. */
  private static final List<String> OPENED = List.of("java.nio", "java.util");

  /** Those that shape how tasks run. Agents, logs and ports cannot serve two JVMs. */
  private static final Pattern INHERITED =
      Pattern.compile(
          "-(D(?!com\\.sun\\.management)|Xm[nsx]|Xss|[de]a\\b|-add-|-enable-|-sun-misc"
              + "|XX:([+-]Use|[+-]AlwaysPreTouch|Max|Initial)).*",
          Pattern.DOTALL);

  /**
   * Values may fill two thirds of a worker's heap. Above its default threshold G1 would mark that
   * heap without pause, and it would give back between runs the memory that the next needs.
   */
  private static final List<String> FOR_LARGE_VALUES =
      List.of(
          "-XX:-G1UseAdaptiveIHOP",
          "-XX:InitiatingHeapOccupancyPercent=78",
          "-XX:MaxHeapFreeRatio=100");

  /** Ignite uses {@code Unsafe}, and the drivers of SQLite and DuckDB load libraries. */
  private static final List<String> AGAINST_WARNINGS =
      Runtime.version().feature() < 24
          ? List.of()
          : List.of("--sun-misc-unsafe-memory-access=allow", "--enable-native-access=ALL-UNNAMED");

  private JvmFlags() {}

  /** Returns the path of one of this JVM's programs, such as {@code java}. */
  static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  static List<String> required() {
    return OPENED.stream().map(JvmFlags::flag).toList();
  }

  /** Returns the flags for a worker that is to run tasks as this JVM would. */
  static List<String> inherited() {
    Stream<String> own =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(INHERITED.asMatchPredicate());
    return Stream.of(required().stream(), FOR_LARGE_VALUES.stream(), AGAINST_WARNINGS.stream(), own)
        .flatMap(flags -> flags)
        .distinct()
        .toList();
  }

  /** Names the missing flags, which Ignite would report only as a failed class initialiser. */
  static void check() {
    Module base = Object.class.getModule();
    Module unnamed = ClassLoader.getSystemClassLoader().getUnnamedModule();
    List<String> missing =
        OPENED.stream().filter(name -> !base.isOpen(name, unnamed)).map(JvmFlags::flag).toList();
    if (!missing.isEmpty()) {
      throw new GooseException(
          "To join a cluster, Java needs more flags. Give them to it, or first run: export JDK_JAVA_OPTIONS='%s'"
              .formatted(String.join(" ", missing)));
    }
  }

  private static String flag(String name) {
    return "--add-opens=java.base/" + name + "=ALL-UNNAMED";
  }
}
