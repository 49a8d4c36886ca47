package dev.goose.internal.remote.driver;

import dev.goose.internal.remote.protocol.PassDescription;
import dev.goose.internal.schedule.JobSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * A slice that ran, with the handles that it read and wrote. It keeps none of their values alive.
 */
final class Lineage {
  /** A value that the slice left on its worker. */
  record Output(int register, RemoteValue value) {}

  final JobSlice slice;

  /** How many of the slice's calls were made. */
  final int calls;

  final List<Object> inputs;

  /** The pass that first ran it. */
  final PassDescription description;

  /** It is filled before any of them is handed on. */
  final List<Output> outputs = new ArrayList<>();

  /** How many have read, or are reading, anything that it wrote. */
  final AtomicInteger uses = new AtomicInteger();

  Lineage(JobSlice slice, int calls, List<Object> inputs, PassDescription description) {
    this.slice = slice;
    this.calls = calls;
    this.inputs = inputs;
    this.description = description;
  }

  /** Visits the remote values that it read. */
  void forEachInput(Consumer<RemoteValue> visit) {
    inputs.forEach(input -> RemoteValue.forEachIn(input, visit));
  }
}
