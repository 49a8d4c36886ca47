package dev.goose.internal.schedule;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.goose.Fixtures;
import dev.goose.flow.Blueprint;
import dev.goose.internal.program.CacheActions;
import dev.goose.internal.program.CachedSteps;
import dev.goose.internal.program.Cull;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Guards;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.stage.Schedule;
import dev.goose.internal.stage.Stage;
import dev.goose.internal.stage.StagePlanner;
import dev.goose.internal.storage.StorageOptions;
import dev.goose.optimise.Optimiser;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import dev.goose.plan.WorkerSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Drives a scheduler by hand, with no thread. Unless told otherwise, each stage is one job. */
class SchedulerTest {
  private final WorkerCapacity worker = new WorkerCapacity(WorkerSpec.universal(2), null);
  private AbandonedAttempts abandoned = new AbandonedAttempts(Duration.ofDays(1));
  private final List<String> made = new ArrayList<>();
  private RetainedValues retained;
  private Port result;
  private int planned;
  private int limit;
  private Optimiser optimiser = Fixtures.ONE_JOB;

  @Test
  void nothingIsPlannedUntilAnExecutorTakesTheStages() {
    Scheduler scheduler = start(4);
    assertThat(planned).isEqualTo(0);
    assertThat(scheduler.next(worker)).isEmpty();

    PlanningJob planning = scheduler.nextPlanning();
    assertThat(scheduler.nextPlanning()).isNull();
    planning.run();
    assertThat(scheduler.next(worker)).isEmpty();
    scheduler.handBack(planning);
    assertThat(scheduler.next(worker)).hasSize(1);
  }

  @Test
  void aPassThatHasEndedPlansNoMore() {
    Scheduler scheduler = start(4);
    PlanningJob planning = scheduler.nextPlanning();
    scheduler.status().end(new PassStatus.Cancelled());
    planning.run();
    scheduler.handBack(planning);

    assertThat(planned).isEqualTo(0);
    assertThat(scheduler.next(worker)).isEmpty();
  }

  @Test
  void aSplitFreesJustTheCallsThatNeedNotWaitForTheRunningOne() {
    Scheduler scheduler = start(2);
    finishAllThatCanRun(scheduler, job -> job.calls().step().name().equals("close"));
    ScheduledJob stuck = scheduler.next(worker).get(0);
    makeCall(stuck.calls());
    assertThat(scheduler.wantsCallsFor(worker)).isTrue();

    scheduler.split(stuck);
    finishAllThatCanRun(scheduler, job -> false);
    assertThat(made)
        .containsExactly("close[0]", "slow[0]", "close[1]", "fast[1]", "slow[1]", "both[1]");

    makeCall(stuck.calls());
    assertThat(stuck.calls().isDone()).isTrue();
    scheduler.handBack(stuck);
    finishAllThatCanRun(scheduler, job -> false);
    assertThat(scheduler.status().ending()).isEqualTo(new PassStatus.Completed());
    assertThat(retained.handle(result)).isEqualTo(expected(2));
  }

  @Test
  void anySplitsInAnyOrderMakeEachCallOnceWithItsOwnArguments() {
    for (int seed = 0; seed < 600; seed++) {
      Random random = new Random(seed);
      int keys = 1 + random.nextInt(12);
      made.clear();
      optimiser = seed % 2 == 0 ? Fixtures.ONE_JOB : Fixtures.randomFusion(seed);
      Scheduler scheduler = start(keys);
      List<ScheduledJob> out = new ArrayList<>();
      while (!scheduler.status().hasEnded()) {
        plan(scheduler);
        out.addAll(scheduler.next(worker));
        ScheduledJob job = out.get(random.nextInt(out.size()));
        if (random.nextInt(6) == 0) {
          scheduler.splitWaiting();
        } else if (random.nextInt(3) == 0) {
          scheduler.split(job);
        } else {
          makeCall(job.calls());
        }
        if (job.calls().isDone() || random.nextInt(8) == 0) {
          out.remove(job);
          scheduler.handBack(job);
        }
      }
      assertWithMessage("seed %s", seed).that(retained.handle(result)).isEqualTo(expected(keys));
      assertThat(made).containsNoDuplicates();
    }
  }

