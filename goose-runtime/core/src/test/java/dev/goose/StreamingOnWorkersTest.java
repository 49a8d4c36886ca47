package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.goose.flow.Flow;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Observed values stream on workers, and stay there. */
class StreamingOnWorkersTest extends StreamingFixture {
  private static final int VALUE_BYTES = 200_000;

  private InProcessCluster cluster;

  @BeforeEach
  void startWorkers() {
    cluster = new InProcessCluster(folder.resolve("workers"), 2);
  }

  @AfterEach
  void stopWorkers() {
    cluster.close();
  }

  @Override
  Goose.Builder placed(Goose.Builder builder) {
    return builder.executor(cluster.driver());
  }

  @Test
  void aValueThatIsLostAndComesOutDifferentlyIsNotStoredUnderItsFirstDigest() throws IOException {
    pipeline
        .task("ticks")
        .each("days")
        .reads("source")
        .returns(in -> new int[] {read(in.get(1), in.get(0))});
    pipeline.task("summary").each("ticks").cache().returns(in -> in.<int[]>get(0)[0]);
    sum("summary");
    Flow<Object> flow = flow();
    AtomicBoolean lost = new AtomicBoolean();
    onSuccess =
        call -> {
          if (call.equals("ticks[7]") && !lost.getAndSet(true)) {
            assertDoesNotThrow(() -> set(7, 107));
            cluster.replaceWorkers();
          }
        };

    assertThat(run(flow)).isEqualTo(TOTAL + 100);
    set(7, 7);
    assertThat(run(flow)).isEqualTo(TOTAL);
    assertThat(callsOf("summary")).containsExactly("summary[7]");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, Long.MAX_VALUE})
  void noObservedValueTravelsToTheDriver(long held) {
    mostHeldBytes = held;
    pipeline
        .task("ticks")
        .each("days")
        .reads("source")
        .returns(in -> new byte[VALUE_BYTES + read(in.get(1), in.get(0))]);
    pipeline
        .task("summary")
        .each("ticks")
        .cache()
        .returns(in -> in.<byte[]>get(0).length - VALUE_BYTES);
    sum("summary");
    Flow<Object> flow = flow();

    for (int misses : new int[] {DAYS, 0}) {
      long before = cluster.bytesToDriver();
      assertThat(run(flow)).isEqualTo(TOTAL);
      assertThat(callsOf("summary")).hasSize(misses);
      assertThat(cluster.bytesToDriver() - before).isLessThan(VALUE_BYTES);
    }
  }
}
