package dev.goose.ignite;

import static dev.goose.ignite.WorkerScript.quote;

import dev.goose.GooseException;
import dev.goose.ignite.SlurmCommands.Host;
import dev.goose.ignite.SlurmCommands.Status;
import dev.goose.plan.WorkerSpec;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Starts workers as jobs in Slurm's queue. They find the jar, the key and their tickets in a
 * private folder inside the {@link UserFolder}, which lasts as long as the driver.
 */
final class SlurmLauncher implements Launcher {
  /** One node may be faulty, but this many failures mean that the next job would fail too. */
  private static final int MOST_FAILURES = 3;

  /** The queue is listed soon after a change, and then ever less often. */
  private static final Duration SOONEST_LISTING = Duration.ofSeconds(1);

  private static final Duration LATEST_LISTING = Duration.ofSeconds(30);

  private final Slurm slurm;
  private final SlurmCommands commands = new SlurmCommands();
  private final SlurmSizes sizes;
  private final Path folder;
  private final SlurmWatchdog watchdog;
  private final Network network;
  private final Path jar;
  private final List<SlurmJob> jobs = new ArrayList<>();
  private Duration betweenListings = SOONEST_LISTING;
  private long listedAt = System.nanoTime();
  private String reasonsTold = "";
  private boolean metHopelessJob;

  /** Whether the queue may have a job that is not wanted, as when sbatch or scancel has failed. */
  private boolean mayHaveStrays;

  SlurmLauncher(Slurm slurm) {
    this.slurm = slurm;
    List<Host> hosts = commands.hostsOf(slurm.partition);
    sizes = new SlurmSizes(hosts, slurm.options);
    Path home = UserFolder.prepared();
    try {
      folder = Files.createTempDirectory(home, "slurm-");
    } catch (IOException e) {
      throw cannotWrite(home, e);
    }
    watchdog = new SlurmWatchdog(commands.jobName, folder);
    try {
      jar = WorkerScript.jarKeptIn(folder);
      network =
          DriverAddress.toward(
              hosts.stream().map(Host::address), slurm.options, UserKey.in(folder));
    } catch (RuntimeException e) {
      watchdog.close();
      throw e;
    }
  }

  @Override
  public Network network() {
    return network;
  }

  @Override
  public int places() {
    return slurm.mostWorkers;
  }

  @Override
  public boolean mayTry(int place, List<Integer> failed) {
    return failed.size() < (metHopelessJob ? 1 : MOST_FAILURES);
  }

  @Override
  public WorkerSpec largest() {
    return sizes.largest();
  }

  @Override
  public WorkerSpec sizeFor(Shortage shortage) {
    return sizes.sizeFor(shortage);
  }

  @Override
  public WorkerProcess start(int place, String id, WorkerSpec size) {
    LaunchOptions sized = slurm.cores(size.cores()).memory(size.memory()).gpus(size.gpus()).options;
    String key = Objects.requireNonNull(network.tls()).keyStore().toString();
    Path ticket = folder.resolve(id + ".ticket");
    try {
      Files.write(
          ticket, WorkerTicket.of(WorkerTicket.Kind.SLURM, id, network, key, sized).toBytes());
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
    // The script opens its own log, since sbatch would read a path as a pattern.
    List<String> options =
        new ArrayList<>(
            List.of(
                "--partition=" + slurm.partition,
                "--nodes=1",
                "--ntasks=1",
                "--output=/dev/null",
                "--no-requeue"));
    options.addAll(sizes.optionsFor(size));
    options.addAll(sized.arguments);
    Path log = folder.resolve(id + ".log");
    String submitted;
    try {
      submitted = commands.submit(options, script(ticket, log, sized));
    } catch (GooseException e) {
      mayHaveStrays = true; // An sbatch that timed out may have queued it all the same.
      throw e;
    }
    boolean onePartition = !slurm.partition.contains(",");
    var job = new SlurmJob(commands, submitted, log, onePartition, System::nanoTime);
    jobs.add(job);
    metHopelessJob = false;
    Node.LOG.log(Level.INFO, job + " is queued, with " + String.join(" ", sizes.optionsFor(size)));
    listSoon();
    return job;
  }

  @Override
  public void refresh(boolean soon) {
    mayHaveStrays |= jobs.removeIf(job -> job.ending() != null);
    if (soon) {
      listSoon();
    }
    if ((jobs.isEmpty() && !mayHaveStrays)
        || System.nanoTime() - listedAt < betweenListings.toNanos()) {
      return;
    }
    try {
      Map<String, Status> listed = commands.list();
      jobs.forEach(job -> job.update(listed.get(job.id)));
      metHopelessJob |= jobs.stream().anyMatch(SlurmJob::isGivenUp);
      tellReasons(listed);
      cancelStrays(listed);
    } catch (GooseException e) {
      Node.LOG.log(Level.WARNING, "Could not reach Slurm's queue, for now: " + e.getMessage());
    }
    listedAt = System.nanoTime();
    Duration longer = betweenListings.multipliedBy(3).dividedBy(2);
    betweenListings = longer.compareTo(LATEST_LISTING) < 0 ? longer : LATEST_LISTING;
  }

  @Override
  public void close() {
    watchdog.close();
  }

  private void cancelStrays(Map<String, Status> listed) {
    List<String> wanted =
        jobs.stream().filter(job -> job.ending() == null).map(job -> job.id).toList();
    List<String> strays = SlurmCommands.straysIn(listed, wanted);
    mayHaveStrays = !strays.isEmpty();
    strays.forEach(commands::cancel);
  }

  private void listSoon() {
    if (betweenListings.compareTo(SOONEST_LISTING) > 0 || jobs.size() == 1) {
      betweenListings = SOONEST_LISTING;
      listedAt = System.nanoTime();
    }
  }

  /** Says why jobs are waiting, whenever that changes. */
  private void tellReasons(Map<String, Status> listed) {
    String reasons =
        listed.values().stream()
            .filter(Status::isPending)
            .map(Status::reason)
            .filter(reason -> !reason.equals("None"))
            .distinct()
            .sorted()
            .collect(Collectors.joining("; "));
    if (!reasons.isEmpty() && !reasons.equals(reasonsTold)) {
      Node.LOG.log(Level.INFO, "Workers are waiting in %s, for: %s".formatted(slurm, reasons));
    }
    reasonsTold = reasons;
  }

  private String script(Path ticket, Path log, LaunchOptions options) {
    return """
    #!/bin/sh
    [ -r %1$s ] || exit %2$d
    exec >>%3$s 2>&1
    %4$s
    jar=%5$s name=$SLURMD_NODENAME-$SLURM_JOB_ID
    exec %6$s <%1$s
    """
        .formatted(
            quote(ticket),
            SlurmJob.NO_FOLDER_EXIT,
            quote(log),
            WorkerScript.prepare(options),
            quote(jar),
            WorkerScript.command(options));
  }

  private static GooseException cannotWrite(Path place, IOException cause) {
    return new GooseException(
        "Could not write the workers' files to %s: %s. %s"
            .formatted(place, cause, UserFolder.ADVICE),
        cause);
  }
}