  @Test
  void gangsThatFinishAnyPartOfTheirJobsMakeEachCallOnceWithItsOwnArguments() {
    int sentEarly = 0;
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      int keys = 1 + random.nextInt(12);
      made.clear();
      optimiser = seed % 2 == 0 ? Fixtures.UNFUSED : Fixtures.randomFusion(seed);
      Scheduler scheduler = start(keys);
      while (!scheduler.status().hasEnded()) {
        plan(scheduler);
        JobGang gang =
            scheduler.lookahead().nextGang(worker, 1 + random.nextInt(30), 1e18, calls -> true);
        sentEarly += gang.members().size();
        if (random.nextInt(4) == 0) {
          scheduler.splitWaiting();
        }
        for (JobGang.Member member : gang.members()) {
          ScheduledJob job = random.nextInt(8) == 0 ? null : gang.load(member);
          if (job == null) {
            gang.release(member);
          } else {
            runOrSplit(scheduler, job, random);
          }
        }
        scheduler.next(worker).forEach(job -> runOrSplit(scheduler, job, random));
      }
      assertWithMessage("seed %s", seed).that(retained.handle(result)).isEqualTo(expected(keys));
      assertThat(made).containsNoDuplicates();
    }
    assertThat(sentEarly).isGreaterThan(1_000);
  }

  private void runOrSplit(Scheduler scheduler, ScheduledJob job, Random random) {
    while (!job.calls().isDone()) {
      if (random.nextInt(10) == 0) {
        scheduler.split(job);
      }
      makeCall(job.calls());
    }
    scheduler.handBack(job);
  }

  @Test
  void aWaitingJobIsSplitSoThatAPartWhoseInputsAreThereCanStart() {
    // Each key's first task is a job, and all the rest for both keys are one more.
    PlanOptimiser twoLevels =
        (plan, cluster) ->
            plan.jobs() == 1
                ? plan
                : plan.regroup(
                    IntStream.range(0, plan.jobs())
                        .map(job -> job > 7 ? 3 : job % 4 == 0 ? job / 4 : 2)
                        .toArray());
    optimiser = twoLevels;
    Scheduler scheduler = start(2);
    finishAllThatCanRun(scheduler, job -> job.calls().step().name().equals("close"));
    ScheduledJob stuck = scheduler.next(worker).get(0);
    finishAllThatCanRun(scheduler, job -> false);
    assertThat(made).containsExactly("close[1]");

    assertThat(scheduler.splitWaiting()).isTrue();
    finishAllThatCanRun(scheduler, job -> false);
    assertThat(made).containsExactly("close[1]", "fast[1]", "slow[1]", "both[1]");

    scheduler.handBack(stuck);
    finishAllThatCanRun(scheduler, job -> false);
    assertThat(retained.handle(result)).isEqualTo(expected(2));
  }

  @Test
  void anAbandonedAttemptKeepsItsPermitUntilItEnds() {
    limit = 1;
    Scheduler scheduler = start(1);
    CompletableFuture<Void> attempt = blockBehindAnAbandonedAttempt(scheduler);

    assertThat(scheduler.next(worker)).isEmpty();
    attempt.complete(null);
    assertThat(scheduler.next(worker).get(0).hasPermit()).isTrue();
  }

  @Test
  void aCallFailsRatherThanWaitForEverForAnAbandonedAttempt() {
    limit = 1;
    abandoned = new AbandonedAttempts(Duration.ZERO);
    Scheduler scheduler = start(1);
    var unused = blockBehindAnAbandonedAttempt(scheduler);

    assertThat(scheduler.next(worker)).isEmpty();
    var failure = ((PassStatus.TaskFailed) scheduler.status().ending()).failure();
    assertThat(failure.toString()).containsMatch("'fast' failed for key 0.*could not start");
  }

  private CompletableFuture<Void> blockBehindAnAbandonedAttempt(Scheduler scheduler) {
    finishAllThatCanRun(scheduler, job -> job.calls().step().name().equals("close"));
    ScheduledJob job = scheduler.next(worker).get(0);
    makeCall(job.calls());
    CompletableFuture<Void> attempt = new CompletableFuture<>();
    abandoned.add(job.calls().step(), attempt);
    assertThat(scheduler.acquire(job, worker)).isFalse();
    scheduler.handBack(job);
    return attempt;
  }

  /** Starts a diamond for each key, and a fold. Each call's value spells out how it was made. */
  private Scheduler start(int keys) {
    var builder = Blueprint.builder("P");
    builder.task("close").each(builder.input("keys")).returns(in -> 0);
    builder.task("fast").each("close").maxConcurrent(limit).returns(in -> 0);
    builder.task("slow").each("close").returns(in -> 0);
    builder.task("both").each("fast").each("slow").returns(in -> 0);
    builder.task("all").reduces("both").returns(in -> 0);
    Program program = Program.of(builder.build(), List.of());
    result = program.finals().get(0);
    BitSet wanted = new BitSet();
    wanted.set(result.index());
    CulledProgram culled =
        new CulledProgram(
            program,
            Cull.of(program, wanted, new BitSet()).steps(),
            wanted,
            CachedSteps.NONE,
            Guards.NONE);
    retained = new RetainedValues(program);
    var budget = new StorageBudget(culled, StorageOptions.UNLIMITED, () -> 0, task -> 0);
    Scheduler scheduler =
        new Scheduler(
            culled,
            retained,
            new TestPlanner(),
            budget,
            abandoned,
            event -> {},
            Cluster.local(2, 1),
            false,
            false);
    scheduler.start(List.of(IntStream.range(0, keys).boxed().toList()));
    return scheduler;
  }

  private static String expected(int keys) {
    return IntStream.range(0, keys)
        .mapToObj(key -> "both(fast(close(" + key + "))slow(close(" + key + ")))")
        .collect(Collectors.joining());
  }

  private static void plan(Scheduler scheduler) {
    PlanningJob planning = scheduler.nextPlanning();
    if (planning != null) {
      planning.run();
      scheduler.handBack(planning);
    }
  }

  private void finishAllThatCanRun(Scheduler scheduler, Predicate<ScheduledJob> stopAt) {
    while (true) {
      plan(scheduler);
      List<ScheduledJob> batch = scheduler.next(worker);
      if (batch.isEmpty() || stopAt.test(batch.get(0))) {
        batch.forEach(scheduler::handBack);
        return;
      }
      for (ScheduledJob job : batch) {
        while (!job.calls().isDone()) {
          makeCall(job.calls());
        }
        scheduler.handBack(job);
      }
    }
  }

  private void makeCall(JobCursor calls) {
    Step step = calls.step();
    Object[] arguments = calls.arguments();
    if (step.operation() instanceof Operation.TakeKeys) {
      calls.complete(Keys.of("keys", arguments[0], false));
      return;
    }
    String joined = Stream.of(arguments).map(String::valueOf).collect(Collectors.joining());
    made.add(step.name() + calls.keys(step, calls.cell()));
    calls.complete(step.shape() == Step.Shape.MAP ? step.name() + "(" + joined + ")" : joined);
  }

  private final class TestPlanner implements StagePlanner, Stage.Costs {
    @Override
    public int mostCalls() {
      return 20; // So that the wider fan-outs come in windows.
    }

    @Override
    public Schedule cachedPlan(Stage stage) {
      return null;
    }

    @Override
    public Schedule plan(Stage stage) {
      planned++;
      TaskGraph graph = stage.expand(this);
      return stage.compile(optimiser.optimise(Plan.unfused(graph), Cluster.local(2, 1)), 1);
    }

    @Override
    public CacheActions actions() {
      return null;
    }

    @Override
    public Stage.Estimate estimate(Step step, int cell, double inputBytes) {
      return new Stage.Estimate(0, 0);
    }

    @Override
    public double[] shares(Step step) {
      return new double[0];
    }

    @Override
    public double bytes(Port port, int cell) {
      return 0;
    }
  }
}
