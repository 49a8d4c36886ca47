package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.history.Warnings;
import dev.goose.internal.codec.RandomValues;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.random.RandomGeneratorFactory;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A worker computes what the driver would, or the run stops and names the difference. */
@Timeout(180)
class SameOnAWorkerTest {
  private static final Output<Object, Object> LAST = Output.named("last");
  private static final String PROPERTY = "same.on.a.worker";
  private static final Map<Integer, Integer> SQUARES = new ConcurrentHashMap<>();
  private static final List<String> REGIONS = new ArrayList<>();
  private static double fee;
  private static int handedOver;
  private static final Random SEEDED = new Random(1);

  @SuppressWarnings("ImmutableEnumChecker")
  private enum Tax {
    HIGH;

    double rate;
  }

  @RegisterExtension final Warnings warnings = new Warnings();
  private static final Blueprint<Object> INNER = Blueprint.builder("Inner").build();

  @TempDir Path folder;

  @Test
  void generatedValuesLookTheSameThereAndBack() {
    List<Object> values =
        IntStream.range(0, 300).mapToObj(seed -> new RandomValues(seed).next()).toList();
    List<?> both =
        (List<?>)
            run(single(in -> List.of(RandomValues.describe(in.get(0)), in.<Object>get(0)), values));

    assertThat(both.get(0)).isEqualTo(RandomValues.describe(values));
    assertThat(RandomValues.describe(both.get(1))).isEqualTo(RandomValues.describe(values));
  }

  @Test
  void aStaticFieldHasTheDriversValue() {
    Flow<Object> flow = single(in -> fee + "" + REGIONS, 0);
    try {
      fee = 0.25;
      REGIONS.add("east");
      assertThat(run(flow)).isEqualTo("0.25[east]");
    } finally {
      fee = 0;
      REGIONS.clear();
    }
    assertThat(run(flow)).isEqualTo("0.0[]");
  }

  @Test
  void aPipelineInAStaticFieldIsTheSameWhetherOrNotTheDriverHasRunIt() {
    Flow<Object> flow = single(in -> INNER.name(), 0);
    try (Goose local = Fixtures.builder(folder).build()) {
      local.run(INNER.bind());
    }

    assertThat(run(flow)).isEqualTo("Inner");
  }

  @Test
  void oneThatCannotBeSetStopsTheRunAndNothingIsCached() {
    Tax.HIGH.rate = 0.5;
    try {
      assertThat(failure(single(in -> Tax.values()[0].rate, 0))).contains("SameOnAWorkerTest.Tax.");
      assertThat(failure(single(in -> SEEDED.nextInt(), 0)))
          .contains("generator SameOnAWorkerTest.SEEDED");
      assertThat(Fixtures.filesIn(folder.resolve("cache/v1/entries"))).isEmpty();
    } finally {
      Tax.HIGH.rate = 0;
    }
  }

  @Test
  void whatTasksRememberOnAWorkerLastsOnlyWhileItHolds() {
    Body remembering = in -> SQUARES.computeIfAbsent(in.get(0), x -> x * x + (int) fee);
    try {
      for (int round = 0; round < 6; round++) {
        fee = round < 3 ? 0 : 100;
        assertThat(run(single(remembering, 2))).isEqualTo(4 + (int) fee);
      }
      SQUARES.put(3, -1);
      assertThat(run(single(remembering, 3))).isEqualTo(-1);
    } finally {
      fee = 0;
      SQUARES.clear();
    }
  }

  @Test
  void aMemoOfAFileDoesNotOutliveItsRun() throws IOException {
    Path file = folder.resolve("a");
    Body remembering =
        in -> {
          int number = Integer.parseInt(Files.readString(in.get(0)));
          return SQUARES.computeIfAbsent(0, unused -> number);
        };
    for (int number = 0; number < 5; number++) {
      Files.writeString(file, "" + number);
      assertThat(run(single(remembering, file))).isEqualTo(number);
    }
  }

  @Test
  void theJdksOwnServicesAreFound() {
    Body seeded = in -> RandomGeneratorFactory.of("Xoshiro256PlusPlus").create(1L).nextLong();

    assertThat(run(single(seeded, 0)))
        .isEqualTo(RandomGeneratorFactory.of("Xoshiro256PlusPlus").create(1L).nextLong());
  }

  @Test
  void aValueThatIsHandedOverInAStaticFieldIsRefused() {
    var builder = Blueprint.builder("P");
    builder.task("set").performs(in -> handedOver = 1);
    builder.task("last").after("set").returns(in -> handedOver);

    assertThat(failure(builder.build().bind()))
        .containsMatch("'last' reads .*handedOver, which 'set' changes");
  }

