package dev.goose.ignite;

import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Workers that are jobs in a Slurm queue. The driver must be where {@code sbatch} works, and the
 * nodes must see its user's home folder.
 *
 * <pre>{@code
 * Goose.on(IgniteCluster.launch(Slurm.partition("short").upTo(20).account("physics")))
 * }</pre>
 */
public final class Slurm extends Machines<Slurm> {
  private static final int DEFAULT_MOST_WORKERS = 4;

  private static final Pattern LONG_OPTION =
      Pattern.compile("--(\\w[\\w-]*)(=.*)?", Pattern.DOTALL);

  /** The options that would leave GOOSE wrong about its jobs, and why. */
  private static final NavigableMap<String, String> REFUSED =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("cpus-per-task", "use cores()"),
              Map.entry("mem", "use memory()"),
              Map.entry("mem-per-cpu", "use memory()"),
              Map.entry("mem-per-gpu", "use memory()"),
              Map.entry("partition", "use Slurm.partition()"),
              Map.entry("job-name", "GOOSE finds its jobs by their name"),
              Map.entry("array", "each worker is one job; use upTo()"),
              Map.entry("nodes", "each worker has one node; use upTo()"),
              Map.entry("ntasks", "each worker is one task; use upTo() or cores()"),
              Map.entry("clusters", "set SLURM_CLUSTERS, which squeue and scancel read too"),
              Map.entry("wrap", "GOOSE writes the script"),
              Map.entry("wait", "GOOSE watches its jobs itself")));

  final String partition;
  final int mostWorkers;

  private Slurm(String partition, int mostWorkers, LaunchOptions options) {
    super(options);
    this.partition = partition;
    this.mostWorkers = mostWorkers;
  }

  /** Returns up to four workers in a partition, or in any of several that commas separate. */
  public static Slurm partition(String name) {
    return new Slurm(text("A partition's name", name), DEFAULT_MOST_WORKERS, new LaunchOptions());
  }

  /** Sets the most workers to have at once, queued or running. */
  public Slurm upTo(int workers) {
    atLeast(1, "upTo", workers);
    return new Slurm(partition, workers, options);
  }

  /** Charges the jobs to an account. */
  public Slurm account(String name) {
    return withArguments("--account=" + text("An account's name", name));
  }

  /**
   * Sets each job's time limit, which is rounded up to minutes. By default it is the partition's. A
   * worker that nears it hands its values to the driver and is replaced, so it need only be well
   * over the longest call.
   */
  public Slurm timeLimit(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new IllegalArgumentException("The time limit must be positive, but is " + limit);
    }
    return withArguments("--time=" + (limit.minusNanos(1).toMinutes() + 1));
  }

  /** Adds options for {@code sbatch}, each as {@code --name} or {@code --name=value}. */
  public Slurm options(String... arguments) {
    for (String argument : arguments) {
      Matcher option = LONG_OPTION.matcher(argument);
      if (!option.matches()) {
        throw new IllegalArgumentException(
            "An option for sbatch must be --name or --name=value, but is '" + argument + "'");
      }
      // sbatch takes the start of a name for the whole.
      Map.Entry<String, String> refused = REFUSED.ceilingEntry(option.group(1));
      if (refused != null && refused.getKey().startsWith(option.group(1))) {
        throw new IllegalArgumentException(
            "sbatch cannot be given --%s: %s".formatted(refused.getKey(), refused.getValue()));
      }
    }
    return withArguments(arguments);
  }

  @Override
  public String toString() {
    return "Slurm's partition '" + partition + "'";
  }

  @Override
  Slurm withOptions(LaunchOptions changed) {
    return new Slurm(partition, mostWorkers, changed);
  }

  @Override
  Launcher open() {
    return new SlurmLauncher(this);
  }
}
