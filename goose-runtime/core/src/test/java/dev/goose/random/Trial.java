package dev.goose.random;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.Probe;
import dev.goose.Results;
import dev.goose.Run;
import dev.goose.TaskFailedException;
import dev.goose.flow.Flow;
import dev.goose.graph.Graph;
import dev.goose.plan.Plan;
import dev.goose.random.RandomPipeline.Def;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Ways to run one random pipeline, each of which checks what the run gives and does. */
public final class Trial {
  /** How many pipelines of each sort are tried by default. */
  public static final int SEEDS = 100;

  static final int PLANS = 4;

  /** Draws the settings of a run. */
  public interface Settings {
    /** Takes which of four ways to plan, from 0. */
    Goose.Builder draw(Random random, int plan, boolean caching);
  }

  /**
   * Where trials run.
   *
   * @param folder that of {@link Fixtures#builder}
   * @param slowCall how long a call must take for the executor to move the calls that follow it
   */
  public record Site(Settings settings, Path folder, Path workersScratch, Duration slowCall) {}

  private final Site site;
  private final Random random;
  private final Request request;
  private final Probe probe;

  public Trial(Site site, int seed, boolean failing) {
    this(site, Request.random(seed), failing);
  }

  private Trial(Site site, Random random, boolean failing) {
    this(site, random, Request.draw(random, failing));
  }

  Trial(Site site, Random random, Request request) {
    this.site = site;
    this.random = random;
    this.request = request;
    probe = Probe.in(site.folder());
  }

  public void inOnePass() {
    Flow<Object> flow = flow();
    Expectation expected = new Expectation(request);
    Map<Boolean, Set<Boolean>> succeeded = Map.of(true, new HashSet<>(), false, new HashSet<>());
    for (int plan = 0; plan < PLANS; plan++) {
      probe.clear();
      boolean keepGoing = random.nextBoolean();
      try (Goose goose = goose(plan, keepGoing)) {
        Results<Object> results = goose.run(flow, request.outputs());
        expected.checkSuccess(results.report().tolerated());
        expected.checkValues(results::get);
        expected.checkCalls(calls(), true);
        checkPlan(results.plan(), calls().size());
        succeeded.get(keepGoing).add(true);
      } catch (TaskFailedException e) {
        expected.checkFailure(e, keepGoing);
        expected.checkCalls(calls(), keepGoing);
        succeeded.get(keepGoing).add(false);
      }
      assertThat(calls()).containsNoDuplicates();
      checkLimitsAndEffects();
    }
    assertWithMessage("how the plans ended")
        .that(succeeded.values())
        .doesNotContain(Set.of(true, false));
  }

  public void lazily() {
    Request named = request.named();
    Expectation expected = new Expectation(named);
    try (Goose goose = goose(random.nextInt(PLANS), random.nextBoolean());
        Run<Object> run = goose.open(flow(), named.outputs())) {
      assertThat(run.explain()).contains("After optimisation");
      assertThat(probe.lines()).isEmpty();
      expected.checkValues(run::get);
      expected.checkCalls(calls(), true);
      checkPlan(run.plan(), calls().size());
      // What one request needed for only some keys may be computed afresh for the next, and what
      // the first had kept then stays until the run is closed.
      boolean startedAfresh =
          expected.hasConditions() && Set.copyOf(calls()).size() < calls().size();
      if (!startedAfresh) {
        assertThat(calls()).containsNoDuplicates();
        assertThat(Fixtures.dataFilesIn(site.workersScratch())).doesNotContain(TaskCode.FILE);
      }
    } catch (TaskFailedException e) {
      expected.checkFailure(e, false); // A fold of no keys, or a loop that passed its limit.
    }
    checkLimitsAndEffects();
  }

  public void withUnexpectedRequests() {
    try (Goose goose = goose(random.nextInt(PLANS), random.nextBoolean());
        Run<Object> run = goose.open(flow(), request.outputs())) {
      for (int i = 0; i < 8; i++) {
        List<Def> choices = random.nextBoolean() ? request.wanted() : request.pipeline().outputs();
        Expectation expected =
            new Expectation(request.only(choices.get(random.nextInt(choices.size()))));
        try {
          expected.checkValues(run::get);
        } catch (TaskFailedException e) {
          expected.checkFailure(e, false);
        }
      }
    }
    checkLimitsAndEffects();
  }

  /** Returns whether any call was spared by the cache. */
  public boolean withACache() {
    return new CachedRuns(site, random, request).check();
  }

  public void checkNoFileIsLeft() {
    assertThat(Fixtures.filesIn(site.folder().resolve("scratch"))).isEmpty();
    assertThat(Fixtures.dataFilesIn(site.workersScratch())).doesNotContain(TaskCode.FILE);
  }

  @Override
  public String toString() {
    return request.toString();
  }

  /** Calls that a failure made needless were planned too, as were the branches of folds. */
  static void checkPlan(Graph plan, int calls) {
    Graph flat = Plan.unfused(Plan.of(plan).graph()).toGraph();
    assertThat(flat.nodes().stream().filter(call -> call.attributes().isEmpty()).count())
        .isAtLeast(calls);
  }

  private void checkLimitsAndEffects() {
    assertThat(probe.lines("crowded ")).isEmpty();
    assertThat(probe.lines("effect ")).containsNoDuplicates();
  }

  private List<String> calls() {
    return probe.lines("call ").stream().map(line -> line.substring("call ".length())).toList();
  }

  private Goose goose(int plan, boolean keepGoing) {
    Goose.Builder builder = site.settings().draw(random, plan, false);
    return (keepGoing ? builder.keepGoing() : builder).build();
  }

  private Flow<Object> flow() {
    long slowNanos = site.slowCall().toNanos();
    Blueprints blueprints =
        new Blueprints(
            (owner, def, task) ->
                new TaskCode.Probed(TaskCode.of(def), owner.name() + def.name(), probe, slowNanos));
    return request.bind(blueprints.of(request.pipeline()));
  }
}