  @Test
  void theZoneTheLocaleAndPropertiesAreTheDrivers() {
    Body body =
        in ->
            ZoneId.systemDefault()
                + String.format(Locale.getDefault(), " %.1f ", 1.5)
                + System.getProperty(PROPERTY);
    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault();
    SharedCluster.twoWorkers();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
      Locale.setDefault(Locale.GERMANY);
      System.setProperty(PROPERTY, "set");
      assertThat(run(single(body, 0))).isEqualTo("Asia/Tokyo 1,5 set");
      assertThat(run(single(in -> System.getProperty(in.get(0)), PROPERTY))).isEqualTo("set");
    } finally {
      TimeZone.setDefault(zone);
      Locale.setDefault(locale);
      System.clearProperty(PROPERTY);
    }
    assertThat(run(single(body, 0)))
        .isEqualTo(zone.toZoneId() + String.format(locale, " %.1f null", 1.5));
  }

  @Test
  void aWorkerThatWasStartedElsewhereIsCheckedForWhatTheCodeReads() throws Exception {
    Network network = LocalWorkers.privateNetwork();
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(JvmFlags.required());
    command.addAll(
        List.of("-Dfile.encoding=ISO-8859-2", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(SharedCluster.class.getName(), "far", "" + network.port()));
    var starter =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    starter.environment().put("GOOSE_TEST_REGION", "west");
    Path file = Files.writeString(folder.resolve("a"), "text");
    try (Goose goose =
        Fixtures.builder(folder)
            .executor(IgniteCluster.connect(network, Duration.ofMinutes(2)))
            .build()) {
      Process worker = starter.start();
      try {
        Function<Flow<Object>, String> failure =
            flow -> assertThrows(GooseException.class, () -> goose.run(flow, LAST)).getMessage();
        Body byPath = in -> Files.readString(in.get(0));
        Body byName = in -> Files.readString(Path.of(in.<String>get(0)));

        assertThat(goose.run(single(byPath, file), LAST)).isEqualTo("text");
        assertThat(goose.run(single(byName, file.toString()), LAST)).isEqualTo("text");
        String captured = file.toString();
        Path relative = Path.of("pom.xml");
        assertThat(goose.run(single(in -> Files.readString(Path.of(captured)), 0), LAST))
            .isEqualTo("text");
        assertThat(failure.apply(single(in -> Files.readString(relative), 0)))
            .contains("'pom.xml' is a relative path");
        assertThat(failure.apply(single(byPath, Path.of("pom.xml"))))
            .contains("'pom.xml' is a relative path");
        assertThat(failure.apply(single(byName, "pom.xml")))
            .contains("'pom.xml' is a relative path");
        assertThat(failure.apply(single(in -> Files.writeString(Path.of("out"), ""), 0)))
            .contains("'out' is a relative path");
        assertThat(
                failure.apply(single(in -> Files.readString(Path.of(in.get(0) + ".xml")), "pom")))
            .contains("none of which is absolute");
        Body byUrl = in -> in.get(0);
        Body byFile = in -> "jdbc:sqlite:" + in.<String>get(0);
        for (String url : List.of("jdbc:sqlite:data.db", "jdbc:sqlite:file:data.db?mode=ro")) {
          assertThat(failure.apply(single(byUrl, url))).contains("'data.db' is a relative path");
        }
        assertThat(failure.apply(single(in -> "jdbc:h2:./data;MODE=MySQL", 0)))
            .contains("'./data' is a relative path");
        assertThat(failure.apply(single(byFile, "data.db"))).contains("none of which is absolute");
        assertThat(goose.run(single(byFile, "/a.db"), LAST)).isEqualTo("jdbc:sqlite:/a.db");
        for (String url :
            List.of(
                "jdbc:duckdb:",
                "jdbc:sqlite::memory:",
                "jdbc:sqlite:file:a?mode=memory",
                "jdbc:sqlite:/a.db",
                "jdbc:h2:tcp://host/data",
                "jdbc:postgresql:data")) {
          assertThat(goose.run(single(byUrl, url), LAST)).isEqualTo(url);
        }
        assertThat(failure.apply(single(in -> System.getenv("GOOSE_TEST_REGION"), 0)))
            .contains("variable GOOSE_TEST_REGION");
        assertThat(failure.apply(single(in -> Charset.defaultCharset(), 0)))
            .contains("ISO-8859-2 on worker 'far'");
      } finally {
        worker.destroyForcibly().waitFor();
      }
    }
  }

  @Test
  void theDriverSaysWhenAWorkerDoesNotSeeItsCache() {
    // The folder is gone by the time that a worker looks, as if it were on another machine.
    Runnable hide =
        () -> folder.resolve("cache").toFile().renameTo(folder.resolve("elsewhere").toFile());
    try (Goose goose =
        Fixtures.builder(folder)
            .executor(SharedCluster.twoWorkers())
            .optimiser(
                (graph, cluster) -> {
                  hide.run();
                  return graph;
                })
            .build()) {
      assertThat(goose.run(single(in -> 42, 0), LAST)).isEqualTo(42);
    }
    assertThat(warnings.all()).hasSize(1);
    assertThat(warnings.all().get(0))
        .containsMatch("worker 'worker-.' does not see the driver's folder");
  }

  private static Flow<Object> single(Body body, Object input) {
    var builder = Blueprint.builder("P");
    builder.task("last").reads(builder.input("x")).cache().returns(body);
    return builder.build().bind(input);
  }

  private String failure(Flow<Object> flow) {
    return assertThrows(GooseException.class, () -> run(flow)).getMessage();
  }

  private Object run(Flow<Object> flow) {
    try (Goose goose = Fixtures.builder(folder).executor(SharedCluster.twoWorkers()).build()) {
      return goose.run(flow, LAST);
    }
  }
}
