package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.Probe;
import dev.goose.Results;
import dev.goose.annotations.DataFile;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Output;
import dev.goose.report.StorageReport;
import dev.goose.report.Timeline;
import java.io.IOException;
import java.io.StringReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Where jobs, values and classes go. */
@Timeout(120)
class PlacementTest {
  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("Placement");
  private final Output<Object, List<Integer>> keys =
      pipeline.task("keys").returns(in -> Fixtures.range(12));

  /** An element that tells a probe of each JVM that its set arrives in, where it is looked up. */
  private record Traced(Probe probe, long maker) {
    static Set<Traced> set(Probe probe) {
      return new HashSet<>(List.of(new Traced(probe, ProcessHandle.current().pid())));
    }

    @Override
    public int hashCode() {
      if (ProcessHandle.current().pid() != maker) {
        probe.log("in " + ProcessHandle.current().pid());
      }
      return 0;
    }
  }

  @Test
  void intermediatesGoFromWorkerToWorkerAndNeverToTheDriver() {
    Probe probe = Probe.in(folder);
    var made = pipeline.task("made").each(keys).returns(in -> Traced.set(probe));
    var count =
        pipeline
            .task("count")
            .reads(made)
            .requires("special")
            .returns(in -> in.<Map<?, ?>>get(0).size());

    assertThat(run(Fixtures.builder(folder)).get(count)).isEqualTo(12);

    assertThat(Set.copyOf(probe.lines()))
        .containsExactly("in " + SharedCluster.twoWorkers().processes.get(1).pid());
  }

  @Test
  void aJobMovesToAWorkerThatFitsEachOfItsTasks() {
    var anywhere = pipeline.task("anywhere").each(keys).returns(in -> 1);
    pipeline.task("picky").each(anywhere).requires("special").cpus(2).returns(in -> 1);

    List<Timeline.Span> spans = run(Fixtures.builder(folder)).report().timeline().spans();

    assertThat(
            spans.stream()
                .filter(span -> span.task().equals("picky"))
                .map(Timeline.Span::worker)
                .distinct()
                .toList())
        .containsExactly("worker-2");
  }

  @Test
  void aJobGoesToTheWorkerThatHoldsItsInput() {
    Output<Object, byte[]> array =
        pipeline.task("first").requires("special").returns(in -> new byte[1000]);
    for (int i = 0; i < 5; i++) {
      array = pipeline.task("next").returns(array, byte[]::clone);
    }
    Output<Object, byte[]> last = array;

    try (Goose goose =
        Fixtures.builder(folder)
            .optimiser(Fixtures.UNFUSED)
            .executor(SharedCluster.twoWorkers())
            .build()) {
      List<Timeline.Span> spans =
          goose.run(pipeline.build().bind(), last, last).report().timeline().spans();

      assertThat(spans.stream().map(Timeline.Span::worker).collect(Collectors.toSet()))
          .containsExactly("worker-2");
    }
  }

  @Test
  void eachWorkerKeepsToTheStorageBudgetAndIsMeasured() {
    var file =
        pipeline
            .task("file")
            .each(keys)
            .writesFiles()
            .returns(
                in -> {
                  DataFile made = in.scratch().create("budgeted");
                  Files.write(made.path(), new byte[1000]);
                  Thread.sleep(20);
                  return made;
                });
    pipeline.task("size").each(file).returns(in -> Files.size(in.<DataFile>get(0).path()));

    StorageReport storage = run(Fixtures.builder(folder).storageBudget(1500)).report().storage();

    assertThat(storage.bytesByWorker().keySet()).containsExactly("worker-1", "worker-2");
    storage.bytesByWorker().values().forEach(curve -> assertThat(curve.peak()).isEqualTo(1000));
    assertThat(Fixtures.dataFilesIn(SharedCluster.SCRATCH)).doesNotContain("budgeted");
  }

  @Test
  void aValueThatCannotTravelIsNamedWithItsType() {
    pipeline.task("reader").returns(in -> List.of(new StringReader("x")));

    assertThat(assertThrows(GooseException.class, () -> run(Fixtures.builder(folder))))
        .hasMessageThat()
        .contains("The value of 'reader' cannot travel between machines: a java.io.StringReader");
  }

  @Test
  void aKeyThatCannotTravelIsNamedWhetherATaskOrTheCallerGaveIt() {
    Output<Object, List<Object>> given = pipeline.input("given");
    var made = pipeline.task("made").returns(in -> List.of(List.of(new StringReader("x"))));
    var ofGiven = pipeline.task("ofGiven").each(given).returns(in -> 1);
    var ofMade = pipeline.task("ofMade").each(made).returns(in -> 1);
    var flow = pipeline.build().bind(List.of(List.of(new StringReader("y"))));

    try (Goose goose = Fixtures.builder(folder).executor(SharedCluster.twoWorkers()).build()) {
      assertThat(assertThrows(GooseException.class, () -> goose.run(flow, ofGiven)))
          .hasMessageThat()
          .contains("A key of 'ofGiven' cannot travel between machines: a java.io.StringReader");
      assertThat(assertThrows(GooseException.class, () -> goose.run(flow, ofMade)))
          .hasMessageThat()
          .containsMatch("'.*made.*' cannot travel between machines: a java.io.StringReader");
    }
  }

  @Test
  void aTaskThatNoWorkerCanHoldIsRefusedInAClustersTerms() {
    pipeline.task("greedy").gpus(8).returns(in -> 1);

    assertThat(assertThrows(GooseException.class, () -> run(Fixtures.builder(folder))))
        .hasMessageThat()
        .contains("start a `goose worker` with more");
  }

