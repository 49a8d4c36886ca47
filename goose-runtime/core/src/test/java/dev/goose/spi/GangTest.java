package dev.goose.spi;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.Probe;
import dev.goose.TaskFailedException;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Brief jobs that depend on each other go ahead together, and give what they would one by one. */
@Timeout(60)
class GangTest {
  private static final int WIDTH = 4;
  private static final int STEPS = 100;

  @TempDir Path folder;

  /** What happens in one cell of a graph, besides its sum. */
  private interface Incident extends Serializable {
    void at(int step, int column) throws Exception;
  }

  @Test
  void aStencilTakesFarFewerRoundTripsThanItHasSteps() {
    MortalWorkers workers = new MortalWorkers(folder, 2, 1);
    try (Goose goose = settings(workers).build()) {
      runStencil(goose, 1, (step, column) -> {}); // The first also loads classes.
      workers.jobs.set(0);

      assertThat(runStencil(goose, 1, (step, column) -> {})).isEqualTo(stencilByHand());
      assertThat(workers.jobs.get()).isLessThan(STEPS);
    }
  }

  @Test
  void valuesOfAnySizeAndAnyFusionGiveTheSameSum() {
    for (int seed = 0; seed < 6; seed++) {
      MortalWorkers workers = new MortalWorkers(folder, 2 + seed % 2, 1 + seed % 3);
      int length = List.of(1, 5_000, 70_000).get(seed / 2);
      Goose.Builder settings = settings(workers);
      try (Goose goose =
          (seed % 2 == 0 ? settings : settings.optimiser(Fixtures.randomFusion(seed))).build()) {
        assertThat(runStencil(goose, length, (step, column) -> {})).isEqualTo(stencilByHand());
      }
    }
  }

  @Test
  void eachCallIsMadeOnceThoughSomeAreSlowAndOthersAreRetried() {
    Probe probe = Probe.in(folder);
    Incident trouble =
        (step, column) -> {
          String line = probe.log(step + "," + column);
          if (step % 20 == 10 && column == 1) {
            Thread.sleep(80);
          } else if (step % 20 == 19 && column == 2 && probe.lines(line).size() == 1) {
            throw new IOException("Try again");
          }
        };
    try (Goose goose = settings(new MortalWorkers(folder, 2, 1)).build()) {
      assertThat(runStencil(goose, 1, trouble)).isEqualTo(stencilByHand());
    }

    // Six cells of the last rows are not needed, and one of those would have been retried.
    assertThat(probe.lines()).hasSize(WIDTH * STEPS - 6 + STEPS / 20 - 1);
  }

  @Test
  void aFailureIsNamedAndLeavesTheWorkersFree() {
    Incident fault =
        (step, column) -> {
          if (step == 60 && column == 3) {
            throw new IllegalStateException("No such cell");
          }
        };
    try (Goose goose = settings(new MortalWorkers(folder, 2, 1)).build()) {
      var failure = assertThrows(TaskFailedException.class, () -> runStencil(goose, 1, fault));

      assertThat(failure).hasMessageThat().contains("No such cell");
      assertThat(runStencil(goose, 1, (step, column) -> {})).isEqualTo(stencilByHand());
    }
  }

  @Test
  void chainsGoOnBesideOneThatIsStuck() {
    Probe probe = Probe.in(folder);
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Chains");
    for (int chain = 0; chain < 6; chain++) {
      Output<Object, Integer> last = pipeline.task("first").returns(in -> 0);
      for (int step = 1; step < 30; step++) {
        boolean stuck = chain == 0 && step == 15;
        String end = step == 29 ? "end" + chain : null;
        last =
            pipeline
                .task("next")
                .returns(
                    last,
                    count -> {
                      for (int other = 1; stuck && other < 6; other++) {
                        probe.await("end" + other);
                      }
                      return end == null ? count + 1 : probe.log(end).length();
                    });
      }
    }
    try (Goose goose = settings(new MortalWorkers(folder, 2, 1)).build()) {
      goose.run(pipeline.build().bind());
    }

    assertThat(probe.lines()).hasSize(6);
  }

  @Test
  void aWorkerThatIsLostAtAnyStepChangesNothing() {
    for (int seed = 0; seed < 8; seed++) {
      Probe probe = Probe.in(folder);
      int fatal = new Random(31L * seed).nextInt(20, STEPS);
      Incident crash =
          (step, column) -> {
            if (step == fatal && column == 1 && probe.lines(probe.log("here")).size() == 1) {
              MortalWorkers.crash();
            }
          };
      MortalWorkers workers = new MortalWorkers(folder, 2 + seed % 2, 1);
      try (Goose goose = settings(workers).build()) {
        assertThat(runStencil(goose, 1 + seed % 2 * 200, crash)).isEqualTo(stencilByHand());
        assertThat(workers.losses.get()).isEqualTo(1);
      }
    }
  }

