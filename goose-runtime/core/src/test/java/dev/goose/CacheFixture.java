package dev.goose;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.report.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.io.TempDir;

/** Runs flows that end in a task called {@code last}, and keeps what each run did. */
abstract class CacheFixture {
  static final Output<Object, Object> LAST = Output.named("last");

  /** Tasks only add to it, so it is no part of their keys. */
  static final Queue<String> CALLS = new ConcurrentLinkedQueue<>();

  @TempDir Path folder;
  UnaryOperator<Goose.Builder> settings = builder -> builder;
  Report report;

  static Blueprint<Object> single(Body body) {
    var builder = Blueprint.builder("P");
    builder.task("last").reads(builder.input("x")).cache().returns(body);
    return builder.build();
  }

  static <T> T called(String call, T value) {
    CALLS.add(call);
    return value;
  }

  Object run(Flow<Object> flow) {
    CALLS.clear();
    try (Goose goose = settings.apply(Fixtures.builder(folder)).build();
        Run<Object> run = goose.open(flow, LAST)) {
      Object value = run.get(LAST);
      report = run.report();
      return value;
    }
  }

  /** Returns what the latest run found in the cache for a task. */
  String cache(String task) {
    return report.graph().nodes().stream()
        .filter(node -> node.id().equals(task))
        .findFirst()
        .orElseThrow()
        .attributes()
        .get("cache");
  }

  List<Path> entries() {
    return Fixtures.filesIn(folder.resolve("cache/v1/entries"));
  }
}
