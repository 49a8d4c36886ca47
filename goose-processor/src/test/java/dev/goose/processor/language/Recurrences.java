package dev.goose.processor.language;

import dev.goose.annotations.Each;
import dev.goose.annotations.Outcome;
import dev.goose.annotations.Outputs;
import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Previous;
import dev.goose.annotations.Reduce;
import dev.goose.annotations.Task;
import dev.goose.annotations.Use;
import java.util.List;
import java.util.Map;

/** Carried states, loops, and gathers of some axes. */
@Pipeline
interface Recurrences {
  record Inputs(List<String> words, List<Integer> days, List<Integer> scales, int zero) {}

  record Pair(int low, int high) {}

  @Pipeline
  interface Doubling {
    record Inputs(int value, int least) {}

    @Task
    static int doubled(int value) {
      return Math.max(1, 2 * value);
    }

    @Task
    static boolean enough(int doubled, int least) {
      return doubled >= least;
    }
  }

  @Task
  @Outputs
  static Pair fibonacci(
      @Each("days") int day, @Previous(first = "zero") int low, @Previous(first = "one") int high) {
    return new Pair(high, low + high);
  }

  @Task
  static int one() {
    return 1;
  }

  @Use(value = Doubling.class, output = "doubled", feeds = "value", until = "enough", limit = 4)
  int power(@Each("days") int least, @Previous(value = "power", first = "zero") int value);

  @Task
  static int powerOrZero(@Each Outcome<Integer> power) {
    return power.succeeded() ? power.value() : 0;
  }

  @Task
  static String word(@Each String words) {
    return words;
  }

  @Task(cross = true)
  static String grown(
      @Each String word,
      @Each("days") int day,
      @Previous(first = "word", along = "days") String grown) {
    return grown + day;
  }

  @Task
  static String history(@Each Map<Integer, String> grown) {
    return String.join(" ", grown.values());
  }

  @Reduce(value = "grown", along = "words")
  static String daily(String a, String b) {
    return a + " " + b;
  }

  @Task(cross = true)
  static int product(@Each String word, @Each("days") int day, @Each("scales") int scale) {
    return word.length() * day * scale;
  }

  @Task
  static String overScales(@Each Map<Integer, Integer> product) {
    return product.toString();
  }

  @Task
  static String overWordsAndScales(@Each Map<String, Map<Integer, Outcome<Integer>>> product) {
    return Outcome.successes(product.get("bc")).toString();
  }
}
