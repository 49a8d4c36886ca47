package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Outcome;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.flow.TaskBuilder;
import dev.goose.internal.cache.CacheStore;
import dev.goose.plan.Plan;
import dev.goose.report.Profile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is reused and what runs again. Edits to code are tested with the processor. */
class CacheTest extends CacheFixture {

  private static final Unseen<Integer> OUTSIDE = new Unseen<>();

  private static final Unseen<Path> LIBRARY = new Unseen<>();
  private static int setting;

  @BeforeEach
  void reset() {
    OUTSIDE.set(0);
  }

  @Test
  void addingOneDayRunsOneDay() {
    assertThat(run(days().bind(List.of(1, 2)))).isEqualTo("{1=11, 2=21}");
    assertThat(run(days().bind(List.of(1, 2, 3)))).isEqualTo("{1=11, 2=21, 3=31}");
    assertThat(CALLS).containsExactly("raw 3", "clean 3", "last");
    assertThat(cache("clean")).isEqualTo("2 hits, 1 miss: the keys of 'days' changed");
    assertThat(report.profile().entries().stream().map(Profile.Entry::calls).toList())
        .containsExactly(1L, 1L, 1L);
  }

  @Test
  void aHitLoadsNothingUpstream() {
    run(days().bind(List.of(1, 2)));
    assertThat(run(days().bind(List.of(1, 2)))).isEqualTo("{1=11, 2=21}");
    assertThat(CALLS).isEmpty();
    assertThat(cache("last")).isEqualTo("hit");
    assertThat(cache("clean")).isNull();
  }

  @Test
  void aRunThatFailedResumes() {
    settings = Goose.Builder::onCallingThread;
    OUTSIDE.set(3);
    assertThrows(TaskFailedException.class, () -> run(days().bind(List.of(1, 2, 3))));
    OUTSIDE.set(0);
    run(days().bind(List.of(1, 2, 3)));
    assertThat(CALLS).containsExactly("raw 3", "clean 3", "last");
  }

  @Test
  void aResultThatSawAFailureIsNotReusedOnceItIsMended() {
    var builder = Blueprint.builder("P");
    builder.task("raw").each(builder.input("days")).cache().returns(in -> raw(in.get(0)));
    builder
        .task("last")
        .outcomes("raw")
        .cache()
        .returns(in -> in.<Map<?, Outcome<?>>>get(0).get(2).succeeded());
    Flow<Object> flow = builder.build().bind(List.of(1, 2));
    OUTSIDE.set(2);
    assertThat(run(flow)).isEqualTo(false);
    OUTSIDE.set(0);
    assertThat(run(flow)).isEqualTo(true);
    assertThat(CALLS).containsExactly("raw 2");
  }

  @Test
  void aPathStandsForItsFileFolderOrMatches() throws IOException {
    Path data = Files.createDirectories(folder.resolve("data/deep")).getParent();
    Path file = data.resolve("deep/a.csv");
    for (Path path :
        List.of(
            file, data, data.resolve("*/*.csv"), data.resolve("**/*.csv"), data.resolve("d*"))) {
      FileTime time = Files.getLastModifiedTime(Files.writeString(file, "one"));
      Flow<Object> flow = single(in -> called("last", 0)).bind(Map.of("nested", List.of(path)));
      run(flow);
      run(flow);
      assertThat(CALLS).isEmpty();
      Files.setLastModifiedTime(Files.writeString(file, "two"), time);
      run(flow);
      assertThat(cache("last")).isEqualTo("miss: input 'x' changed");
    }
  }

  @Test
  void aFileThatAGlobDoesNotMatchIsNoChange() throws IOException {
    Flow<Object> flow = single(in -> called("last", 0)).bind(folder.resolve("*.csv"));
    run(flow);
    Files.writeString(folder.resolve("notes.txt"), "");
    run(flow);
    assertThat(CALLS).isEmpty();
    Files.writeString(folder.resolve("new.csv"), "");
    run(flow);
    assertThat(CALLS).containsExactly("last");
  }

