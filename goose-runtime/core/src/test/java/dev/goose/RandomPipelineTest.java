package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.goose.cost.CostAnnotator;
import dev.goose.graph.Cost;
import dev.goose.random.Trial;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However a pipeline is planned and run, it gives what a plain sequential evaluation does. */
public class RandomPipelineTest {
  private static final Duration LONGEST_TRIAL = Duration.ofMinutes(2);

  @TempDir Path folder;
  private boolean sawAHit;

  /** Returns how many pipelines to try. */
  protected int seeds() {
    return Integer.getInteger("goose.seeds", Trial.SEEDS);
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
    forEachSeed(seeds(), false, Trial::inOnePass);
  }

  @Test
  void failuresReachOutcomesOrEndTheRunNamingATaskThatFailed() {
    forEachSeed(seeds(), true, Trial::inOnePass);
  }

  @Test
  void aLazyRunComputesNothingTwiceAndKeepsNothingAtTheEnd() {
    forEachSeed(seeds(), false, Trial::lazily);
  }

  @Test
  void aLazyRunAnswersAnyRequestAfterAnyFailure() {
    forEachSeed(seeds(), true, Trial::withUnexpectedRequests);
  }

  @Test
  void aCacheThatLosesEntriesAndSeesInputsChangeGivesTheSequentialValues() {
    forEachSeed(cacheSeeds(), false, trial -> sawAHit |= trial.withACache());
    assertThat(sawAHit).isTrue();
  }

  @Test
  void aCacheNeverHidesOrKeepsAFailure() {
    forEachSeed(cacheSeeds(), true, Trial::withACache);
  }

  /** A run with a cache takes several times as long, since it reads its tasks' bytecode. */
  private int cacheSeeds() {
    return Math.max(Math.min(seeds(), 2), seeds() / 3);
  }

  private void forEachSeed(int count, boolean failing, Consumer<Trial> check) {
    Trial.Site site = new Trial.Site(this::settings, folder, workersScratch(), slowCall());
    int first = Integer.getInteger("goose.firstSeed", 0);
    for (int seed = first; seed < first + count; seed++) {
      Trial trial = new Trial(site, seed, failing);
      try {
        assertTimeoutPreemptively(LONGEST_TRIAL, () -> check.accept(trial));
        trial.checkNoFileIsLeft();
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("With seed %s: %s%nIt asks for %s".formatted(seed, e, trial), e);
      }
    }
  }

  private Goose.Builder settings(Random random, int plan, boolean caching) {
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
    return placed(builder);
  }
}
