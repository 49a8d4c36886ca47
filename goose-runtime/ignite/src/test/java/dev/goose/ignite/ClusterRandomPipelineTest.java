package dev.goose.ignite;

import dev.goose.Goose;
import dev.goose.RandomPipelineTest;
import java.nio.file.Path;
import java.time.Duration;

/** The property test, unchanged, on two worker JVMs. */
class ClusterRandomPipelineTest extends RandomPipelineTest {
  @Override
  protected int seeds() {
    return Integer.getInteger("goose.seeds", 8);
  }

  @Override
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder.executor(SharedCluster.twoWorkers());
  }

  @Override
  protected Duration slowCall() {
    return Duration.ofMillis(40);
  }

  @Override
  protected Path workersScratch() {
    return SharedCluster.SCRATCH;
  }
}