  @Test
  void aPathThatATaskReturnsStandsForItsFile() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "one");
    var builder = Blueprint.builder("P");
    Output<Object, Path> found =
        builder.task("find").cache().returns(builder.<String>input("x"), x -> Path.of(x));
    builder.task("last").cache().returns(found, path -> called("last", Files.readString(path)));
    Flow<Object> flow = builder.build().bind(file.toString());
    run(flow);
    run(flow);
    assertThat(CALLS).isEmpty();
    Files.writeString(file, "two");
    assertThat(run(flow)).isEqualTo("two");
    assertThat(cache("find")).isEqualTo("miss: a file that its result names changed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPathInAResultOfAGeneralTypeStandsForItsFile(boolean cached) throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "one");
    LIBRARY.set(file);
    var builder = Blueprint.builder("P");
    var find = builder.task("find");
    (cached ? find.cache() : find)
        .returns(in -> called("find", Map.of("found", List.of(LIBRARY.get()))));
    builder
        .task("last")
        .reads("find")
        .cache()
        .returns(in -> Files.readString(in.<Map<String, List<Path>>>get(0).get("found").get(0)));
    Flow<Object> flow = builder.build().bind();
    for (String content : List.of("one", "two", "six")) {
      Files.writeString(file, content);
      assertThat(run(flow)).isEqualTo(content);
      assertThat(run(flow)).isEqualTo(content);
      assertThat(CALLS).isEmpty();
    }
    Files.writeString(file, "ten");
    run(flow);
    assertThat(cache("last")).isEqualTo("miss: a file that the result of 'find' names changed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCopyOfAProjectDoesNotReuseWhatTheOriginalsFilesGave(boolean cached) throws IOException {
    var builder = Blueprint.builder("P");
    var find = builder.task("find");
    (cached ? find.cache() : find)
        .returns(in -> called("find", Path.of(System.getProperty("user.dir"), "data")));
    builder.task("last").reads("find").cache().returns(in -> Files.readString(in.get(0)));
    Flow<Object> flow = builder.build().bind();
    String directory = System.getProperty("user.dir");
    try {
      for (String project : List.of("a", "b", "a")) {
        Path home = Files.createDirectories(folder.resolve(project));
        if (Files.notExists(home.resolve("data"))) {
          Files.writeString(home.resolve("data"), project);
        }
        System.setProperty("user.dir", home.toString());
        assertThat(run(flow)).isEqualTo(project);
        assertThat(run(flow)).isEqualTo(project);
        assertThat(CALLS).isEmpty();
      }
    } finally {
      System.setProperty("user.dir", directory);
    }
  }

  @Test
  void aPathStandsForItsFileThoughItLiesBesideScratchAndItsTaskLeftAnInterrupt()
      throws IOException {
    Path file = Files.createDirectories(folder.resolve("scratch")).resolve("mine");
    LIBRARY.set(file);
    var builder = Blueprint.builder("P");
    builder
        .task("find")
        .returns(
            in -> {
              Object found = called("find", LIBRARY.get());
              Thread.currentThread().interrupt();
              return found;
            });
    builder.task("last").reads("find").cache().returns(in -> Files.readString(in.get(0)));
    Flow<Object> flow = builder.build().bind();

    for (String content : List.of("one", "two")) {
      Files.writeString(file, content);
      assertThat(run(flow)).isEqualTo(content);
      assertThat(run(flow)).isEqualTo(content);
      assertThat(CALLS).isEmpty();
    }
  }

  @Test
  void aPathThatAFoldComesUponStandsForItsFile() throws IOException {
    Path file = folder.resolve("a");
    LIBRARY.set(file);
    var builder = Blueprint.builder("P");
    builder.task("raw").each(builder.input("days")).returns(in -> in.get(0));
    builder.task("best").reduces("raw").returns(in -> called("best", LIBRARY.get()));
    builder.task("last").reads("best").cache().returns(in -> Files.readString(in.get(0)));
    Flow<Object> flow = builder.build().bind(List.of(1, 2, 3));
    for (String content : List.of("one", "two")) {
      Files.writeString(file, content);
      assertThat(run(flow)).isEqualTo(content);
      assertThat(run(flow)).isEqualTo(content);
      assertThat(CALLS).isEmpty();
    }
  }

  @Test
  void aResultThatCannotBeLookedIntoLeavesItsReadersInDoubt() {
    var builder = Blueprint.builder("P");
    builder.task("find").returns(in -> Stream.of(OUTSIDE.get()));
    builder.task("last").reads("find").cache().returns(in -> in.<Stream<?>>get(0).toList());
    run(builder.build().bind());
    OUTSIDE.set(1);
    assertThat(run(builder.build().bind())).isEqualTo(List.of(1));
    assertThat(cache("last")).contains("cannot be looked into");
  }

  @Test
  void aFileThatIsChangedAndChangedBackDuringARunLeavesNothing() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "old");
    Flow<Object> flow =
        single(
                in -> {
                  Thread.sleep(20); // Past a tick of the file system's clock.
                  String read = Files.readString(Files.writeString(in.get(0), "new"));
                  Files.writeString(in.get(0), "old");
                  return read;
                })
            .bind(file);
    run(flow);
    assertThat(entries()).isEmpty();
  }

  /** {@code -Dgoose.fuzz=N} makes it N times as long. */
  @Test
  void noDamageToTheStoreGivesAWrongValue() throws IOException {
    LIBRARY.set(Files.writeString(folder.resolve("a"), "one"));
    var builder = Blueprint.builder("P");
    builder.task("find").returns(in -> LIBRARY.get());
    builder
        .task("big")
        .reads("find")
        .cache()
        .writesFiles()
        .returns(
            in -> {
              DataFile file = in.scratch().create("a.bin");
              Files.writeString(file.path(), "x".repeat(70_000));
              return List.of(file, "y".repeat(70_000));
            });
    builder.task("small").cache().returns(in -> "z");
    builder
        .task("last")
        .reads("big")
        .reads("small")
        .returns(
            in ->
                Files.readString(in.<List<DataFile>>get(0).get(0).path())
                    + in.<List<Object>>get(0).get(1)
                    + in.get(1));
    Flow<Object> flow = builder.build().bind();
    Object expected = run(flow);
    Random random = new Random(1);
    for (int round = 0; round < 40 * Integer.getInteger("goose.fuzz", 1); round++) {
      List<Path> files = Fixtures.filesIn(folder.resolve("cache")).stream().sorted().toList();
      Path file = files.get(random.nextInt(files.size()));
      byte[] bytes = Files.readAllBytes(file);
      int at =
          random.nextInt(1 + (random.nextBoolean() ? bytes.length : Math.min(bytes.length, 300)));
      if (at == bytes.length || random.nextInt(4) == 0) {
        bytes = Arrays.copyOf(bytes, at + random.nextInt(2));
      } else {
        bytes[at] = (byte) random.nextInt();
      }
      Files.write(file, bytes);
      assertThat(run(flow)).isEqualTo(expected);
      if (round % 10 == 9) {
        new CacheStore(folder.resolve("cache")).clear();
        run(flow);
      }
    }
  }

  @Test
  void aFileThatChangesDuringARunLeavesNothingUnderItsOldKey() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "old");
    Flow<Object> flow =
        single(
                in ->
                    Files.readString(
                        OUTSIDE.get() == 0 ? Files.writeString(in.get(0), "new") : in.get(0)))
            .bind(file);
    assertThat(run(flow)).isEqualTo("new");
    OUTSIDE.set(1);
    Files.writeString(file, "old");
    assertThat(run(flow)).isEqualTo("old");
  }

  @Test
  void whatAResourceGivesIsFetchedAgainAndComparedByValue() {
    Flow<Object> flow = fetching(task -> task.cache());
    run(flow);
    run(flow);
    assertThat(CALLS).containsExactly("fetch");
    assertThat(cache("fetch")).isEqualTo("miss: 'fetch' takes a resource, and has no expiry");
    OUTSIDE.set(7);
    assertThat(run(flow)).isEqualTo(7);
    assertThat(cache("last")).isEqualTo("miss: the result of 'fetch' changed");
  }

  @Test
  void anExpiryOrAVersionEndsReuse() {
    run(fetching(task -> task.expires(Duration.ofDays(1))));
    OUTSIDE.set(7);
    assertThat(run(fetching(task -> task.expires(Duration.ofDays(1))))).isEqualTo(0);
    assertThat(run(fetching(task -> task.expires(Duration.ofNanos(1))))).isEqualTo(7);
    assertThat(cache("fetch")).isEqualTo("miss: it expired");
    OUTSIDE.set(8);
    assertThat(run(fetching(task -> task.expires(Duration.ofDays(1)).version("2")))).isEqualTo(8);
    assertThat(cache("fetch")).isEqualTo("miss: the version of 'fetch' changed");
  }

  @Test
  void aRefreshReachesEverythingDownstreamAndNothingUpstream() {
    Flow<Object> flow = days().bind(List.of(1));
    run(flow);
    try (Goose goose = Fixtures.builder(folder).build()) {
      goose.refresh(flow, Output.named("raw"));
      run(flow);
      assertThat(CALLS).containsExactly("raw 1", "clean 1", "last");
      assertThat(cache("last")).isEqualTo("miss: 'raw' was refreshed");
      goose.refresh(flow, LAST);
      run(flow);
      assertThat(CALLS).containsExactly("last");
    }
  }

  @Test
  void capturedValuesStaticVariablesAndOverridesAreInTheKey() {
    for (int captured : List.of(1, 2)) {
      for (setting = 10; setting <= 20; setting += 10) {
        assertThat(run(single(in -> captured + setting).bind(0))).isEqualTo(captured + setting);
      }
    }
    Flow<Object> flow = days().bind(List.of(1));
    run(flow);
    assertThat(run(flow.with(Output.named("raw"), Map.of(1, 5)))).isEqualTo("{1=6}");
  }

  @Test
  void whatHasNoFingerprintOrCannotBeStoredIsAMiss() {
    run(single(in -> 1).bind(InputStream.nullInputStream()));
    assertThat(cache("last")).contains("'x' has no fingerprint: a java.io.InputStream");
    assertThat(run(single(in -> Thread.currentThread()).bind(0))).isInstanceOf(Thread.class);
    assertThat(entries()).isEmpty();
  }

  @Test
  void aDataFileComesBackWithItsSideFiles() throws IOException {
    var builder = Blueprint.builder("P");
    builder
        .task("last")
        .cache()
        .writesFiles()
        .returns(
            in -> {
              DataFile file = in.scratch().create("a.bin");
              Files.writeString(file.path(), "data");
              Files.writeString(file.path().resolveSibling("a.idx"), "index");
              return called("last", file);
            });
    Flow<Object> flow = builder.build().bind();
    Files.writeString(((DataFile) run(flow)).path(), "the caller's own");
    Path again = ((DataFile) run(flow)).path();
    assertThat(CALLS).isEmpty();
    assertThat(Files.readString(again) + Files.readString(again.resolveSibling("a.idx")))
        .isEqualTo("dataindex");
    assertThat(Fixtures.filesIn(folder.resolve("scratch"))).isEmpty();
  }

  @Test
  void anEntryThatIsDamagedAnywhereIsAMiss() throws IOException {
    Flow<Object> flow = single(in -> called("last", "value")).bind(0);
    run(flow);
    Path entry = entries().get(0);
    byte[] sound = Files.readAllBytes(entry);
    for (int at = 0; at < sound.length; at++) {
      byte[] flipped = sound.clone();
      flipped[at] ^= 0x40;
      Files.write(entry, at % 2 == 0 ? flipped : Arrays.copyOf(sound, at));
      assertThat(run(flow)).isEqualTo("value");
      assertThat(cache("last")).isEqualTo("miss: its entry is damaged");
    }
  }

  @Test
  void anEntryThatIsEvictedDuringARunIsComputedAfterAll() {
    var builder = Blueprint.builder("P");
    builder.task("kept").cache().returns(in -> called("kept", "large".repeat(20_000)));
    String store = folder.resolve("cache").toString();
    builder
        .task("evict")
        .performs(
            in -> called("evict", OUTSIDE.get() == 0 ? 0 : new CacheStore(Path.of(store)).clear()));
    builder.task("last").after("evict").reads("kept").returns(in -> in.get(0));
    Flow<Object> flow = builder.build().bind();
    run(flow);
    OUTSIDE.set(1);
    CALLS.clear();
    // One job, which evicts before it loads.
    settings =
        each ->
            each.onCallingThread()
                .optimiser(
                    Fixtures.optimiser(
                        plan ->
                            Plan.unfused(plan.graph(), new int[] {1, 0, 2}).regroup(new int[3])));
    assertThat(run(flow)).isEqualTo("large".repeat(20_000));
    assertThat(CALLS).containsExactly("evict", "kept");
  }

  @Test
  void theStoreKeepsUnderItsLimit() {
    settings = builder -> builder.cacheLimit(2_000);
    run(days().bind(Fixtures.range(100).subList(1, 100)));
    assertThat(entries()).isNotEmpty();
    assertThat(entries().stream().mapToLong(file -> file.toFile().length()).sum()).isAtMost(2_000);
  }

  @Test
  void theStoreIsPrivateOrElseUnused() throws IOException {
    run(days().bind(List.of(1)));
    Path root = folder.resolve("cache/v1");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(root)))
        .isEqualTo("rwx------");
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxrwxrwx"));
    run(days().bind(List.of(1)));
    assertThat(CALLS).hasSize(3);
    assertThat(cache("last")).contains("closed to others");
  }

  @Test
  void runsShareAStoreThatIsTooSmallForThem() {
    Flow<Object> flow = days().bind(Fixtures.range(60).subList(1, 60));
    Supplier<Object> run =
        () -> {
          try (Goose goose = Fixtures.builder(folder).cacheLimit(5_000).build()) {
            return goose.run(flow, LAST);
          }
        };
    settings = Goose.Builder::withoutCache;
    Object expected = run(flow);
    assertThat(entries()).isEmpty();
    Stream.generate(() -> CompletableFuture.supplyAsync(run))
        .limit(6)
        .toList()
        .forEach(each -> assertThat(each.join()).isEqualTo(expected));
  }

  @Test
  void explainShowsAHitBeforeAnythingRuns() {
    Flow<Object> flow = single(in -> called("last", 0)).bind(0);
    run(flow);
    try (Goose goose = Fixtures.builder(folder).build();
        Run<Object> run = goose.open(flow)) {
      assertThat(run.explain()).containsMatch("Cache:\\R  last: hit");
    }
  }

  private static Blueprint<Object> days() {
    var builder = Blueprint.builder("P");
    builder.task("raw").each(builder.input("days")).returns(in -> raw(in.get(0)));
    builder
        .task("clean")
        .each("raw")
        .cache()
        .returns(in -> called("clean " + in.context().keys().get(0), in.<Integer>get(0) + 1));
    builder.task("last").reads("clean").cache().returns(in -> called("last", in.get(0).toString()));
    return builder.build();
  }

  private static int raw(int day) throws IOException {
    if (day == OUTSIDE.get()) {
      throw new IOException("broken");
    }
    return called("raw " + day, 10 * day);
  }

  private static Flow<Object> fetching(UnaryOperator<TaskBuilder<Object>> options) {
    var builder = Blueprint.builder("P");
    builder.resource("db", in -> OUTSIDE);
    options
        .apply(builder.task("fetch").reads("db"))
        .returns(in -> called("fetch", in.<Unseen<?>>get(0).get()));
    builder.task("last").reads("fetch").cache().returns(in -> called("last", in.get(0)));
    return builder.build().bind();
  }
}
