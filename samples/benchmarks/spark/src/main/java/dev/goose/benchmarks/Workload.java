package dev.goose.benchmarks;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** A computation of one number, written for GOOSE and for Spark. */
enum Workload {
  /** 10,000 tasks of 0.2 ms, and their sum. */
  FAN_OUT(10_000) {
    @Override
    Output<Object, Long> declare(Blueprint.Builder<Object> pipeline) {
      int count = width;
      var keys = pipeline.task("keys").returns(in -> range(count));
      return sum(
          pipeline, pipeline.task("work").each(keys).returns(in -> work(in.<Integer>get(0))));
    }

    @Override
    long onSpark(JavaSparkContext spark, int partitions) {
      return spark.parallelize(range(width), partitions).map(key -> work(key)).reduce(Long::sum);
    }
  },

  /** 50 layers of 8 tasks of 0.2 ms, each of which reads two of the layer before. */
  LAYERED(8) {
    @Override
    Output<Object, Long> declare(Blueprint.Builder<Object> pipeline) {
      List<Output<Object, Long>> layer = new ArrayList<>();
      range(width).forEach(key -> layer.add(pipeline.task("first").returns(in -> work(key))));
      for (int depth = 1; depth < DEPTH; depth++) {
        List<Output<Object, Long>> before = List.copyOf(layer);
        for (int i = 0; i < width; i++) {
          layer.set(
              i,
              pipeline
                  .task("next")
                  .returns(before.get(i), before.get((i + 1) % width), (a, b) -> work(a + b)));
        }
      }
      return layer.stream()
          .reduce((a, b) -> pipeline.task("add").returns(a, b, Long::sum))
          .orElseThrow();
    }

    @Override
    long onSpark(JavaSparkContext spark, int partitions) {
      int count = width;
      JavaPairRDD<Integer, Long> layer =
          spark
              .parallelize(range(count), partitions)
              .mapToPair(key -> new Tuple2<>(key, work(key)));
      for (int depth = 1; depth < DEPTH; depth++) {
        layer =
            layer
                .flatMapToPair(
                    cell ->
                        List.of(cell, new Tuple2<>((cell._1() + count - 1) % count, cell._2()))
                            .iterator())
                .reduceByKey(Long::sum, partitions)
                .mapValues(Workload::work);
      }
      return layer.values().reduce(Long::sum);
    }
  },

  /** Four chains of ten tasks, each of which makes a 32 MB array from the one before. */
  CHAINS(4) {
    @Override
    Output<Object, Long> declare(Blueprint.Builder<Object> pipeline) {
      int count = width;
      var keys = pipeline.task("keys").returns(in -> range(count));
      var arrays = pipeline.task("fill").each(keys).returns(in -> fill(in.get(0)));
      for (int link = 1; link < LINKS; link++) {
        arrays = pipeline.task("shift").each(arrays).returns(in -> shift(in.get(0)));
      }
      return sum(pipeline, pipeline.task("last").each(arrays).returns(in -> in.<long[]>get(0)[0]));
    }

    @Override
    long onSpark(JavaSparkContext spark, int partitions) {
      var arrays = spark.parallelize(range(width), partitions).map(Workload::fill);
      for (int link = 1; link < LINKS; link++) {
        arrays = arrays.map(Workload::shift);
      }
      return arrays.map(array -> array[0]).reduce(Long::sum);
    }
  };

  private static final long WORK_NANOS = 200_000;
  private static final int DEPTH = 50;
  private static final int LINKS = 10;
  private static final int LONGS_IN_32_MB = 4_000_000;

  /** How many tasks can run side by side. */
  final int width;

  Workload(int width) {
    this.width = width;
  }

  abstract Output<Object, Long> declare(Blueprint.Builder<Object> pipeline);

  abstract long onSpark(JavaSparkContext spark, int partitions);

  private static Output<Object, Long> sum(
      Blueprint.Builder<Object> pipeline, Output<Object, ?> numbers) {
    return pipeline.task("sum").reduces(numbers).returns(in -> in.<Long>get(0) + in.<Long>get(1));
  }

  private static List<Integer> range(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  private static long work(long value) {
    long end = System.nanoTime() + WORK_NANOS;
    while (end - System.nanoTime() > 0) {
      Thread.onSpinWait();
    }
    return (31 * value + 7) % 1_000_003;
  }

  private static long[] fill(int key) {
    long[] array = new long[LONGS_IN_32_MB];
    Arrays.fill(array, key);
    return array;
  }

  private static long[] shift(long[] before) {
    long[] array = new long[before.length];
    for (int i = 0; i < array.length; i++) {
      array[i] = before[i] + 1;
    }
    return array;
  }
}
