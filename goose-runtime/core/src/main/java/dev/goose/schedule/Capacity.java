package dev.goose.schedule;

import dev.goose.graph.Needs;
import dev.goose.plan.WorkerSpec;

/**
 * What a worker has free, over all the runs that share it. Each batch of jobs takes one core, and a
 * call takes whatever it needs beyond that. Its executor guards it.
 */
public final class Capacity {
  private final int cores;
  private int freeCores;
  private long freeMemory;
  private int freeGpus;

  /** Starts with everything free. */
  public Capacity(WorkerSpec spec) {
    cores = spec.cores();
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

  int cores() {
    return cores;
  }

  /** Returns whether there are the cores for a call, which may already be running on one. */
  boolean hasCores(Needs needs, boolean running) {
    return freeCores >= needs.cpus() - (running ? 1 : 0);
  }

  boolean hasMemoryAndGpus(Needs needs) {
    return freeMemory >= needs.memory() && freeGpus >= needs.gpus();
  }

  /** Takes, or with a sign of -1 gives back, what a call needs beyond its batch's core. */
  void take(Needs needs, int sign) {
    freeCores -= sign * (needs.cpus() - 1);
    freeMemory -= sign * needs.memory();
    freeGpus -= sign * needs.gpus();
  }
}
