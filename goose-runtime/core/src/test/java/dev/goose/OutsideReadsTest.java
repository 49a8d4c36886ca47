package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Flow;
import dev.goose.history.Warnings;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.text.NumberFormat;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** All that a call can read is in its key, or else it runs. */
@SuppressWarnings({"JavaTimeDefaultTimeZone", "JavaUtilDate", "DefaultCharset", "DefaultLocale"})
class OutsideReadsTest extends CacheFixture {
  @RegisterExtension final Warnings warnings = new Warnings();

  private static final String PROPERTY = "outside.reads.test";
  private static final Map<String, Integer> RATES = new HashMap<>();
  private static final List<IntUnaryOperator> STEPS = new ArrayList<>();
  private static final Settings SETTINGS = new Settings();
  private static final Logger LOG = Logger.getLogger("job");
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("dd/MM/yyyy");
  private static final Comparator<String> BY_LENGTH = Comparator.comparing(text -> text.length());
  private static final Path OUTPUT = Path.of("target", "outside-reads-output.txt");
  private static final Gate SENTINEL = new Gate();
  private static final Random SHARED = new Random(1);
  private static final AtomicInteger COUNTER = new AtomicInteger();
  private static int count;

  private static final class Settings implements Closeable {
    int window;

    @Override
    public void close() {}
  }

  @SuppressWarnings("ImmutableEnumChecker")
  private enum Tax {
    HIGH;

    int rate;
  }

  /** Loads a file on first use. */
  private static final class Dictionary {
    static final String TEXT = load();

