package dev.goose.spark;

import dev.goose.ExecutorTest;
import dev.goose.Goose;

/** The executor suite, unchanged, on Spark. */
class SparkExecutorTest extends ExecutorTest {
  @Override
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder.executor(LocalSpark.cluster());
  }
}
