package dev.goose.ignite;

import static java.util.Objects.requireNonNullElse;

import dev.goose.graph.Needs;
import dev.goose.ignite.SlurmCommands.Host;
import dev.goose.plan.WorkerSpec;
import java.util.ArrayList;
import java.util.List;

/** Chooses the cores, memory and GPUs of a job, within what the user and the nodes allow. */
final class SlurmSizes {
  /** Small jobs fit the gaps in a busy cluster, and so start sooner. */
  private static final int MOST_CORES = 8;

  private static final long LEAST_HEAP_PER_CORE = 1L << 30;

  /** Outside its heap, a JVM takes this and a quarter of the heap's size. */
  private static final long OUTSIDE_HEAP = 384L << 20;

  private final List<Host> hosts;
  private final LaunchOptions options;

  SlurmSizes(List<Host> hosts, LaunchOptions options) {
    this.hosts = hosts;
    this.options = options;
  }

  WorkerSpec largest() {
    return Launcher.spec(
        requireNonNullElse(options.cores, hosts.stream().mapToInt(Host::cores).max().orElse(1)),
        requireNonNullElse(options.memory, largestHeap(1)),
        requireNonNullElse(options.gpus, Integer.MAX_VALUE),
        options.labels);
  }

  WorkerSpec sizeFor(Shortage shortage) {
    Needs least = shortage.least();
    int gpus = requireNonNullElse(options.gpus, least.gpus());
    long perCore = Math.max(LEAST_HEAP_PER_CORE, shortage.memoryPerCore());
    int cores = requireNonNullElse(options.cores, coresFor(shortage, gpus, perCore));
    long heap = Math.max(least.memory(), Math.min(cores * perCore, largestHeap(cores)));
    return Launcher.spec(cores, requireNonNullElse(options.memory, heap), gpus, options.labels);
  }

  /** Returns what {@code sbatch} is told of a job's size. */
  List<String> optionsFor(WorkerSpec size) {
    List<String> asked = new ArrayList<>(List.of("--cpus-per-task=" + size.cores()));
    if (largestHeap(1) != Long.MAX_VALUE) {
      asked.add("--mem=" + ((size.memory() + size.memory() / 4 + OUTSIDE_HEAP) >> 20) + "M");
    }
    if (size.gpus() > 0) {
      asked.add("--gres=gpu:" + size.gpus());
    }
    return asked;
  }

  private int coresFor(Shortage shortage, int gpus, long perCore) {
    int cores = Math.min(Math.min(MOST_CORES, largest().cores()), Math.max(gpus, shortage.cores()));
    while (options.memory == null && cores > 1 && cores * perCore > largestHeap(cores)) {
      cores--;
    }
    int forEachCall = Math.max(1, shortage.least().cpus());
    return Math.max(1, cores / forEachCall) * forEachCall;
  }

  /**
   * Returns the heap that fits a node with some cores. There is no limit if none gives its memory.
   */
  private long largestHeap(int cores) {
    long memory =
        hosts.stream()
            .filter(host -> host.cores() >= cores)
            .mapToLong(Host::memory)
            .max()
            .orElse(0);
    long heap = (memory - OUTSIDE_HEAP) / 5 * 4;
    return heap < LaunchOptions.LEAST_HEAP ? Long.MAX_VALUE : heap;
  }
}
