package dev.goose.ignite;

import dev.goose.ChangedArgumentTest;
import dev.goose.Goose;

/** The checks of arguments, unchanged, on two worker JVMs. */
class ClusterChangedArgumentTest extends ChangedArgumentTest {
  @Override
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder.executor(SharedCluster.twoWorkers());
  }
}
