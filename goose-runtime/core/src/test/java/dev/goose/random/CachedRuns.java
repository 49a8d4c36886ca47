package dev.goose.random;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.Results;
import dev.goose.Run;
import dev.goose.TaskFailedException;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Flow;
import dev.goose.flow.TaskBuilder;
import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.random.Node.Call;
import dev.goose.random.RandomPipeline.Def;
import dev.goose.random.RandomPipeline.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs a pipeline twice with a cache, and then as its inputs change and entries are lost. */
final class CachedRuns {
  private final Trial.Site site;
  private final Random random;
  private final Request request;
  private final Set<Def> cached = new HashSet<>();
  private final Set<Def> expiring = new HashSet<>();
  private final Set<Def> observed = new HashSet<>();
  private final Blueprint<Object> blueprint;
  private boolean sawAHit;

  CachedRuns(Trial.Site site, Random random, Request request) {
    this.site = site;
    this.random = random;
    this.request = request.named();
    blueprint = new Blueprints((owner, def, task) -> body(def, task)).of(request.pipeline());
  }

  /** Returns whether there was a hit. */
  boolean check() {
    try {
      Expectation expected = new Expectation(request);
      run(request, expected);
      if (random.nextBoolean()) {
        checkNoCachedCallIsMade(expected, run(request, expected));
      }
      for (int i = 0; i < 2; i++) {
        loseEntries(4);
        Request changed =
            switch (random.nextInt(4)) {
              case 0 -> request;
              case 1 -> request.with("c", request.given().get("c").equals(false));
              default -> request.with("b", -1);
            };
        run(changed, new Expectation(changed));
      }
      return sawAHit;
    } finally {
      TaskCode.LISTENER.set(null);
      loseEntries(1);
    }
  }

  private Body body(Def def, TaskBuilder<Object> task) {
    TaskCode.Pure pure = new TaskCode.Pure(TaskCode.of(def));
    if (def.kind() != Kind.EFFECT && random.nextBoolean()) {
      cached.add(def);
      task.cache();
      if (random.nextInt(6) == 0) {
        expiring.add(def);
        task.expires(Duration.ofDays(1));
      }
    }
    if (random.nextInt(5) > 0) {
      return pure;
    }
    observed.add(def);
    return new TaskCode.Observed(pure);
  }

  /** Returns the calls that were made in this JVM. */
  private Set<String> run(Request asked, Expectation expected) {
    Set<String> made = ConcurrentHashMap.newKeySet();
    TaskCode.LISTENER.set(made::add);
    Flow<Object> flow = asked.bind(blueprint);
    Goose.Builder builder = site.settings().draw(random, random.nextInt(Trial.PLANS), true);
    try (Goose goose = (random.nextBoolean() ? builder.keepGoing() : builder).build()) {
      if (random.nextBoolean()) {
        Results<Object> results = goose.run(flow, asked.outputs());
        expected.checkValues(results::get);
        Trial.checkPlan(results.plan(), made.size());
        sawAHit |= results.explain().contains("hit");
      } else {
        try (Run<Object> run = goose.open(flow, asked.outputs())) {
          assertThat(run.explain()).contains("After optimisation");
          expected.checkValues(run::get);
          assertThat(run.explain()).doesNotContain("could not be loaded");
          sawAHit |= run.explain().contains("hit");
        }
      }
    } catch (TaskFailedException e) {
      expected.checkFailure(e, false);
    }
    expected.checkCalls(made, false);
    return made;
  }

  private void checkNoCachedCallIsMade(Expectation expected, Set<String> made) {
    if (expected.nothingCanFail()) {
      List<Node> unforeseen =
          expected.nodes().stream().filter(this::repeatsWhatNoKeyForesees).toList();
      List<String> again =
          expected.calls().stream()
              .filter(call -> made.contains(call.id()) && mustHit(call.node(), unforeseen))
              .map(Call::id)
              .toList();
      assertWithMessage("cached calls that were made again, with outside reads in %s", observed)
          .that(again)
          .isEmpty();
    }
  }

  private boolean mustHit(Node node, List<Node> unforeseen) {
    return cached.contains(node.def)
        && !observed.contains(node.def)
        && node.upstream().stream()
            .flatMap(each -> each.reads.stream())
            .noneMatch(this::waitsForAnOutsideRead)
        && unforeseen.stream().noneMatch(node::isInside)
        && Collections.disjoint(node.upstream(), unforeseen);
  }

  /** What a task does is not shown by its value, so no key can rest on that. */
  private boolean waitsForAnOutsideRead(Node.Read read) {
    return read.mode() == Mode.AFTER
        && read.source().upstream().stream().anyMatch(node -> observed.contains(node.def));
  }

  /** Returns whether it is a loop or a state with an outcome or an outside read within it. */
  private boolean repeatsWhatNoKeyForesees(Node node) {
    boolean carries = node.reads.stream().anyMatch(read -> read.mode() == Mode.PREVIOUS);
    return (carries || node.role == Node.Role.LOOP)
        && node.upstream().stream()
            .filter(inner -> inner.isInside(node) || (carries && inner.upstream().contains(node)))
            .anyMatch(
                inner ->
                    observed.contains(inner.def)
                        || expiring.contains(inner.def)
                        || inner.reads.stream()
                            .anyMatch(read -> read.mode() == Mode.PAIRED_OUTCOME));
  }

  private void loseEntries(int oneIn) {
    for (Path entry : Fixtures.filesIn(site.folder().resolve("cache"))) {
      if (random.nextInt(oneIn) == 0) {
        assertThat(entry.toFile().delete()).isTrue();
      }
    }
  }
}
