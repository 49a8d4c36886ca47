package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.graph.Needs;
import dev.goose.ignite.SlurmCommands.Host;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.Demand;
import dev.goose.spi.Demand.Group;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The jobs that are asked for, for some calls. */
class SizingTest {
  private static final long GB = 1L << 30;
  private static final Needs GPU = new Needs(2, 0, 1, List.of(), 0);

  private final List<WorkerSpec> workers = new ArrayList<>();
  private SlurmSizes sizes = nodesOf(64, 256 * GB);

  @Test
  void historySaysHowManyCoresAreWorthHaving() {
    assertThat(jobsFor(0, plain(1_000, 3))).containsExactly("--cpus-per-task=1 --mem=1664M");
    assertThat(jobsFor(0, plain(1_000, 115)))
        .containsExactly("--cpus-per-task=8 --mem=10624M", "--cpus-per-task=3 --mem=4224M");
    assertThat(jobsFor(0, plain(12, 1e6))).isEmpty();
  }

  @Test
  void callsThatHaveWaitedGetACoreEachWhateverHistorySays() {
    assertThat(jobsFor(0, plain(17, 1))).hasSize(1);
    assertThat(jobsFor(29, plain(17, 1))).isEmpty();
    assertThat(jobsFor(31, plain(17, 1))).hasSize(2);
  }

  @Test
  void aBriefFirstRunNeedsOnlyItsFirstWorker() {
    assertThat(jobsFor(0, plain(4, Double.NaN))).containsExactly("--cpus-per-task=4 --mem=5504M");
    assertThat(jobsFor(1, plain(20, Double.NaN))).isEmpty();
    assertThat(jobsFor(3, plain(20, Double.NaN))).hasSize(2);
  }

  @Test
  void callsThatWaitNeedOneSmallWorkerHoweverManyTheyAre() {
    Group waits = new Group("quote", new Needs(0, 0, 0, List.of(), 0), 64, 1e4, 1_000);

    assertThat(jobsFor(0, waits)).containsExactly("--cpus-per-task=1 --mem=1664M");
    assertThat(jobsFor(31, waits, plain(1, 1e4))).isEmpty();
  }

  @Test
  void onlyCallsThatNeedAGpuGetOne() {
    List<String> jobs = jobsFor(0, plain(16, 1e4), new Group("train", GPU, 2, 1e4, 0));

    assertThat(jobs.stream().filter(job -> job.contains("--gres=gpu:1")).count()).isEqualTo(2);
    assertThat(jobs).hasSize(4);
  }

  @Test
  void hungryCallsGetFewerCoresWithTwiceTheirMeasuredMemory() {
    sizes = nodesOf(64, 64 * GB);

    assertThat(jobsFor(0, new Group("sort", Needs.DEFAULT, 2, 1e4, 20 * GB)))
        .containsExactly("--cpus-per-task=1 --mem=51584M", "--cpus-per-task=1 --mem=51584M");
  }

  @Test
  void nodesThatDoNotGiveTheirMemoryAreNotAskedForAny() {
    sizes = nodesOf(2, 1 << 20);

    assertThat(jobsFor(0, plain(3, 1e4))).containsExactly("--cpus-per-task=2", "--cpus-per-task=1");
  }

  @Test
  void theLastWorkerThatCanHoldALaterTaskIsNotSpare() {
    var sizing = new Sizing(new Demand(List.of(plain(1, 1), new Group("train", GPU, 0, 0, 0))));

    assertThat(sizing.isMetBy(List.of(Launcher.spec(8, GB, 0, List.of())))).isFalse();
    assertThat(sizing.isMetBy(List.of(Launcher.spec(2, GB, 1, List.of())))).isTrue();
    assertThat(new Sizing(Demand.NONE).isMetBy(List.of())).isTrue();
  }

  private static Group plain(int calls, double seconds) {
    return new Group("plain", Needs.DEFAULT, calls, seconds, 0);
  }

  private static SlurmSizes nodesOf(int cores, long memory) {
    return new SlurmSizes(List.of(new Host(cores, memory, "node")), new LaunchOptions());
  }

  /** Adds the workers that are worth starting, and returns their options for sbatch. */
  private List<String> jobsFor(int secondsWaited, Group... groups) {
    Sizing sizing = new Sizing(new Demand(List.of(groups)));
    Duration waited = Duration.ofSeconds(secondsWaited);
    List<String> jobs = new ArrayList<>();
    while (sizing.shortageOf(workers, waited).isPresent()) {
      WorkerSpec size = sizes.sizeFor(sizing.shortageOf(workers, waited).orElseThrow());
      workers.add(size);
      jobs.add(String.join(" ", sizes.optionsFor(size)));
    }
    return jobs;
  }
}
