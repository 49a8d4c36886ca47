package dev.goose;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import java.util.Map;

/** Programs for {@link ProcessTest} to run in JVMs of their own, with the default settings. */
final class ChildPrograms {
  private static final int HUNDRED_MB = 100_000_000;

  private ChildPrograms() {}

  public static void main(String[] args) {
    Blueprint.Builder<Object> pipeline = Blueprint.builder(args[0]);
    Output<Object, ?> output =
        switch (args[0]) {
          case "chain" -> chain(pipeline);
          case "loads" ->
              sum(
                  pipeline,
                  pipeline
                      .task("number")
                      .each(loads(pipeline))
                      .returns(in -> in.<byte[]>get(0)[0] + 1));
          case "fold" -> fold(pipeline);
          case "million" ->
              sum(pipeline, pipeline.task("one").each(keys(pipeline, 1_000_000)).returns(in -> 1));
          case "stuck" -> stuck(pipeline);
          default -> pipeline.task("hello").returns(in -> "hello");
        };
    var flow = pipeline.build().bind();
    try (Goose goose = Goose.builder().threads(2).build()) {
      // The second run is planned from the first one's costs.
      for (int run = 0; run < 2; run++) {
        System.out.println(goose.run(flow, output));
      }
    }
  }

  private static Output<Object, ?> chain(Blueprint.Builder<Object> pipeline) {
    Output<Object, byte[]> array = pipeline.task("first").returns(in -> array(0));
    for (int i = 1; i < 200; i++) {
      array = pipeline.task("next").returns(array, before -> array(before[0] + 1));
    }
    return pipeline.task("last").returns(array, last -> Byte.toUnsignedInt(last[0]) + 1);
  }

  private static Output<Object, ?> loads(Blueprint.Builder<Object> pipeline) {
    return pipeline.task("load").each(keys(pipeline, 200)).returns(in -> array(0));
  }

  private static Output<Object, ?> fold(Blueprint.Builder<Object> pipeline) {
    var load = pipeline.task("load").each(keys(pipeline, 200)).returns(in -> new byte[10_000_000]);
    Output<Object, byte[]> merged =
        pipeline.task("merged").reduces(load).returns(in -> in.<byte[]>get(0).clone());
    return pipeline.task("length").returns(merged, array -> array.length / 50_000);
  }

  private static Output<Object, ?> stuck(Blueprint.Builder<Object> pipeline) {
    var db = pipeline.resource("db", in -> (AutoCloseable) () -> System.out.println("closed"));
    return pipeline
        .task("stuck")
        .reads(db)
        .writesFiles()
        .returns(
            in -> {
              in.scratch().create("half-written");
              System.out.println("started");
              return new Gate().passIgnoringInterrupts();
            });
  }

  private static Output<Object, ?> keys(Blueprint.Builder<Object> pipeline, int count) {
    return pipeline.task("keys").returns(in -> Fixtures.range(count));
  }

  private static Output<Object, ?> sum(
      Blueprint.Builder<Object> pipeline, Output<Object, ?> numbers) {
    return pipeline
        .task("sum")
        .reads(numbers)
        .returns(in -> in.<Map<?, Integer>>get(0).values().stream().mapToInt(n -> n).sum());
  }

  private static byte[] array(int first) {
    byte[] array = new byte[HUNDRED_MB];
    array[0] = (byte) first;
    return array;
  }
}
