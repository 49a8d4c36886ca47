package dev.goose.benchmarks.history;

import dev.goose.Goose;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;

/** The smallest useful program, with the default history or, given any argument, with none. */
public final class ThreeTasks {
  private ThreeTasks() {}

  public static void main(String[] args) {
    try (Goose goose =
        args.length == 0 ? Goose.local() : Goose.builder().withoutHistory().build()) {
      Blueprint.Builder<ThreeTasks> builder = Blueprint.builder("Three");
      Output<ThreeTasks, String> text = builder.input("text");
      Output<ThreeTasks, String> trimmed = builder.task("trim").returns(text, String::strip);
      Output<ThreeTasks, Integer> length = builder.task("length").returns(trimmed, String::length);
      Output<ThreeTasks, Integer> twice = builder.task("twice").returns(length, n -> 2 * n);
      System.out.println(goose.run(builder.build().bind(" goose "), twice));
    }
  }
}
