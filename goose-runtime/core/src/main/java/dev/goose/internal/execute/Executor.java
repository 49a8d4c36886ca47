package dev.goose.internal.execute;

import dev.goose.internal.store.Handle;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Carries jobs from a scheduler to job runners. It serves any number of passes at once. */
public interface Executor extends AutoCloseable {
  /** Returns what to plan for, with the overhead as measured so far. */
  Cluster cluster();

  /** Returns what each kind of worker can hold. */
  List<WorkerSpec> workers();

  /**
   * Waits until there is a worker to plan a pass for, or fails.
   *
   * @throws java.util.concurrent.CancellationException if the run is cancelled meanwhile
   */
  default void awaitWorkers(BooleanSupplier cancelled) {}

  /**
   * Runs a started pass until its verdict is reached. An interrupt cancels it, and stays set. It
   * returns promptly even if tasks that it no longer needs go on running.
   */
  void execute(Pass pass);

  /**
   * Returns a handle in this JVM, with a hold for the caller, to a value that a completed pass has
   * left. If it cannot be had, it ends the pass's verdict, and what it returns means nothing.
   */
  default Object fetch(Pass pass, Object handle) {
    Handle.retain(handle);
    return handle;
  }

  /** Ends a pass, however it went, once the values that the run no longer needs are let go. */
  default void conclude(Pass pass) {}

  @Override
  void close();
}
