package dev.goose.ignite;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Where {@link IgniteCluster#launch} starts workers, and what they are like. It is immutable: each
 * method returns a changed copy.
 *
 * @param <M> the kind of machines
 */
public abstract sealed class Machines<M extends Machines<M>> permits Slurm, Ssh {
  final LaunchOptions options;

  Machines(LaunchOptions options) {
    this.options = options;
  }

  /** Gives every worker this many cores. */
  public final M cores(int cores) {
    atLeast(1, "cores", cores);
    return with(copy -> copy.cores = cores);
  }

  /** Gives every worker a heap of this many bytes, which tasks that declare memory share. */
  public final M memory(long bytes) {
    atLeast(LaunchOptions.LEAST_HEAP, "memory, in bytes,", bytes);
    return with(copy -> copy.memory = bytes);
  }

  /** Gives every worker this many GPUs. */
  public final M gpus(int gpus) {
    atLeast(0, "gpus", gpus);
    return with(copy -> copy.gpus = gpus);
  }

  /** Adds labels that every worker has, for tasks to require. */
  public final M labels(String... labels) {
    return with(copy -> copy.labels = joined(copy.labels, "A label", labels));
  }

  /**
   * Names the {@code java} program on the workers' machines. By default it is the first with this
   * JVM's release of: this JVM's own path, {@code $JAVA_HOME/bin/java}, and {@code java}.
   */
  public final M java(String program) {
    return with(copy -> copy.java = text("The path of java", program));
  }

  /** Adds options for the workers' JVMs. Each is one argument. */
  public final M javaOptions(String... arguments) {
    return with(copy -> copy.javaOptions = joined(copy.javaOptions, "An option", arguments));
  }

  /** Names the workers' folder for files. By default it is their {@code $TMPDIR}, or /tmp. */
  public final M scratch(String folder) {
    return with(copy -> copy.scratch = text("The scratch folder", folder));
  }

  /**
   * Names the address of this machine that the driver listens on. By default it is the one that has
   * the route to the workers' machines.
   */
  public final M driverAddress(String host) {
    return with(copy -> copy.driverAddress = text("The driver's address", host));
  }

  /**
   * Has every node take a port among the 20 from this one, and another among the 100 from 400 below
   * it, for a firewall's sake. By default each takes any that are free.
   */
  public final M port(int first) {
    var unused = Network.loopback(first); // It refuses one that is out of range.
    return with(copy -> copy.port = first);
  }

  /** Sets how long a worker is kept once the runs could do without it. By default, a minute. */
  public final M keepIdle(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("keepIdle must not be negative, but is " + time);
    }
    return with(copy -> copy.keepIdle = time);
  }

  abstract M withOptions(LaunchOptions changed);

  /** Checks that workers can be started, and returns what starts them. */
  abstract Launcher open();

  final M with(Consumer<LaunchOptions> change) {
    LaunchOptions copy = options.copy();
    change.accept(copy);
    return withOptions(copy);
  }

  final M withArguments(String... more) {
    return with(copy -> copy.arguments = joined(copy.arguments, "An option", more));
  }

  /** Refuses what cannot be an argument of a program. */
  static String text(String what, String text) {
    if (text.isEmpty() || text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(what + " must not be empty, or hold the character NUL");
    }
    return text;
  }

  static void atLeast(long least, String name, long value) {
    if (value < least) {
      throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
    }
  }

  private static List<String> joined(List<String> earlier, String what, String... more) {
    return Stream.concat(earlier.stream(), Stream.of(more).map(each -> text(what, each))).toList();
  }
}
