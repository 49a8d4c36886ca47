package dev.goose.internal.remote.driver;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.internal.program.Keys;
import dev.goose.internal.schedule.JobSlice;
import dev.goose.internal.store.Gathered;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LineageLimitTest {
  private final LineageLimit limit = new LineageLimit(100_000);

  @Test
  void theOldestRecipesGoOnceTheLimitIsPassed() {
    List<Lineage> all = Stream.generate(this::add).limit(100).toList();

    List<Boolean> kept = all.stream().map(lineage -> lineage.recipe != null).toList();
    assertThat(kept).isInOrder();
    assertThat(kept.stream().filter(each -> each).count()).isEqualTo(22);
  }

  @Test
  void aGatherCountsByItsCellsButOnlyOnce() {
    Lineage oldest = add();
    Gathered shared = gatherOf(1_000);
    for (int reader = 0; reader < 5; reader++) {
      add(shared);
    }
    assertThat(oldest.recipe).isNotNull();

    add(gatherOf(1_000));

    assertThat(oldest.recipe).isNull();
  }

  private static Gathered gatherOf(int cells) {
    List<Integer> numbers = IntStream.range(0, cells).boxed().toList();
    return Gathered.of(List.of(Keys.of("keys", numbers, false)), numbers.toArray(), false);
  }

  /** Adds a lineage of about 4,400 bytes, besides its inputs. */
  private Lineage add(Object... inputs) {
    var slice =
        new JobSlice(
            new int[1_000],
            new int[2],
            1,
            new int[0],
            1,
            List.of(),
            new int[1],
            Map.of(),
            Map.of());
    var recipe = new Lineage.Recipe(slice, 1, List.of(inputs), null);
    Lineage lineage = new Lineage(recipe);
    limit.add(lineage, recipe);
    return lineage;
  }
}