  @Test
  void aValueThatItsOnlyReaderChangedIsNotChangedTwiceAfterALoss() {
    for (int seed = 0; seed < 6; seed++) {
      Probe probe = Probe.in(folder);
      Blueprint.Builder<Object> pipeline = Blueprint.builder("Counters");
      Output<Object, long[]> counter = pipeline.task("counter").returns(in -> new long[1]);
      Output<Object, Integer> tick = pipeline.task("tick").returns(in -> 1);
      for (int step = 0; step < STEPS; step++) {
        tick = tick(pipeline, tick, probe, step == 30 + 9 * seed);
        counter =
            pipeline
                .task("counter")
                .returns(counter, tick, (own, one) -> new long[] {own[0] += one});
      }
      try (Goose goose = settings(new MortalWorkers(folder, 2, 1)).build()) {
        assertThat(goose.run(pipeline.build().bind(), counter)).isEqualTo(new long[] {STEPS});
      }
    }
  }

  @Test
  void aGatherThatItsOnlyReaderChangedIsNotChangedTwiceAfterALoss() {
    for (int seed = 0; seed < 8; seed++) {
      Probe probe = Probe.in(folder);
      Blueprint.Builder<Object> pipeline = Blueprint.builder("Totals");
      var counter =
          pipeline.task("counter").each(pipeline.input("keys")).returns(in -> new long[1]);
      Output<Object, Integer> start =
          pipeline
              .task("start")
              .reads(pipeline.task("key").each("keys").returns(in -> 1))
              .returns(in -> 1);
      var ticks = new ArrayList<>(List.of(start, start));
      var total = pipeline.task("total").reads(counter);
      for (int step = 0; step < STEPS; step++) {
        for (int chain = 0; chain < 2; chain++) {
          boolean fatal = step == 50 + 10 * (seed / 2) && chain == seed % 2;
          ticks.set(chain, tick(pipeline, ticks.get(chain), probe, fatal));
        }
        if (step == 45 + 10 * (seed / 2)) {
          ticks.forEach(total::reads);
        }
      }
      Output<Object, Long> first = total.returns(in -> ++in.<Map<Integer, long[]>>get(0).get(0)[0]);
      Output<Object, Long> last =
          pipeline
              .task("last")
              .reads(first)
              .reads(ticks.get(0))
              .reads(ticks.get(1))
              .returns(in -> in.get(0));
      List<Integer> keys = IntStream.range(0, 40).boxed().toList();
      try (Goose goose = settings(new MortalWorkers(folder, 2, 1)).build()) {
        assertThat(goose.run(pipeline.build().bind(keys), last)).isEqualTo(1);
      }
    }
  }

  /** Passes on a number. If it is fatal, its first attempt ends its worker. */
  private static Output<Object, Integer> tick(
      Blueprint.Builder<Object> pipeline,
      Output<Object, Integer> before,
      Probe probe,
      boolean fatal) {
    return pipeline
        .task("tick")
        .returns(
            before,
            one -> {
              if (fatal && probe.lines(probe.log("here")).size() == 1) {
                MortalWorkers.crash();
              }
              return one;
            });
  }

  private Goose.Builder settings(MortalWorkers workers) {
    return Fixtures.builder(folder).withoutHistory().withoutFusion().executor(workers);
  }

  /** Runs a stencil whose cells are arrays of some length, and returns the last row's first. */
  private static long runStencil(Goose goose, int length, Incident incident) {
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Stencil");
    List<Output<Object, long[]>> row = List.of();
    for (int step = 0; step < STEPS; step++) {
      List<Output<Object, long[]>> above = row;
      row = new ArrayList<>();
      for (int column = 0; column < WIDTH; column++) {
        var task = pipeline.task("cell").retries(1);
        List<Output<Object, long[]>> near = neighbours(above, column);
        near.forEach(task::reads);
        int[] place = {step, column, near.size()};
        row.add(
            task.returns(
                in -> {
                  incident.at(place[0], place[1]);
                  long[] cell = new long[length];
                  var inputs = IntStream.range(0, place[2]).mapToObj(i -> in.<long[]>get(i)[0]);
                  Arrays.fill(cell, mix(place[1], inputs.toList()));
                  return cell;
                }));
      }
    }
    return goose.run(pipeline.build().bind(), row.get(0))[length - 1];
  }

  private static long stencilByHand() {
    List<Long> row = List.of();
    for (int step = 0; step < STEPS; step++) {
      List<Long> above = row;
      row = IntStream.range(0, WIDTH).mapToObj(i -> mix(i, neighbours(above, i))).toList();
    }
    return row.get(0);
  }

  private static <T> List<T> neighbours(List<T> row, int column) {
    return row.isEmpty() ? row : row.subList(Math.max(0, column - 1), Math.min(WIDTH, column + 2));
  }

  private static long mix(int column, List<Long> inputs) {
    return inputs.stream().reduce(column + 1L, (sum, next) -> 31 * sum + next);
  }
}
