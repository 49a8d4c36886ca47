package dev.goose.spark;

import dev.goose.Goose;
import dev.goose.IdleWorkersTest;

/** The tests of moving calls to idle workers, unchanged, on Spark. */
class SparkIdleWorkersTest extends IdleWorkersTest {
  @Override
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder.executor(LocalSpark.cluster());
  }
}