  @Test
  void sideFilesAndFoldersTravelWithTheirFile() throws IOException {
    byte[] large = new byte[3_000_000];
    new Random(1).nextBytes(large);
    var indexed =
        pipeline
            .task("indexed")
            .writesFiles()
            .returns(
                in -> {
                  DataFile reads = in.scratch().create("reads.bam");
                  Files.write(reads.path().resolveSibling("reads.bam.bai"), large);
                  Files.writeString(reads.path().resolveSibling("z.txt"), "last");
                  DataFile store = in.scratch().create("store.zarr");
                  Files.delete(store.path());
                  Files.writeString(Files.createDirectory(store.path()).resolve("0.0"), "cell");
                  Files.createDirectory(store.path().resolve("empty"));
                  reads.path().toFile().setExecutable(true);
                  return List.of(reads, store);
                });

    List<?> files = (List<?>) run(Fixtures.builder(folder)).get(indexed);

    Path reads = ((DataFile) files.get(0)).path();
    assertThat(Arrays.equals(Files.readAllBytes(reads.resolveSibling("reads.bam.bai")), large))
        .isTrue();
    assertThat(Files.readString(reads.resolveSibling("z.txt"))).isEqualTo("last");
    assertThat(Files.size(reads)).isEqualTo(0);
    assertThat(Files.isExecutable(reads)).isTrue();
    assertThat(Files.isDirectory(((DataFile) files.get(1)).path().resolve("empty"))).isTrue();
    assertThat(Files.readString(((DataFile) files.get(1)).path().resolve("0.0"))).isEqualTo("cell");
  }

  @Test
  void aWorkerBuildsAGatherOnceForAllItsReadersAndFreesItAfterThem() {
    var many = pipeline.task("many").returns(in -> Fixtures.range(200));
    var cell =
        pipeline.task("cell").each(many).writesFiles().returns(in -> in.scratch().create("cell"));
    var seen =
        pipeline
            .task("seen")
            .each(many)
            .reads(cell)
            .returns(
                in -> ProcessHandle.current().pid() + "/" + System.identityHashCode(in.get(1)));
    var distinct =
        pipeline
            .task("distinct")
            .reads(seen)
            .returns(
                in -> {
                  boolean freed =
                      Polling.until(
                          () -> !Fixtures.dataFilesIn(SharedCluster.SCRATCH).contains("cell"),
                          Duration.ofSeconds(20));
                  return freed ? Set.copyOf(in.<Map<?, ?>>get(0).values()).size() : -1;
                });

    Object maps = run(Fixtures.builder(folder).optimiser(Fixtures.UNFUSED)).get(distinct);

    assertThat(maps).isAnyOf(1, 2);
  }

  @Test
  void briefCallsThatShareAPermitKeepTheirLimitAndEachEffectHappensOnce() {
    Probe probe = Probe.in(folder);
    var many = pipeline.task("many").returns(in -> Fixtures.range(600));
    var free = pipeline.task("free").each(many).returns(in -> in.get(0));
    var capped =
        pipeline
            .task("capped")
            .each(free)
            .maxConcurrent(1)
            .returns(in -> probe.within("capped", 1, () -> in.get(0)));
    pipeline.task("saved").each(capped).performs(in -> probe.log("saved " + in.get(0)));

    run(Fixtures.builder(folder));

    assertThat(probe.lines())
        .containsExactlyElementsIn(
            Fixtures.range(600).stream().map(key -> "saved " + key).toList());
  }

  @Test
  void eachRunHasWhatALambdaCapturesAtTheTime() {
    int[] setting = {0};
    var seen = pipeline.task("seen").returns(in -> setting[0]);
    var typed = pipeline.task("typed").returns(seen, value -> (int) value + setting[0]);
    var flow = pipeline.build().bind();

    try (Goose goose = Fixtures.builder(folder).executor(SharedCluster.twoWorkers()).build()) {
      for (int value : List.of(1, 2, 1)) {
        setting[0] = value;
        assertThat(goose.run(flow, typed)).isEqualTo(2 * value);
      }
    }
  }

  @Test
  void changedCodeNeedsNoRestartAndVersionsDoNotMix() throws Exception {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader one = compile("one");
        URLClassLoader two = compile("two")) {
      for (URLClassLoader version : List.of(one, two, one)) {
        Thread.currentThread().setContextClassLoader(version);
        Blueprint.Builder<Object> builder = Blueprint.builder("Versioned");
        var said =
            builder
                .task("say")
                .returns((Body) version.loadClass("acme.Say").getConstructor().newInstance());
        try (Goose goose = Fixtures.builder(folder).executor(SharedCluster.twoWorkers()).build()) {
          Object value = goose.run(builder.build().bind(), said);

          assertThat(value.toString()).isEqualTo("Word[text=" + version.getName() + "]");
          assertThat(value.getClass().getClassLoader()).isSameInstanceAs(version);
        }
      }
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private URLClassLoader compile(String word) throws IOException {
    Path classes = Files.createDirectory(folder.resolve(word));
    String source =
        """
        package acme;
        public record Say() implements dev.goose.flow.Body {
          record Word(String text) {}
          public Object run(dev.goose.flow.Arguments in) { return new Word("%s"); }
        }
        """;
    Path file = Files.writeString(classes.resolve("Say.java"), source.formatted(word));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", classes.toString(), file.toString()))
        .isEqualTo(0);
    // No jar is left behind for its name.
    Path jar = folder.resolve("ignite-" + word + ".jar");
    java.util.spi.ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), ".");
    return new URLClassLoader(word, new URL[] {jar.toUri().toURL()}, getClass().getClassLoader());
  }

  private Results<Object> run(Goose.Builder builder) {
    try (Goose goose = builder.executor(SharedCluster.twoWorkers()).build()) {
      return goose.run(pipeline.build().bind());
    }
  }
}
