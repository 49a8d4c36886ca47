package dev.goose.ignite;

import dev.goose.ExecutorTest;
import dev.goose.Goose;

/** The executor suite, unchanged, on two worker JVMs. */
class ClusterExecutorTest extends ExecutorTest {
  @Override
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder.executor(SharedCluster.twoWorkers());
  }
}
