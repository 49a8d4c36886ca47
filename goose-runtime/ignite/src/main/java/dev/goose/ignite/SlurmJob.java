package dev.goose.ignite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.GooseException;
import dev.goose.ignite.SlurmCommands.Status;
import dev.goose.spi.Departure;
import dev.goose.spi.Departure.Cause;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A worker that is a job in Slurm's queue. */
final class SlurmJob implements WorkerProcess {
  /** The exit code of a job that cannot see the driver's folder, and so has nowhere to print. */
  static final int NO_FOLDER_EXIT = 79;

  /** The reasons for waiting that are the job's own fault, and that waiting seldom clears. */
  private static final Pattern HOPELESS =
      Pattern.compile(
          "BadConstraints|DependencyNeverSatisfied|Invalid(Account|QOS)|(Account|QOS)NotAllowed"
              + "|Partition(Config|TimeLimit)|MaxMemPerLimit|QOSMin.*"
              + "|(Assoc|QOS)Max.*Per(Job|Node)(Limit)?");

  /** How long such a reason must last, since a new account or a node that is down can cause one. */
  private static final Duration HOPELESS_FOR = Duration.ofMinutes(2);

  private static final int BYTES_SHOWN = 1_500;

  /** A job is drained for the last tenth of its time, within these. */
  private static final Duration SHORTEST_DRAIN = Duration.ofSeconds(15);

  private static final Duration LONGEST_DRAIN = Duration.ofMinutes(10);

  final String id;

  private final SlurmCommands slurm;
  private final Path log;
  private final boolean onePartition;
  private final LongSupplier nanoClock;
  private final Stopwatch hopeless;
  private boolean givenUp;
  private @Nullable Departure ending;

  /** How long after the last listing it is to be drained, if ever. */
  private @Nullable Duration untilDrain;

  private long listedAt;

  SlurmJob(SlurmCommands slurm, String id, Path log, boolean onePartition, LongSupplier nanoClock) {
    this.slurm = slurm;
    this.id = id;
    this.log = log;
    this.onePartition = onePartition;
    this.nanoClock = nanoClock;
    hopeless = new Stopwatch(nanoClock);
  }

  /** Returns whether it was found to be pending for ever. Its launcher then cancels it. */
  boolean isGivenUp() {
    return givenUp;
  }

  /** Takes what the queue now lists for it, which is nothing if it ended some minutes ago. */
  void update(@Nullable Status status) {
    hopeless.runIf(status != null && looksHopeless(status));
    if (status == null) {
      ending = new Departure(Cause.CRASHED, "Slurm no longer lists it.");
    } else if (hopeless.hasPassed(
        status.reason().equals("PartitionTimeLimit") ? Duration.ZERO : HOPELESS_FOR)) {
      givenUp = true;
      ending =
          new Departure(
              Cause.STOPPED,
              "It can never start, for Slurm's reason %s. Check its account, time limit, size and options."
                  .formatted(status.reason()));
    } else {
      ending = endingOf(status);
      untilDrain = untilDrain(status);
      listedAt = nanoClock.getAsLong();
    }
  }

  @Override
  public @Nullable Departure ending() {
    return ending;
  }

  @Override
  public boolean isExpiring() {
    return untilDrain != null
        && untilDrain.minusNanos(nanoClock.getAsLong() - listedAt).isNegative();
  }

  @Override
  public String lastOutput() {
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(Math.max(0, Files.size(log) - BYTES_SHOWN));
      return new String(in.readNBytes(BYTES_SHOWN), UTF_8);
    } catch (IOException neverStarted) {
      return "";
    }
  }

  @Override
  public void stop() {
    ending = stopped("It was released.");
    try {
      slurm.cancel(id);
    } catch (GooseException e) {
      Node.LOG.log(
          System.Logger.Level.WARNING,
          "%s will be cancelled later, since %s".formatted(this, e.getMessage()));
    }
  }

  @Override
  public String toString() {
    return "Slurm job " + id;
  }

  /** With several partitions, Slurm gives the reason of whichever it tried last. */
  private boolean looksHopeless(Status job) {
    return job.isPending()
        && HOPELESS.matcher(job.reason()).matches()
        && (onePartition || !job.reason().startsWith("Partition"));
  }

  private @Nullable Departure endingOf(Status status) {
    return switch (status.state()) {
      case "CANCELLED" -> stopped("It was cancelled.");
      case "TIMEOUT", "DEADLINE" -> stopped("It reached its time limit.");
      case "PREEMPTED" -> stopped("It was preempted.");
      case "NODE_FAIL", "BOOT_FAIL" -> stopped("Its node failed.");
      case "OUT_OF_MEMORY" ->
          new Departure(Cause.OUT_OF_MEMORY, "Slurm ended it for using more than its memory.");
      case "COMPLETED", "FAILED" ->
          status.exitCode() == NO_FOLDER_EXIT
              ? new Departure(
                  Cause.CRASHED,
                  "Its node cannot see %s. Set GOOSE_CLUSTER_HOME to a folder that the nodes share."
                      .formatted(log.getParent()))
              : Departures.exited(status.exitCode());
      default -> null;
    };
  }

  private static @Nullable Duration untilDrain(Status status) {
    if (!status.state().equals("RUNNING") || status.limit() == null || status.left() == null) {
      return null;
    }
    long tenth = status.limit().toSeconds() / 10;
    return status
        .left()
        .minusSeconds(
            Math.max(SHORTEST_DRAIN.toSeconds(), Math.min(LONGEST_DRAIN.toSeconds(), tenth)));
  }

  private static Departure stopped(String detail) {
    return new Departure(Cause.STOPPED, detail);
  }
}
