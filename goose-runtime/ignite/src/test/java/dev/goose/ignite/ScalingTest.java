package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.GooseException;
import dev.goose.graph.Needs;
import dev.goose.ignite.Members.Member;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.Demand;
import dev.goose.spi.Departure;
import dev.goose.spi.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** When workers are started and stopped, with a launcher, runs and a clock that are all fakes. */
class ScalingTest {
  private static final Needs SMALL = Needs.DEFAULT;
  private static final Needs HUGE = new Needs(64, 0, 0, List.of(), 0);

  private final List<Job> jobs = new ArrayList<>();
  private final Members members = new Members();
  private long now;
  private final WorkerPool pool = new WorkerPool(new FakeLauncher(), members, () -> now);
  private final Scaling scaling = new Scaling(pool, Duration.ofMinutes(1));
  private final CompletableFuture<Void> drain = new CompletableFuture<>();
  private List<Demand.Group> groups = List.of();
  private boolean refusing;
  private boolean releasing = true;
  private int tries;

  ScalingTest() {
    scaling.workload = new FakeRuns();
  }

  @Test
  void oldRefusalsDoNotCountAgainstTheReplacementOfADrainedWorker() {
    Job first = startWorker();
    refusing = true;
    groups = List.of(new Demand.Group("wide", SMALL, 9, 1e6, 0));
    lookAfter(0, 60, 60, 60);
    assertThat(tries).isEqualTo(4);

    first.expiring = true;
    lookAfter(1);
    refusing = false;
    drain.complete(null);
    lookAfter(1);

    assertThat(first.stopped).isTrue();
    scaling.check(Set.of(SMALL));
    assertThat(pool.entries()).isNotEmpty();
  }

  @Test
  void refusalsAreSpacedOutAndTheThirdFailsTheRun() {
    refusing = true;
    demand(SMALL);
    lookAfter(0, 1, 1);
    assertThat(tries).isEqualTo(1);
    lookAfter(15, 15);
    assertThat(tries).isEqualTo(2);
    scaling.check(Set.of(SMALL));

    lookAfter(15, 60);

    assertThat(tries).isEqualTo(3);
    assertThat(refusalOf(SMALL)).isEqualTo("No worker could be started.\nThe queue is shut");
  }

  @Test
  void oneRunsImpossibleTaskNeitherFailsNorStarvesAnother() {
    demand(HUGE, SMALL);
    lookAfter(0, 0);

    scaling.check(Set.of(SMALL));
    assertThat(jobs).hasSize(1);
    assertThat(refusalOf(HUGE)).startsWith("No worker can hold task");
  }

  @Test
  void spareWorkersAreReleasedWhileARefusalWaitsToBeTold() {
    Job job = startWorker();
    demand(HUGE);
    lookAfter(0, 0, 61);

    assertThat(job.stopped).isTrue();
  }

  @Test
  void aWorkerThatJoinsAfterItsReleaseIsNotUsed() {
    demand(SMALL);
    lookAfter(0);
    demand();
    lookAfter(0, 61);
    assertThat(jobs.get(0).stopped).isTrue();

    jobs.get(0).join();

    assertThat(members.mayUse(jobs.get(0).id)).isFalse();
  }

  @Test
  void aWorkerWhoseDrainFailedStaysWhileARunNeedsIt() {
    Job job = startWorker();
    job.expiring = true;
    releasing = false;
    drain.completeExceptionally(new IllegalStateException("The drain failed"));
    lookAfter(0, 1);
    assertThat(job.stopped).isFalse();

    releasing = true;
    lookAfter(1);
    assertThat(job.stopped).isTrue();
  }

  private Job startWorker() {
    demand(SMALL);
    lookAfter(0);
    Job job = jobs.get(0);
    job.join();
    assertThat(members.mayUse(job.id)).isTrue();
    return job;
  }

  private void demand(Needs... needs) {
    groups = Arrays.stream(needs).map(each -> new Demand.Group("task", each, 1, 1, 0)).toList();
  }

  /** Does what the supervisor's thread would, after each of some pauses. */
  private void lookAfter(int... seconds) {
    for (int pause : seconds) {
      now += Duration.ofSeconds(pause).toNanos();
      pool.refresh();
      scaling.run();
    }
  }

  private String refusalOf(Needs needs) {
    return assertThrows(GooseException.class, () -> scaling.check(Set.of(needs))).getMessage();
  }

  private final class Job implements WorkerProcess {
    final String id;
    boolean expiring;
    boolean stopped;

    Job(String id) {
      this.id = id;
    }

    void join() {
      members.note(id, new Member(id, 1, 1L << 30, true), "Worker " + id);
    }

    @Override
    public Departure ending() {
      return null;
    }

    @Override
    public boolean isExpiring() {
      return expiring;
    }

    @Override
    public String lastOutput() {
      return "";
    }

    @Override
    public void stop() {
      stopped = true;
    }
  }

  private final class FakeLauncher implements Launcher {
    @Override
    public Network network() {
      return Network.loopback();
    }

    @Override
    public int places() {
      return 2;
    }

    @Override
    public boolean mayTry(int place, List<Integer> failed) {
      return failed.size() < 3;
    }

    @Override
    public WorkerSpec largest() {
      return Launcher.spec(1, 1L << 30, 0, List.of());
    }

    @Override
    public WorkerSpec sizeFor(Shortage shortage) {
      return largest();
    }

    @Override
    public WorkerProcess start(int place, String id, WorkerSpec size) {
      tries++;
      if (refusing) {
        throw new GooseException("The queue is shut");
      }
      Job job = new Job(id);
      jobs.add(job);
      return job;
    }

    @Override
    public void close() {}
  }

  private final class FakeRuns implements Workload {
    @Override
    public Demand demand() {
      return new Demand(groups);
    }

    @Override
    public boolean release(String worker) {
      return releasing;
    }

    @Override
    public CompletableFuture<?> drain(String worker) {
      return drain;
    }
  }
}
