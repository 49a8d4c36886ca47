package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.goose.SequentialEvaluation.FAILED;
import static dev.goose.SequentialEvaluation.render;

import dev.goose.RandomPipeline.Def;
import dev.goose.RandomPipeline.Kind;
import dev.goose.RandomPipeline.Param;
import dev.goose.annotations.DataFile;
import dev.goose.cost.CostAnnotator;
import dev.goose.flow.Arguments;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.flow.TaskBuilder;
import dev.goose.graph.Cost;
import dev.goose.graph.Graph;
import dev.goose.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** However a pipeline is planned and run, it gives what a plain sequential evaluation does. */
@Timeout(120)
public class RandomPipelineTest {
  private static final String FILE = "out.txt";
  private static final int SLOW_ONE_IN = 29;

  @TempDir Path folder;
  private boolean sawAHit;

  /** Returns how many pipelines to try. */
  protected int seeds() {
    return Integer.getInteger("goose.seeds", 100);
  }

  /** Has the last word on the settings, so that another executor can be put to these tests. */
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder;
  }

  /** Returns how long a call must take for the executor to move the calls that follow it. */
  protected Duration slowCall() {
    return Duration.ofMillis(3);
  }

  /** Returns where the workers make files. */
  protected Path workersScratch() {
    return folder.resolve("scratch");
  }

  @Test
  void everyPlanGivesTheSequentialValuesAndRunsEachTaskOnce() {
    forEachSeed(false, Trial::inOnePass);
  }

  @Test
  void failuresReachOutcomesOrEndTheRunNamingATaskThatFailed() {
    forEachSeed(true, Trial::inOnePass);
  }

  @Test
  void aLazyRunComputesNothingTwiceAndKeepsNothingAtTheEnd() {
    forEachSeed(false, Trial::lazily);
  }

  @Test
  void aLazyRunAnswersAnyRequestAfterAnyFailure() {
    forEachSeed(true, Trial::withUnexpectedRequests);
  }

  @Test
  void aCacheThatLosesEntriesAndSeesInputsChangeGivesTheSequentialValues() {
    forEachSeed(false, Trial::withACache);
    assertThat(sawAHit).isTrue();
  }

  @Test
  void aCacheNeverHidesOrKeepsAFailure() {
    forEachSeed(true, Trial::withACache);
  }

  private void forEachSeed(boolean failing, Consumer<Trial> check) {
    for (int seed = 0; seed < seeds(); seed++) {
      try {
        check.accept(new Trial(seed, failing));
        assertThat(Fixtures.filesIn(folder.resolve("scratch"))).isEmpty();
        assertThat(Fixtures.dataFilesIn(workersScratch())).doesNotContain(FILE);
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("With seed " + seed + ": " + e, e);
      }
    }
  }

  private final class Trial {
    private final Random random;
    private final RandomPipeline pipeline;
    private SequentialEvaluation expected;
    private Flow<Object> flow;
    private boolean caching;
    private final List<Def> wanted;
    private final Map<String, Blueprint<Object>> built = new HashMap<>();
    private final Probe probe = Probe.in(folder);

    Trial(int seed, boolean failing) {
      random = new Random(seed * 7919L);
      pipeline = RandomPipeline.generate(random, failing);
      expected = new SequentialEvaluation(pipeline, "x", seed);
      flow = build(pipeline).bind("x", seed);
      wanted = new ArrayList<>(pipeline.outputs());
      wanted.removeIf(def -> !def.name().equals("last") && random.nextInt(4) > 0);
      Collections.shuffle(wanted, random);
    }

    void inOnePass() {
      Set<Boolean> succeeded = new HashSet<>();
      for (int plan = 0; plan < 4; plan++) {
        probe.clear();
        try (Goose goose = goose(plan)) {
          Results<Object> results = goose.run(flow, outputs());
          wanted.forEach(def -> checkValue(def, results.get(output(def))));
          checkEachNeededCallRanOnce();
          checkPlan(results.plan());
          Set<List<Object>> tolerated = new HashSet<>();
          results
              .report()
              .tolerated()
              .forEach(each -> tolerated.add(List.of(each.task(), each.keys())));
          assertThat(tolerated).containsExactlyElementsIn(needed(expected.failures));
          succeeded.add(true);
        } catch (TaskFailedException e) {
          checkFailure(e, wanted);
          succeeded.add(false);
        }
        checkLimitsAndEffects();
      }
      assertWithMessage("how the plans ended").that(succeeded).hasSize(1);
    }

    void lazily() {
      try (Goose goose = goose(random.nextInt(4));
          Run<Object> run = goose.open(flow, outputs())) {
        assertThat(run.explain()).contains("After optimisation");
        assertThat(probe.lines()).isEmpty();
        wanted.forEach(def -> checkValue(def, run.get(output(def))));
        checkEachNeededCallRanOnce();
        checkPlan(run.plan());
        assertThat(Fixtures.dataFilesIn(workersScratch())).doesNotContain(FILE);
      } catch (TaskFailedException e) {
        checkFailure(e, wanted); // A reduction of no keys.
      }
      checkLimitsAndEffects();
    }

    void withUnexpectedRequests() {
      try (Goose goose = goose(random.nextInt(4));
          Run<Object> run = goose.open(flow, outputs())) {
        for (int request = 0; request < 8; request++) {
          List<Def> choices = random.nextBoolean() ? wanted : pipeline.outputs();
          Def def = choices.get(random.nextInt(choices.size()));
          try {
            checkValue(def, run.get(output(def)));
          } catch (TaskFailedException e) {
            checkFailure(e, List.of(def));
          }
        }
      }
      checkLimitsAndEffects();
    }

    void withACache() {
      caching = true;
      built.clear();
      Blueprint<Object> blueprint = build(pipeline);
      for (int round = 0; round < 4; round++) {
        int input = random.nextInt(2);
        flow = blueprint.bind("x", input);
        expected = new SequentialEvaluation(pipeline, "x", input);
        probe.clear();
        try (Goose goose = goose(random.nextInt(4))) {
          if (random.nextBoolean()) {
            Results<Object> results = goose.run(flow, outputs());
            wanted.forEach(def -> checkValue(def, results.get(output(def))));
            checkPlan(results.plan());
          } else {
            try (Run<Object> run = goose.open(flow, outputs())) {
              assertThat(run.explain()).contains("After optimisation");
              wanted.forEach(def -> checkValue(def, run.get(output(def))));
              assertThat(run.explain()).doesNotContain("could not be loaded");
              sawAHit |= run.explain().contains("hit");
            }
          }
        } catch (TaskFailedException e) {
          checkFailure(e, wanted);
        }
        for (Path entry : Fixtures.filesIn(folder.resolve("cache"))) {
          if (round == 3 || random.nextInt(4) == 0) {
            assertThat(entry.toFile().delete()).isTrue();
          }
        }
      }
    }

    private void checkValue(Def def, Object actual) {
      Object value = expected.valueOf(def);
      assertWithMessage("%s should have failed", def).that(value).isNotSameInstanceAs(FAILED);
      assertWithMessage(def.name())
          .that(render(actual))
          .isEqualTo(render(def.kind() == Kind.EFFECT ? null : value));
    }

    private void checkFailure(TaskFailedException e, List<Def> requested) {
      assertWithMessage("%s", e).that(expected.failures).contains(List.of(e.task(), e.keys()));
      boolean reached =
          requested.stream()
              .anyMatch(
                  def ->
                      expected.valueOf(def) == FAILED
                          || !Collections.disjoint(
                              expected.keyless, SequentialEvaluation.needs(pipeline, def)));
      // A task without a key has no outcome, and an empty fan-out may hide a reader that takes
      // none.
      assertWithMessage("%s", e)
          .that(reached || e.keys().isEmpty() || expected.metEmptyAxis)
          .isTrue();
    }

    private void checkEachNeededCallRanOnce() {
      assertThat(probe.lines("call "))
          .containsExactlyElementsIn(
              needed(expected.calls).stream().map(call -> "call " + call).toList());
    }

    /** Calls that a failure made needless were planned too, as were the branches of folds. */
    private void checkPlan(Graph plan) {
      Graph flat = Plan.unfused(Plan.of(plan).graph()).toGraph();
      assertThat(flat.nodes().stream().filter(call -> call.attributes().isEmpty()).count())
          .isAtLeast(probe.lines("call ").size());
    }

    private void checkLimitsAndEffects() {
      assertThat(probe.lines("crowded ")).isEmpty();
      assertThat(probe.lines("effect ")).containsNoDuplicates();
    }

    private List<List<Object>> needed(Set<List<Object>> all) {
      Set<String> tasks = new HashSet<>();
      wanted.forEach(def -> tasks.addAll(SequentialEvaluation.needs(pipeline, def)));
      return all.stream().filter(call -> tasks.contains((String) call.get(0))).toList();
    }

    private Goose goose(int plan) {
      Goose.Builder builder = Fixtures.builder(folder).threads(1 + random.nextInt(8));
      if (random.nextInt(8) == 0) {
        builder.onCallingThread();
      }
      if (random.nextInt(4) == 0) {
        builder.storageBudget(1000);
      }
      if (random.nextInt(3) == 0) {
        builder.mostCallsInAStage(random.nextInt(10));
      }
      if (random.nextInt(3) == 0) {
        builder.spillChance(random.nextDouble());
      }
      if (caching && random.nextInt(3) > 0) {
        builder.mostHeldBytes(0);
      }
      switch (plan) {
        case 0 -> builder.optimiser(Fixtures.UNFUSED);
        case 1 -> {
          // Jobs of unknown length are cut where they meet other stages, and brief ones are not.
          double seconds = random.nextBoolean() ? Double.NaN : 1e-9;
          builder.costs(CostAnnotator.constant(Cost.of(Cost.Dimension.TIME, seconds)));
          builder.optimiser(Fixtures.randomFusion(random.nextLong()));
        }
        case 2 ->
            builder.costs(
                CostAnnotator.constant(
                    Cost.of(Cost.Dimension.TIME, Math.pow(10, -7 + random.nextInt(5)))));
        default -> {}
      }
      return placed(builder).build();
    }

    private Blueprint<Object> build(RandomPipeline source) {
      if (!built.containsKey(source.name())) {
        Blueprint.Builder<Object> builder = Blueprint.builder(source.name());
        RandomPipeline.INPUTS.forEach(builder::input);
        source.outputs().stream()
            .filter(def -> def.kind() != Kind.PART)
            .forEach(def -> declare(builder, source.name(), def));
        built.put(source.name(), builder.build());
      }
      return built.get(source.name());
    }

    private void declare(Blueprint.Builder<Object> builder, String owner, Def def) {
      TaskBuilder<Object> task = builder.task(def.name()).cross();
      for (Param param : def.params()) {
        String source = param.source().name();
        switch (param.mode()) {
          case WHOLE -> task.reads(source);
          case OUTCOMES -> task.outcomes(source);
          case PAIRED, ELEMENT -> task.each(source);
          case MAP_VALUE -> task.eachValue(source);
          case REDUCED -> task.reduces(source);
          case AFTER -> task.after(source);
        }
      }
      task.retries(def.flaky() ? 1 : 0).maxConcurrent(def.limit());
      Body body =
          caching
              ? random.nextInt(4) == 0 ? new ObservedCode(new PureCode(def)) : new PureCode(def)
              : new Code(def, owner + def.name(), probe, slowCall().toNanos());
      if (caching
          && random.nextBoolean()
          && !Set.of(Kind.USE, Kind.REDUCE, Kind.EFFECT).contains(def.kind())) {
        task.cache();
        if (random.nextInt(6) == 0) {
          task.expires(Duration.ofDays(1));
        }
      }
      switch (def.kind()) {
        case USE -> task.uses(build(def.sub()), "a", "b").output(def.subOutput().name());
        case REDUCE -> task.returns(in -> in.get(0) + "+" + in.get(1));
        case EFFECT -> task.performs(body);
        case FILE -> task.writesFiles().returns(body);
        case PAIR ->
            task.part(def.name() + "_0", in -> in.<List<?>>get(0).get(0))
                .part(def.name() + "_1", in -> in.<List<?>>get(0).get(1))
                .timeout(Duration.ofMinutes(1))
                .returns(body);
        default -> task.returns(body);
      }
    }

    @SuppressWarnings("unchecked")
    private Output<Object, ?>[] outputs() {
      return (Output<Object, ?>[])
          wanted.stream().map(RandomPipelineTest::output).toArray(Output<?, ?>[]::new);
    }
  }

  /** A task's code, which tells the probe what happens to it, on whichever worker. */
  private record Code(Def def, String qualifiedName, Probe probe, long slowNanos) implements Body {
    @Override
    public Object run(Arguments in) throws Exception {
      return def.limit() == 0 ? call(in) : probe.within(qualifiedName, def.limit(), () -> call(in));
    }

    private Object call(Arguments in) throws IOException {
      List<Object> id = List.of(in.context().task(), in.context().keys());
      DataFile file = def.kind() == Kind.FILE ? in.scratch().create(FILE) : null;
      List<Object> arguments = IntStream.range(0, in.size()).mapToObj(in::<Object>get).toList();
      Object result = SequentialEvaluation.compute(def, in.context().keys(), arguments);
      if (def.flaky() && in.context().attempt() == 1) {
        throw new IOException("flaky");
      }
      probe.log("call " + id);
      if (id.hashCode() % SLOW_ONE_IN == 0) {
        // Long enough for an idle worker to take the calls after it.
        LockSupport.parkNanos(slowNanos);
      }
      if (result == FAILED) {
        throw new IOException("broken");
      } else if (def.kind() == Kind.EFFECT) {
        probe.log("effect " + id);
      } else if (file != null) {
        Files.writeString(file.path(), (String) result);
        return file;
      }
      return result;
    }
  }

  /** A task's code without a probe, whose files would be part of its key. */
  private record PureCode(Def def) implements Body {
    @Override
    public Object run(Arguments in) throws IOException {
      List<Object> arguments = IntStream.range(0, in.size()).mapToObj(in::<Object>get).toList();
      Object result = SequentialEvaluation.compute(def, in.context().keys(), arguments);
      if (result == FAILED) {
        throw new IOException("broken");
      } else if (def.kind() != Kind.FILE) {
        return result;
      }
      DataFile file = in.scratch().create(FILE);
      Files.writeString(file.path(), (String) result);
      return file;
    }
  }

  /** Code that reads the clock, so that the keys of its readers rest on its values. */
  private record ObservedCode(PureCode code) implements Body {
    @Override
    public Object run(Arguments in) throws IOException {
      return System.currentTimeMillis() > 0 ? code.run(in) : null;
    }
  }

  private static Output<Object, Object> output(Def def) {
    return Output.named(def.name());
  }
}
