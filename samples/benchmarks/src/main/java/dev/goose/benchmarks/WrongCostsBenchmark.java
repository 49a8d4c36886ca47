package dev.goose.benchmarks;

import dev.goose.Goose;
import dev.goose.cost.CostAnnotator;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.flow.TaskBuilder;
import dev.goose.graph.Cost;
import dev.goose.ignite.IgniteCluster;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times a dozen shapes with each task's cost given wrong by up to 1,000 times either way, beside
 * the same with no costs and with no fusion. Tasks wait rather than compute, so four threads show
 * on any machine. Its one argument, which is optional, is {@code cluster} for two workers.
 */
public final class WrongCostsBenchmark {
  private static final int SEEDS = 5;
  private static final double TARGET = 1.1;

  /** A pipeline that is being declared, and how long each of its tasks typically takes. */
  private static final class Sketch {
    final Blueprint.Builder<Object> builder = Blueprint.builder("Shape");
    final Map<String, Double> seconds = new HashMap<>();

    Output<Object, ?> keys(int count) {
      return builder
          .task("keys" + seconds.size())
          .returns(in -> IntStream.range(0, count).boxed().toList());
    }

    /** Adds a task for each key of some sources, which takes the milliseconds given for its key. */
    Output<Object, ?> each(double typicalMillis, Millis millis, Output<?, ?>... sources) {
      var task = task(typicalMillis);
      Stream.of(sources).forEach(source -> task.each(source.name()));
      return task.returns(in -> pause(millis.of((Integer) in.context().key())));
    }

    Output<Object, ?> each(double millis, Output<?, ?>... sources) {
      return each(millis, key -> millis, sources);
    }

    Output<Object, ?> once(double millis, List<Output<Object, ?>> sources) {
      var task = task(millis);
      sources.forEach(task::reads);
      Body body = in -> pause(millis);
      return task.returns(body);
    }

    private TaskBuilder<Object> task(double millis) {
      String name = "task" + seconds.size();
      seconds.put("Shape." + name, millis / 1e3);
      return builder.task(name);
    }

    /** Returns layers of tasks, each of which reads its neighbours within some reach. */
    List<Output<Object, ?>> layers(int depth, int width, int reach, double millis) {
      List<Output<Object, ?>> layer = List.of();
      for (int level = 0; level < depth; level++) {
        List<Output<Object, ?>> above = layer;
        layer = new ArrayList<>();
        for (int i = 0; i < width; i++) {
          int from = Math.min(above.size(), Math.max(0, i - reach));
          layer.add(once(millis, above.subList(from, Math.min(above.size(), i + reach + 1))));
        }
      }
      return layer;
    }
  }

  private interface Millis extends Serializable {
    double of(int key);
  }

  private WrongCostsBenchmark() {}

  public static void main(String[] args) {
    boolean cluster = List.of(args).contains("cluster");
    Goose.Builder settings = Goose.builder().withoutHistory().threads(4);
    Map<String, Double> given = new ConcurrentHashMap<>();
    CostAnnotator costs =
        tasks ->
            call ->
                given.isEmpty()
                    ? Cost.unknown()
                    : Cost.of(Cost.Dimension.TIME, given.getOrDefault(call.task(), 1e-6));
    Supplier<Goose.Builder> placed =
        () -> cluster ? settings.executor(IgniteCluster.startLocal(2)) : settings;
    System.out.printf(
        "%-22s %9s %10s %12s %7s%n",
        "shape, in ms", "no costs", "no fusion", "worst wrong", "ratio");
    try (Goose fusing = placed.get().costs(costs).build();
        Goose unfused = placed.get().withoutFusion().build()) {
      shapes().forEach((name, shape) -> compare(name, shape, fusing, unfused, given));
    }
  }

  private static void compare(
      String name, Consumer<Sketch> shape, Goose fusing, Goose unfused, Map<String, Double> given) {
    Sketch sketch = new Sketch();
    shape.accept(sketch);
    Flow<Object> flow = sketch.builder.build().bind();
    given.clear();
    double blind = Math.min(millis(fusing, flow), millis(fusing, flow));
    double plain = Math.min(millis(unfused, flow), millis(unfused, flow));
    double worst = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      // The first two seeds are the extremes, with every cost too low and every cost too high.
      double extreme = seed == 0 ? -3 : seed == 1 ? 3 : Double.NaN;
      new TreeMap<>(sketch.seconds)
          .forEach(
              (task, time) ->
                  given.put(
                      task,
                      time
                          * Math.pow(
                              10, Double.isNaN(extreme) ? random.nextDouble(-3, 3) : extreme)));
      worst = Math.max(worst, Math.min(millis(fusing, flow), millis(fusing, flow)));
    }
    double ratio = worst / Math.min(blind, plain);
    System.out.printf(
        "%-22s %9.0f %10.0f %12.0f %7.2f%s%n",
        name, blind, plain, worst, ratio, ratio > TARGET ? "  missed" : "");
  }

  private static Map<String, Consumer<Sketch>> shapes() {
    Map<String, Consumer<Sketch>> shapes = new LinkedHashMap<>();
    shapes.put("even keys", s -> s.each(4, s.keys(200)));
    shapes.put("slow keys last", s -> s.each(0.2, key -> key >= 2000 ? 50 : 0, s.keys(2016)));
    shapes.put("slow keys first", s -> s.each(0.2, key -> key < 16 ? 50 : 0, s.keys(2016)));
    shapes.put("a long tail", s -> s.each(2, key -> key % 50 == 7 ? 40 : 1, s.keys(400)));
    shapes.put("a chain for each key", s -> s.each(2, s.each(2, s.each(2, s.keys(130)))));
    shapes.put(
        "a diamond for each key",
        s -> {
          var top = s.each(1, s.keys(80));
          s.each(1, s.each(4, top), s.each(4, top));
        });
    shapes.put(
        "few wide keys",
        s -> {
          var top = s.each(1, s.keys(5));
          s.each(1, s.each(40, top), s.each(40, top), s.each(40, top), s.each(40, top));
        });
    shapes.put(
        "a fold", s -> s.builder.task("sum").reduces(s.each(3, s.keys(256))).returns(in -> 0));
    shapes.put("separate chains", s -> s.layers(25, 8, 0, 4));
    shapes.put("a stencil", s -> s.layers(20, 8, 1, 5));
    shapes.put("barriers", s -> s.layers(10, 8, 8, 10));
    shapes.put("a fan-in", s -> s.once(1, s.layers(1, 160, 0, 5)));
    return shapes;
  }

  private static double millis(Goose goose, Flow<Object> flow) {
    long start = System.nanoTime();
    goose.run(flow);
    return (System.nanoTime() - start) / 1e6;
  }

  private static int pause(double millis) {
    LockSupport.parkNanos((long) (millis * 1e6));
    return 0;
  }
}