    private static String load() {
      try {
        return Files.readString(Path.of(System.getProperty(PROPERTY)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private record Quote(int price) {
    long age() {
      return System.currentTimeMillis();
    }
  }

  private interface Source {
    String read() throws IOException;
  }

  private record NamedFile(String name) implements Source {
    @Override
    public String read() throws IOException {
      return Files.readString(Path.of(name));
    }
  }

  static Stream<Named<Body>> readersOfANamedFile() {
    return Stream.of(
        Named.of("Path.of", in -> Files.readString(Path.of(in.<String>get(0)))),
        Named.of("Paths.get", in -> Files.readString(Paths.get(in.<String>get(0), ""))),
        Named.of("URI", in -> Files.readString(Path.of(URI.create("file://" + in.get(0))))),
        Named.of("URL", in -> text(URI.create("file://" + in.get(0)).toURL().openStream())),
        Named.of("File", in -> Files.readString(new File(in.<String>get(0)).toPath())),
        Named.of("FileReader", in -> firstLine(new FileReader(in.<String>get(0)))),
        Named.of(
            "a reference",
            in -> Files.readString(Optional.<String>of(in.get(0)).map(Path::of).get())),
        Named.of("an interface", in -> ((Source) new NamedFile(in.get(0))).read()),
        Named.of(
            "a program",
            in -> text(new ProcessBuilder("cat", in.get(0)).start().getInputStream())));
  }

  static Stream<Named<Body>> unrepeatable() {
    return Stream.of(
        Named.of("System.currentTimeMillis", in -> System.currentTimeMillis()),
        Named.of("LocalDate.now", in -> LocalDate.now()),
        Named.of("Clock.systemUTC", in -> Instant.now(Clock.systemUTC())),
        Named.of("new Date", in -> new Date()),
        Named.of("Instant.now", in -> Stream.generate(Instant::now).findFirst()),
        Named.of("System.currentTimeMillis", in -> new Quote(1).age()),
        Named.of("Math.random", in -> Math.random()),
        Named.of("new Random", in -> new Random().nextInt()),
        Named.of("new Random", in -> new Random(31 * System.nanoTime()).nextInt()),
        Named.of("ThreadLocalRandom", in -> ThreadLocalRandom.current().nextInt()),
        Named.of("UUID.randomUUID", in -> UUID.randomUUID()),
        Named.of("OutsideReadsTest.SHARED", in -> SHARED.nextInt()),
        Named.of(
            "Files.getLastModifiedTime", in -> Files.getLastModifiedTime(in.get(0)).toMillis()),
        Named.of(
            "Path.resolveSibling", in -> Files.exists(in.<Path>get(0).resolveSibling("index"))),
        Named.of("Path.resolve", in -> Files.exists(in.<Path>get(0).resolve("../index"))));
  }

  static Stream<Named<Body>> harmless() {
    return Stream.of(
        Named.of("a Path input", in -> Files.readString(in.get(0))),
        Named.of("by its name", in -> firstLine(new FileReader(in.<Path>get(0).toString()))),
        Named.of(
            "its folder's name",
            in -> in.<Path>get(0).getParent().getFileName() + Files.readString(in.get(0))),
        Named.of(
            "writing to a constant path",
            in -> {
              Files.writeString(OUTPUT, "" + System.nanoTime());
              return 1;
            }),
        Named.of("a seeded generator", in -> new Random(7).nextInt()),
        Named.of("nanoTime", in -> System.nanoTime() == 0),
        Named.of("a method that is never called", in -> new Quote(1).price()),
        Named.of(
            "constants",
            in ->
                WORD.matcher(DAY.format(LocalDate.EPOCH)).find() + "" + BY_LENGTH.compare("a", "")),
        Named.of(
            "logging, with the time",
            in -> {
              long start = System.currentTimeMillis();
              LOG.fine(LocalTime.now() + ": started");
              System.out.printf("%.0s", (System.currentTimeMillis() - start) / 1e3);
              return 1;
            }),
        Named.of(
            "counting calls",
            in -> {
              COUNTER.incrementAndGet();
              count++;
              return 1;
            }),
        Named.of(
            "writing a file by its name",
            in -> {
              String text = Files.readString(in.get(0));
              Files.writeString(Path.of(in.get(0) + ".log"), text);
              return text;
            }));
  }

  @ParameterizedTest
  @MethodSource("readersOfANamedFile")
  void aFileThatTextNamesIsReadAgain(Body body) throws IOException {
    Path file = folder.resolve("rate");
    for (String content : List.of("old", "new")) {
      Files.writeString(file, content);
      assertThat(run(single(body).bind(file.toString()))).isEqualTo(content);
    }
  }

  @ParameterizedTest
  @MethodSource("readersOfANamedFile")
  void anUncachedReaderRunsAgainAndWhatFollowsIsKeyedOnItsValue(Body body) throws IOException {
    Path file = Files.writeString(folder.resolve("rate"), "old");
    var builder = Blueprint.builder("P");
    builder.task("loaded").reads(builder.input("x")).returns(body);
    builder.task("last").reads("loaded").cache().returns(in -> called("last", in.get(0)));
    Flow<Object> flow = builder.build().bind(file.toString());
    run(flow);
    run(flow);
    assertThat(CALLS).isEmpty();

    Files.writeString(file, "new");
    assertThat(run(flow)).isEqualTo("new");
    assertThat(cache("last")).isEqualTo("miss: the result of 'loaded' changed");
  }

  @Test
  void whatCannotBeKnownRunsEveryTimeAndTheCallIsNamed() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "");
    for (Named<Body> each : unrepeatable().toList()) {
      run(single(each.getPayload()).bind(file));
      assertWithMessage(each.getName()).that(cache("last")).contains(each.getName());
      assertThat(entries()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("harmless")
  void everydayCodeIsStillAHit(Body body) throws IOException {
    Flow<Object> flow = single(body).bind(Files.writeString(folder.resolve("a"), "text"));
    Object first = run(flow);

    assertThat(run(flow)).isEqualTo(first);
    assertThat(cache("last")).isEqualTo("hit");
  }

  @Test
  void theWarningIsGivenOnceWithItsRemedyAndAnExpiryMendsIt() {
    var builder = Blueprint.builder("P");
    builder.task("now").each(builder.input("x")).cache().returns(in -> Instant.now());
    builder.task("last").expires(Duration.ofDays(1)).returns(in -> Instant.now());
    Flow<Object> flow = builder.build().bind(List.of(1, 2, 3));
    try (Goose goose = Fixtures.builder(folder).build()) {
      assertThat(goose.run(flow).get(LAST)).isEqualTo(goose.run(flow).get(LAST));
      assertThat(warnings.all()).hasSize(1);
      assertThat(warnings.all().get(0))
          .containsMatch("'now' runs every time.*Instant.now.*an input.*expires");
    }
  }

  @Test
  void anObjectsOwnReadsCountForTheTaskThatCallsIt() throws IOException {
    Path file = folder.resolve("a");
    var builder = Blueprint.builder("P");
    builder.task("source").reads(builder.input("x")).returns(in -> new NamedFile(in.get(0)));
    builder.task("last").reads("source").cache().returns(in -> in.<Source>get(0).read());
    Source lambda = () -> Files.readString(Path.of(file.toString() + ""));
    for (String content : List.of("old", "new")) {
      Files.writeString(file, content);
      assertThat(run(builder.build().bind(file.toString()))).isEqualTo(content);
      assertThat(run(single(in -> in.<Source>get(0).read()).bind(lambda))).isEqualTo(content);
    }
  }

  @Test
  void aFileThatALiteralNamesIsInTheKey() throws IOException {
    Path file = Path.of("target", "outside-reads.txt");
    Flow<Object> flow =
        single(in -> Files.readString(Path.of("target", "outside-reads.txt"))).bind(0);
    for (String content : List.of("old", "new")) {
      Files.writeString(file, content);
      assertThat(run(flow)).isEqualTo(content);
    }
    assertThat(cache("last")).isEqualTo("miss: the file '" + file + "' changed");
    run(flow);
    assertThat(cache("last")).isEqualTo("hit");
  }

  @Test
  void aPropertyIsInTheKeyOfTheTasksThatReadIt() {
    Flow<Object> named = single(in -> System.getProperty(PROPERTY)).bind(0);
    Flow<Object> asked = single(in -> System.getProperties().getProperty(PROPERTY)).bind(0);
    Flow<Object> any = single(in -> Integer.getInteger(in.<String>get(0))).bind(PROPERTY);
    try {
      for (int value : List.of(1, 2)) {
        System.setProperty(PROPERTY, "" + value);
        assertThat(run(any)).isEqualTo(value);
        assertThat(run(named)).isEqualTo("" + value);
      }
      run(asked);
      System.setProperty(PROPERTY + ".other", "");
      run(asked);
      assertThat(cache("last")).isEqualTo("hit");
      run(named);
      assertThat(cache("last")).isEqualTo("hit");
    } finally {
      System.clearProperty(PROPERTY);
      System.clearProperty(PROPERTY + ".other");
    }
  }

  @Test
  void theDefaultZoneAndLocaleAreInEveryKey() {
    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault(Locale.Category.FORMAT);
    Flow<Object> flow = single(in -> new Date(0) + NumberFormat.getInstance().format(1.5)).bind(0);
    try {
      run(flow);
      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kolkata"));
      assertThat((String) run(flow)).contains("05:30");
      assertThat(cache("last")).isEqualTo("miss: the default time zone changed");
      Locale.setDefault(Locale.Category.FORMAT, Locale.GERMANY);
      assertThat((String) run(flow)).endsWith("1,5");
    } finally {
      TimeZone.setDefault(zone);
      Locale.setDefault(Locale.Category.FORMAT, locale);
    }
  }

  @Test
  void whatAFinalFieldHoldsNowIsInTheKey() {
    Flow<Object> flow =
        single(in -> STEPS.get(0).applyAsInt(RATES.get("a") + SETTINGS.window)).bind(0);
    RATES.put("a", 1);
    STEPS.add(x -> x);
    assertThat(run(flow)).isEqualTo(1);
    RATES.put("a", 2);
    assertThat(run(flow)).isEqualTo(2);
    assertThat(cache("last")).isEqualTo("miss: the static field OutsideReadsTest.RATES changed");
    STEPS.set(0, x -> -x);
    assertThat(run(flow)).isEqualTo(-2);
    SETTINGS.window = 5;
    assertThat(run(flow)).isEqualTo(-7);
    run(flow);
    assertThat(cache("last")).isEqualTo("hit");
  }

  @Test
  void soAreTheFieldsOfAnEnumAndTheComparatorBehindAWrapper() {
    for (int rate : List.of(1, 2)) {
      Tax.HIGH.rate = rate;
      assertThat(run(single(in -> Tax.values()[0].rate).bind(0))).isEqualTo(rate);
      assertThat(run(single(in -> EnumSet.allOf(Tax.class).iterator().next().rate).bind(0)))
          .isEqualTo(rate);
    }
    Blueprint<Object> lookUp = single(in -> in.<Map<?, ?>>get(0).containsKey("A"));
    for (boolean anyCase : List.of(false, true)) {
      Map<String, Integer> map = new TreeMap<>(anyCase ? String.CASE_INSENSITIVE_ORDER : null);
      map.put("a", 1);
      assertThat(run(lookUp.bind(Collections.unmodifiableMap(map)))).isEqualTo(anyCase);
    }
  }

  @Test
  void aConstantThatATaskReturnsIsItselfInAHit() {
    Flow<Object> flow = single(in -> new HashMap<>(Map.of(SENTINEL, 4))).bind(0);
    run(flow);

    assertThat(((Map<?, ?>) run(flow)).get(SENTINEL)).isEqualTo(4);
    assertThat(cache("last")).isEqualTo("hit");
  }

  @Test
  void makingAKeyNeverLoadsAFileBeforeItsTaskHasWrittenIt() {
    Path file = folder.resolve("dictionary");
    var builder = Blueprint.builder("P");
    builder
        .task("fetched")
        .returns(in -> Files.writeString(Path.of(System.getProperty(PROPERTY)), "words") != null);
    builder.task("last").reads("fetched").cache().returns(in -> Dictionary.TEXT);
    System.setProperty(PROPERTY, file.toString());
    try {
      assertThat(run(builder.build().bind())).isEqualTo("words");
    } finally {
      System.clearProperty(PROPERTY);
    }
  }

  @Test
  void aSettingThatChangesBetweenTheRequestsOfALazyRunIsStoredUnderItsOwnKey() {
    var builder = Blueprint.builder("P");
    builder.task("raw").returns(in -> System.getProperty(PROPERTY));
    var first = builder.task("first").reads("raw").cache().returns(in -> in.get(0));
    builder.task("last").reads("raw").cache().returns(in -> in.get(0));
    Flow<Object> flow = builder.build().bind();
    try (Goose goose = Fixtures.builder(folder).build()) {
      System.setProperty(PROPERTY, "old");
      goose.run(flow, first);
      try (Run<Object> run = goose.open(flow)) {
        run.get(first);
        System.setProperty(PROPERTY, "new");
        run.get(LAST);
      }
      System.setProperty(PROPERTY, "old");
      assertThat(goose.run(flow, LAST)).isEqualTo("old");
    } finally {
      System.clearProperty(PROPERTY);
    }
  }

  private static String text(InputStream opened) throws IOException {
    try (InputStream in = opened) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static String firstLine(FileReader opened) throws IOException {
    try (BufferedReader reader = new BufferedReader(opened)) {
      return reader.readLine();
    }
  }
}
