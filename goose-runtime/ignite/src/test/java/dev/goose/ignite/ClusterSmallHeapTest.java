package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.SmallHeapTest;
import dev.goose.flow.Blueprint;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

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

  @Test
  void aResultThatHoldsAGatherLargerThanTheHeapIsRefused() {
    var pipeline = Blueprint.builder("P");
    var keys = pipeline.task("keys").returns(in -> IntStream.range(0, 60).boxed().toList());
    var block = pipeline.task("block").each(keys).returns(in -> new double[1_000_000]);
    var same = pipeline.task("same").reads(block).returns(in -> in.get(0));

    try (Goose goose = placed(Goose.builder().withoutHistory()).build()) {
      var failure =
          assertThrows(GooseException.class, () -> goose.run(pipeline.build().bind(), same));

      assertThat(failure)
          .hasMessageThat()
          .containsMatch("'same' cannot travel.*too large for the heap");
    }
  }
}
