package dev.goose.ignite;

import dev.goose.Goose;
import dev.goose.IdleWorkersTest;

/** The tests of moving calls, unchanged, on two worker JVMs. */
class ClusterIdleWorkersTest extends IdleWorkersTest {
  @Override
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder.executor(SharedCluster.twoWorkers());
  }
}
