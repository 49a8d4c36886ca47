package dev.goose.spark;

import dev.goose.Goose;
import dev.goose.RandomPipelineTest;
import java.nio.file.Path;
import java.time.Duration;

/** The property test, unchanged, on Spark. */
class SparkRandomPipelineTest extends RandomPipelineTest {
  @Override
  protected int seeds() {
    return Integer.getInteger("goose.seeds", 2);
  }

  @Override
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder.executor(LocalSpark.cluster());
  }

  @Override
  protected Duration slowCall() {
    return Duration.ofMillis(40);
  }

  @Override
  protected Path workersScratch() {
    return LocalSpark.SCRATCH;
  }
}
