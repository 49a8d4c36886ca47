package dev.goose;

import static com.google.common.truth.Truth.assertThat;

import com.acme.Shop;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A driver's code on workers that load it for themselves. */
@Timeout(60)
class ShippedCodeTest {
  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("Shop");

  @Test
  void eachProgramFindsItsJdbcDriver() throws Exception {
    try (var cluster = new InProcessCluster(folder, 1)) {
      for (String version : List.of("first", "second", "third")) {
        Path services = Files.createDirectories(folder.resolve(version + "/META-INF/services"));
        Files.write(
            services.resolve("java.sql.Driver"),
            List.of("no.such.Driver", Shop.ToyDriver.class.getName()));

        assertThat(with(folder.resolve(version), () -> run(cluster, Shop.FIND_DRIVER)))
            .isEqualTo("ToyDriver");
      }
    }
  }

  @Test
  void aWorkerIsSentOnlyWhatItLacksAndKeepsThatWhenItRestarts() throws Exception {
    Path resources = Files.createDirectories(folder.resolve("resources"));
    byte[] model = new byte[1_000_000];
    new Random(1).nextBytes(model);
    Files.write(resources.resolve("model"), model);
    String here = (String) run(null, Shop.USE_LIBRARY);
    List<Long> sent = new ArrayList<>();

    for (int start = 0; start < 2; start++) {
      try (var cluster = new InProcessCluster(folder.resolve("scratch"), 1, false)) {
        assertThat(with(resources, () -> run(cluster, Shop.USE_LIBRARY)))
            .isEqualTo(here.replace(" app ", " goose-user "));
        sent.add(cluster.bytesFromDriver());
      }
    }

    // SQLite's jar alone, which both have, is larger.
    assertThat(sent.get(0)).isLessThan(10_000_000);
    assertThat(sent.get(0)).isGreaterThan(model.length);
    assertThat(sent.get(1)).isLessThan(model.length / 5);
  }

  @Test
  void aThreadWhoseLoaderCannotSeeThePipelineMayRunIt() throws Exception {
    try (var cluster = new InProcessCluster(folder, 1)) {
      Object result =
          with(ClassLoader.getPlatformClassLoader(), () -> run(cluster, Shop.USE_LIBRARY));

      assertThat((String) result).startsWith("java/lang/String goose-user");
    }
  }

  @Test
  void aProgramIsSentAgainOnlyIfWhatItCapturesHasChanged() {
    int[] rates = new int[100_000];
    Output<Object, Integer> first = pipeline.task("first").returns(in -> rates[0]);
    var rate = pipeline.task("rate").returns(first, known -> known + rates[1]);
    Flow<Object> flow = pipeline.build().bind();

    try (var cluster = new InProcessCluster(folder, 1);
        Goose goose = Fixtures.builder(folder).executor(cluster.driver()).build()) {
      assertThat(goose.run(flow, rate)).isEqualTo(0);
      long once = cluster.bytesFromDriver();
      assertThat(goose.run(flow, rate)).isEqualTo(0);
      assertThat(cluster.bytesFromDriver() - once).isLessThan(rates.length);

      rates[1] = 7;
      assertThat(goose.run(flow, rate)).isEqualTo(7);
      rates[1] = 0;
      assertThat(goose.run(flow, rate)).isEqualTo(0);
    }
  }

  @Test
  void groupsByAnEnumAreTheSameWhenAnotherWorkerMakesThemAgain() {
    Probe probe = Probe.in(folder);
    Body group = Shop.GROUP_BY_AISLE;
    var groups =
        pipeline
            .task("groups")
            .returns(
                in -> {
                  probe.log("groups");
                  return group.run(in);
                });
    var before = pipeline.task("before").reads(groups).returns(Shop.COUNT_AISLES);
    var after = pipeline.task("after").reads(groups).returns(Shop.COUNT_AISLES);

    try (var cluster = new InProcessCluster(folder, 1);
        Goose goose = Fixtures.builder(folder).executor(cluster.driver()).build();
        Run<Object> run = goose.open(pipeline.build().bind(), before, after)) {
      assertThat(run.get(before)).isEqualTo(8);
      cluster.replaceWorkers();

      assertThat(run.get(after)).isEqualTo(8);
      assertThat(probe.lines()).hasSize(2);
    }
  }

  /** Runs one task on a cluster, or here if there is none. */
  private Object run(InProcessCluster cluster, Body body) {
    Blueprint.Builder<Object> single = Blueprint.builder("Single");
    Output<Object, Object> result = single.task("task").returns(body);
    Goose.Builder builder = Fixtures.builder(folder);
    try (Goose goose = (cluster == null ? builder : builder.executor(cluster.driver())).build()) {
      return goose.run(single.build().bind(), result);
    }
  }

  /** Does some work as a program that has one more folder on its class path. */
  private static Object with(Path entry, Callable<Object> work) throws Exception {
    URL[] urls = {entry.toUri().toURL()};
    try (var loader = new URLClassLoader(urls, ShippedCodeTest.class.getClassLoader())) {
      return with(loader, work);
    }
  }

  private static Object with(ClassLoader loader, Callable<Object> work) throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    try {
      thread.setContextClassLoader(loader);
      return work.call();
    } finally {
      thread.setContextClassLoader(own);
    }
  }
}
