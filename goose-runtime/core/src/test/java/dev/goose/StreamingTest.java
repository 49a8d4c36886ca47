package dev.goose;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.flow.Flow;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

/** Observed values stream on this machine. */
class StreamingTest extends StreamingFixture {
  private static final Unseen<Queue<WeakReference<Object>>> MADE = new Unseen<>();
  private static final Map<Integer, Integer> SIDE_CHANNEL = new ConcurrentHashMap<>();
  private static final Map<Integer, Integer> MEMO = new ConcurrentHashMap<>();

  @Override
  Goose.Builder placed(Goose.Builder builder) {
    return builder.threads(2);
  }

  @Test
  void fewValuesAreOnTheHeapAtOnce() {
    pipeline.resource("database", in -> "connection");
    pipeline
        .task("ticks")
        .each("days")
        .reads("database")
        .returns(
            in -> {
              if (in.<Integer>get(0) % (DAYS / 2) == DAYS / 2 - 1) {
                List<WeakReference<Object>> earlier = List.copyOf(MADE.get());
                System.gc();
                assertThat(earlier.stream().filter(made -> made.get() != null).count()).isAtMost(2);
              }
              int[] ticks = {in.get(0)};
              MADE.get().add(new WeakReference<>(ticks));
              return ticks;
            });
    pipeline.task("summary").each("ticks").cache().returns(in -> in.<int[]>get(0)[0]);
    sum("summary");
    Flow<Object> flow = flow();

    for (int misses : new int[] {DAYS, 0}) {
      MADE.set(new ConcurrentLinkedQueue<>());
      assertThat(run(flow)).isEqualTo(TOTAL);
      assertThat(MADE.get()).hasSize(DAYS);
      assertThat(callsOf("summary")).hasSize(misses);
    }
  }

  @Test
  void aStaticFieldThatAnObservedTaskSetsIsInItsReadersKeys() throws IOException {
    pipeline
        .task("ticks")
        .each("days")
        .reads("source")
        .returns(
            in -> {
              int value = read(in.get(1), in.get(0));
              if (value < 0) {
                SIDE_CHANNEL.put(in.get(0), value);
              }
              return in.get(0);
            });
    pipeline
        .task("summary")
        .each("ticks")
        .cache()
        .returns(in -> SIDE_CHANNEL.getOrDefault(in.<Integer>get(0), 0));
    sum("summary");
    Flow<Object> flow = flow();

    for (int value : new int[] {0, -1, -2, 0, -1}) {
      SIDE_CHANNEL.clear();
      set(7, value);
      assertThat(run(flow)).isEqualTo(value);
    }
    assertThat(callsOf("summary")).isEmpty();
  }

  @Test
  void aStaticFieldThatOnlyTheReaderFillsCostsNoHit() {
    pipeline.task("ticks").each("days").reads("source").returns(in -> read(in.get(1), in.get(0)));
    pipeline
        .task("summary")
        .each("ticks")
        .cache()
        .returns(in -> MEMO.computeIfAbsent(in.get(0), value -> value));
    sum("summary");
    Flow<Object> flow = flow();

    for (int misses : new int[] {DAYS, 0}) {
      MEMO.clear();
      assertThat(run(flow)).isEqualTo(TOTAL);
      assertThat(callsOf("summary")).hasSize(misses);
    }
  }
}
