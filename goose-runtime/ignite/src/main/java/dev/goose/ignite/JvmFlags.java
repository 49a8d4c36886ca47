package dev.goose.ignite;

import dev.goose.GooseException;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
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

  /** Those of them that mean the same on any machine. A property may be a secret. */
  private static final Pattern PORTABLE =
      Pattern.compile("-(Xss|[de]a\\b|-add-(opens|exports)|-enable-|-sun-misc).*");

  /**
   * Values may fill two thirds of a worker's heap. By default G1 would mark that heap without
   * pause, give back between runs the memory that the next needs, and grow a heap of dead arrays to
   * its limit, at a fault for each new page.
   */
  private static final List<String> FOR_LARGE_VALUES =
      List.of(
          "-XX:-G1UseAdaptiveIHOP",
          "-XX:InitiatingHeapOccupancyPercent=78",
          "-XX:MaxHeapFreeRatio=100",
          "-XX:GCTimeRatio=2");

  /**
   * Tasks keep every core busy, so the optimising compiler takes its time from them. These are five
   * times its thresholds, which puts off compiling the code for messages; higher ones slow tasks
   * too. Ciphers keep the usual ones, since only that compiler uses the processor's AES.
   */
  private static final List<String> FOR_BUSY_CORES =
      List.of(
          "-XX:Tier4InvocationThreshold=25000",
          "-XX:Tier4MinInvocationThreshold=3000",
          "-XX:Tier4CompileThreshold=75000",
          "-XX:Tier4BackEdgeThreshold=200000",
          "-XX:CompileCommand=quiet",
          "-XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.*::*,0.2");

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
    return withOwn(INHERITED, List.of());
  }

  /** Returns those for a worker elsewhere. Its heap and its paths are not this machine's. */
  static List<String> forAnotherMachine() {
    return withOwn(PORTABLE, List.of("-Dfile.encoding=" + Charset.defaultCharset().name()));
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

  private static List<String> withOwn(Pattern wanted, List<String> more) {
    List<String> own =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(wanted.asMatchPredicate())
            .toList();
    return Stream.of(required(), FOR_LARGE_VALUES, FOR_BUSY_CORES, AGAINST_WARNINGS, own, more)
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private static String flag(String name) {
    return "--add-opens=java.base/" + name + "=ALL-UNNAMED";
  }
}
