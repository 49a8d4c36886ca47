package dev.goose.internal.execute;

import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.memory.Heap;
import dev.goose.internal.program.Operation;
import org.jspecify.annotations.Nullable;

/** Recognises an attempt that ran out of memory, and says why that is final. */
final class OutOfMemory {
  private static final int DEEPEST_CAUSE = 16;

  private OutOfMemory() {}

  /** Returns the error behind a failure, as behind one of a future or a parallel stream. */
  static @Nullable OutOfMemoryError behind(Throwable failure) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++) {
      if (cause instanceof OutOfMemoryError error) {
        return error;
      }
      cause = cause.getCause();
    }
    return null;
  }

  /**
   * Returns the error that an attempt is to fail with.
   *
   * @param allocated what it had allocated when it failed
   */
  static OutOfMemoryError explain(OutOfMemoryError cause, Attempt in, double allocated) {
    double inputs = in.inputs.bytes();
    long held = Heap.JVM.heldBesideCalls();
    String why =
        in.alone
            ? "It ran out of memory even when it ran alone, and so needs more than the %s that was free. It had allocated %s, and its inputs take %s."
                .formatted(
                    bytes((double) Math.max(0, Heap.SIZE - held)), bytes(allocated), bytes(inputs))
            : in.step.operation() instanceof Operation.Call call
                    && call.effect()
                    && call.policy().retries() == 0
                ? "It ran out of memory after allocating %s. It returns nothing, so it is run again only if it allows retries."
                    .formatted(bytes(allocated))
                : "It ran out of memory after allocating %s, and is not run again, since it may have changed an argument."
                    .formatted(bytes(allocated));
    var explained =
        new OutOfMemoryError(
            "%s. %s The heap is %s; give Java more with -Xmx, or split the task's work among more keys.%s"
                .formatted(
                    cause.getMessage(), why, bytes((double) Heap.SIZE), Heap.JVM.obstacles()));
    explained.setStackTrace(cause.getStackTrace());
    return explained;
  }

  private static String bytes(double bytes) {
    return Quantities.formatBytes(bytes);
  }
}
