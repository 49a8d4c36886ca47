package dev.goose;

import dev.goose.flow.Arguments;
import dev.goose.flow.Blueprint;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Runs flows here or on workers, with a cache, and keeps which calls the latest run made. */
abstract class LanguageFixture extends CacheFixture {
  enum Where {
    HERE,
    ON_WORKERS
  }

  final Blueprint.Builder<Object> builder = Blueprint.builder("P");

  private InProcessCluster cluster;

  void use(Where where) {
    if (where == Where.ON_WORKERS) {
      cluster = new InProcessCluster(folder.resolve("workers"), 2);
      settings = options -> options.executor(cluster.driver());
    }
  }

  Goose goose() {
    CALLS.clear();
    return settings.apply(Fixtures.builder(folder)).build();
  }

  @AfterEach
  void stopWorkers() {
    if (cluster != null) {
      cluster.close();
    }
  }

  /** Notes a call by its task and keys, and returns its value. */
  static <T> T noted(Arguments in, T value) {
    List<Object> keys = in.context().keys();
    return called(in.context().task() + (keys.isEmpty() ? "" : keys), value);
  }

  static int number(Arguments in, int position) {
    return in.<Integer>get(position);
  }

  static List<String> callsOf(String task) {
    return CALLS.stream().filter(call -> call.equals(task) || call.startsWith(task + "[")).toList();
  }
}
