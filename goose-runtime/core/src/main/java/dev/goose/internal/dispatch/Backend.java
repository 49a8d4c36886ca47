package dev.goose.internal.dispatch;

import dev.goose.graph.Needs;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.store.Handle;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.Demand;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** How one kind of executor runs passes. It serves any number at once. Thread-safe. */
public interface Backend extends AutoCloseable {
  /** Returns some workers as an optimiser sees them, with the overhead as measured so far. */
  Cluster cluster(List<WorkerSpec> workers);

  /** Returns the workers that there are, once there is one, as an optimiser sees them. */
  default Cluster cluster() {
    return cluster(awaitWorkers(Set.of(), DemandBuilder::forAnyWorker, () -> false));
  }

  /**
   * Returns what each worker can hold, once there is one.
   *
   * @param needs what to wait for too, if more workers are sure to come
   * @param expected what to ask for meanwhile, of an executor that starts workers
   * @throws java.util.concurrent.CancellationException if the run is cancelled meanwhile
   */
  List<WorkerSpec> awaitWorkers(
      Set<Needs> needs, Supplier<Demand> expected, BooleanSupplier cancelled);

  /** Returns how to get a worker for a task that none can hold. */
  String adviceOnNeeds();

  /**
   * Runs a started pass until it ends. An interrupt cancels it, and stays set. It returns promptly
   * even if tasks that it no longer needs go on running.
   */
  void execute(Pass pass);

  /**
   * Returns a handle in this JVM, with a hold for the caller, to a value that a completed pass has
   * left. If it cannot be had, it ends the pass's status, and what it returns means nothing.
   */
  default Object fetch(Pass pass, Object handle) {
    Handle.retain(handle);
    return handle;
  }

  /** Ends a pass, however it went, once the values that the run no longer needs are let go. */
  default void endPass(Pass pass) {}

  /**
   * Frees what other JVMs keep for a run.
   *
   * @throws IllegalStateException if a resource could not be closed there
   */
  default void closeRun(RunContext run) {}

  /** Closes the executor. */
  @Override
  void close();
}
