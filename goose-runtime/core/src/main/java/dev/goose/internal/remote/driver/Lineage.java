package dev.goose.internal.remote.driver;

import dev.goose.internal.remote.protocol.PassDescription;
import dev.goose.internal.schedule.JobSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A slice that ran, with the handles that it read and wrote. It keeps none of their values alive.
 */
final class Lineage {
  /** A value that the slice left on its worker. */
  record Output(int register, RemoteValue value) {}

  /**
   * What it takes to run the slice again.
   *
   * @param calls how many of the slice's calls were made
   * @param description the pass that first ran it
   */
  record Recipe(JobSlice slice, int calls, List<Object> inputs, PassDescription description) {
    /** Visits the remote values that it read. */
    void forEachInput(Consumer<RemoteValue> visit) {
      inputs.forEach(input -> RemoteValue.forEachIn(input, visit));
    }
  }

  /** It is filled before any of them is handed on. */
  final List<Output> outputs = new ArrayList<>();

  /** How many have read, or are reading, anything that it wrote. */
  final AtomicInteger uses = new AtomicInteger();

  /** Null once the {@link LineageLimit} has dropped it. */
  volatile @Nullable Recipe recipe;

  Lineage(Recipe recipe) {
    this.recipe = recipe;
  }
}
