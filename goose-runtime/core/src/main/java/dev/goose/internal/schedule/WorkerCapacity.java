package dev.goose.internal.schedule;

import dev.goose.graph.Needs;
import dev.goose.plan.WorkerSpec;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a worker has free, over all the runs that share it. Each batch of jobs takes one core, and a
 * call takes whatever it needs beyond that. A wait is in no batch, and takes none. The dispatcher
 * guards it.
 */
public final class WorkerCapacity {
  /** A worker's own disk: the bytes that its files should stay under, and what they take now. */
  public record Disk(long budget, LongSupplier bytes) {}

  /** Its disk, unless it shares the run's scratch space. */
  final @Nullable Disk disk;

  private final WorkerSpec spec;
  private int freeCores;
  private long freeMemory;
  private int freeGpus;

  /** Starts with everything free. */
  public WorkerCapacity(WorkerSpec spec, @Nullable Disk disk) {
    this.spec = spec;
    this.disk = disk;
    freeCores = spec.cores();
    freeMemory = spec.memory();
    freeGpus = spec.gpus();
  }

  /** Returns whether another batch could start. */
  public boolean hasFreeCore() {
    return freeCores > 0;
  }

  /** Takes the core that a batch runs on. */
  public void takeCore() {
    freeCores--;
  }

  /** Gives back the core that a batch ran on. */
  public void returnCore() {
    freeCores++;
  }

  /** Returns what an action gives while all the cores count as free, whoever has them. */
  public <T extends @Nullable Object> T withAllCoresFree(Supplier<T> action) {
    int added = spec.cores() - freeCores;
    freeCores += added;
    try {
      return action.get();
    } finally {
      freeCores -= added;
    }
  }

  /** Returns how many more batches could start. */
  public int freeCores() {
    return freeCores;
  }

  int cores() {
    return spec.cores();
  }

  /** Returns whether there are the cores for a call, which may already be running on one. */
  boolean hasCores(Needs needs, boolean running) {
    return needs.waits() || freeCores >= needs.cpus() - (running ? 1 : 0);
  }

  /** Returns whether it has all that a call needs free, but perhaps for the cores. */
  boolean hasRoom(Needs needs) {
    return spec.fits(needs) && freeMemory >= needs.memory() && freeGpus >= needs.gpus();
  }

  /** Takes, or with a sign of -1 gives back, what a call needs beyond its batch's core. */
  void take(Needs needs, int sign) {
    freeCores -= sign * Math.max(0, needs.cpus() - 1);
    freeMemory -= sign * needs.memory();
    freeGpus -= sign * needs.gpus();
  }
}
