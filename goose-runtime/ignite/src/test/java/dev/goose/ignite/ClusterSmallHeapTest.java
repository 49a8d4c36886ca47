package dev.goose.ignite;

import dev.goose.Goose;
import dev.goose.SmallHeapTest;
import java.nio.file.Path;

/** The tests of work larger than the heap, on two workers of 300 MB. */
class ClusterSmallHeapTest extends SmallHeapTest {
  @Override
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder.executor(SharedCluster.twoWorkers());
  }

  @Override
  protected Path workersScratch() {
    return SharedCluster.SCRATCH;
  }
}
