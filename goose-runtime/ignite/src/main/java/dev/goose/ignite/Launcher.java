package dev.goose.ignite;

import dev.goose.plan.WorkerSpec;
import java.util.List;

/** One way to start workers. Only its {@link WorkerPool}'s thread uses it, until it is closed. */
interface Launcher extends AutoCloseable {
  /** Returns a size of worker. */
  static WorkerSpec spec(int cores, long memory, int gpus, List<String> labels) {
    return new WorkerSpec("worker", cores, memory, gpus, labels, 1, 1, false);
  }

  /** Returns where the driver is to listen, and its key. */
  Network network();

  /** Returns how many workers there can be at once. Each has a place, numbered from 0. */
  int places();

  /** Returns whether a place is worth trying, given those of the workers that did not join. */
  default boolean mayTry(int place, List<Integer> failed) {
    return !failed.contains(place);
  }

  /** Returns the most that one worker could have. */
  WorkerSpec largest();

  /** Returns the least that a worker will have, if it is started to meet a shortage. */
  WorkerSpec sizeFor(Shortage shortage);

  /**
   * Starts a worker, or queues it, and returns promptly.
   *
   * @param id what it is to tell the driver when it joins
   * @throws dev.goose.GooseException if it is refused
   */
  WorkerProcess start(int place, String id, WorkerSpec size);

  /**
   * Finds out what has become of the workers, if it is time to.
   *
   * @param soon whether one has just left the cluster
   */
  default void refresh(boolean soon) {}

  /** Ends all its workers, and deletes what it made for them. */
  @Override
  void close();
}
