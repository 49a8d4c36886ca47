package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.ignite.SlurmCommands.Status;
import dev.goose.spi.Departure;
import dev.goose.spi.Departure.Cause;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What users say of machines, and what Slurm says of jobs. */
class MachinesTest {
  private final Slurm slurm = Slurm.partition("short");

  @Test
  void aChangeLeavesTheOriginalAlone() {
    Slurm changed = slurm.account("physics").upTo(9).timeLimit(Duration.ofSeconds(61)).cores(3);

    assertThat(changed.options.arguments).containsExactly("--account=physics", "--time=2");
    assertThat(changed.mostWorkers).isEqualTo(9);
    assertThat(slurm.options.arguments).isEmpty();
    assertThat(slurm.options.cores).isNull();
  }

  @Test
  void aHostsNameCanBeNeitherAnOptionNorCode() {
    for (String name :
        List.of("", "-oProxyCommand=x", "a b", "a$(b)", "a`b`", "a\nb", "a'", "a;b")) {
      assertThat(refusalOf(() -> Ssh.hosts("node1", name))).contains("is not a host's name");
    }
    assertThat(Ssh.hosts("me@a-1.example", "::1", "ssh://me@a:22", "fe80::1%eth0").hosts)
        .hasSize(4);
  }

  @Test
  void badOptionsAreRefusedByName() {
    assertThat(refusalOf(() -> slurm.options("script.sh"))).contains("--name=value");
    assertThat(refusalOf(() -> slurm.options("--mem=4G"))).contains("use memory()");
    assertThat(refusalOf(() -> slurm.options("--job-name=x"))).contains("by their name");
    assertThat(refusalOf(() -> slurm.options("--cluster=x"))).contains("SLURM_CLUSTERS");
    assertThat(refusalOf(() -> slurm.options("--arr=1-9"))).contains("--array");
    assertThat(refusalOf(() -> slurm.options("--part=x"))).contains("--partition");
    assertThat(slurm.options("--mem-bind=local", "--nodelist=a").options.arguments).hasSize(2);
    assertThat(refusalOf(() -> slurm.upTo(0))).isEqualTo("upTo must be at least 1, but is 0");
    assertThat(refusalOf(() -> slurm.memory(16))).contains("in bytes");
    assertThat(refusalOf(() -> slurm.timeLimit(Duration.ZERO))).contains("must be positive");
    assertThat(refusalOf(() -> slurm.java("a\0b"))).contains("NUL");
    assertThat(refusalOf(Ssh::hosts)).isEqualTo("Name at least one host");
  }

  @Test
  void aTimeLimitOrAPreemptionIsNoFaultOfTheCallsAndACrashIs() {
    assertThat(endingOf("7  TIMEOUT  15  1:00  INVALID  TimeLimit"))
        .isEqualTo(new Departure(Cause.STOPPED, "It reached its time limit."));
    assertThat(endingOf("7  PREEMPTED  0:0  1:00  INVALID  None").cause()).isEqualTo(Cause.STOPPED);
    assertThat(endingOf("7  OUT_OF_MEMORY  253  1:00  INVALID  OutOfMemory").cause())
        .isEqualTo(Cause.OUT_OF_MEMORY);
    assertThat(endingOf("7  FAILED  768  1:00  INVALID  NonZeroExitCode"))
        .isEqualTo(Departures.exited(3));
    assertThat(endingOf("7  FAILED  3:0  1:00  INVALID  NonZeroExitCode"))
        .isEqualTo(Departures.exited(3));
    assertThat(endingOf("7  FAILED  6  1:00  INVALID  JobLaunchFailure"))
        .isEqualTo(Departures.exited(134));
    assertThat(endingOf("7  FAILED  79:0  1:00  INVALID  NonZeroExitCode").detail())
        .contains("cannot see");
    assertThat(endingOf("7  PENDING  0  1:00  INVALID  ReqNodeNotAvail, Reserved for maintenance"))
        .isNull();
  }

  @Test
  void aLimitOnOneJobNeverClearsButOneOnAllOfAUsersDoes() {
    for (String reason :
        List.of("QOSMaxWallDurationPerJobLimit", "AssocMaxMemPerNode", "QOSMinGRES")) {
      assertWithMessage(reason).that(isGivenUp(reason, true, 120)).isTrue();
    }
    for (String reason :
        List.of("QOSMaxSubmitJobPerUserLimit", "QOSMaxNodePerUserLimit", "AssocMaxJobsLimit")) {
      assertWithMessage(reason).that(isGivenUp(reason, true, 120)).isFalse();
    }
  }

  @Test
  void aJobIsDrainedForTheLastTenthOfItsTimeOrTenMinutes() {
    assertThat(jobOf("7  RUNNING  0  1:00:00  5:59  None").isExpiring()).isTrue();
    assertThat(jobOf("7  RUNNING  0  1:00:00  9:00  None").isExpiring()).isFalse();
    assertThat(jobOf("7  RUNNING  0  2-00:00:00  9:00  None").isExpiring()).isTrue();
    assertThat(jobOf("7  RUNNING  0  2-00:00:00  1-00:00:01  None").isExpiring()).isFalse();
    assertThat(jobOf("7  RUNNING  0  UNLIMITED  UNLIMITED  None").isExpiring()).isFalse();
  }

  @Test
  void aHopelessReasonMustLastUnlessItIsTheOnlyPartitionsTimeLimit() {
    assertThat(isGivenUp("InvalidAccount", true, 119)).isFalse();
    assertThat(isGivenUp("InvalidAccount", false, 120)).isTrue();
    assertThat(isGivenUp("PartitionTimeLimit", true, 0)).isTrue();
    assertThat(isGivenUp("PartitionTimeLimit", false, 9_999)).isFalse();
  }

  @Test
  void aLiveJobThatIsNotTrackedIsAStray() {
    var listed =
        SlurmCommands.parse(
            """
            7 RUNNING 0 1:00 1:00 None
            8 PENDING 0 1:00 1:00 Priority
            9 CANCELLED 0 1:00 1:00 None
            """);

    assertThat(SlurmCommands.straysIn(listed, List.of("7"))).containsExactly("8");
  }

  private static boolean isGivenUp(String reason, boolean onePartition, int afterSeconds) {
    long[] now = {0};
    var job = new SlurmJob(new SlurmCommands(), "7", Path.of("7.log"), onePartition, () -> now[0]);
    var pending = new Status("PENDING", 0, null, null, reason);
    job.update(pending);
    now[0] = Duration.ofSeconds(afterSeconds).toNanos();
    job.update(pending);
    return job.isGivenUp();
  }

  private static Departure endingOf(String listed) {
    return jobOf(listed).ending();
  }

  private static SlurmJob jobOf(String listed) {
    SlurmJob job =
        new SlurmJob(new SlurmCommands(), "7", Path.of("folder", "7.log"), true, () -> 0);
    job.update(Objects.requireNonNull(SlurmCommands.parse(listed).get("7")));
    return job;
  }

  private static String refusalOf(Executable action) {
    return assertThrows(IllegalArgumentException.class, action).getMessage();
  }
}
