package dev.goose.processor.language;

import dev.goose.annotations.Each;
import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Reduce;
import dev.goose.annotations.Task;
import dev.goose.annotations.Use;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Conditions, and what meets the values that they skip. */
@Pipeline
interface Conditions {
  record Inputs(List<Integer> numbers, Optional<String> note, Collection<String> log) {}

  @Pipeline
  interface Half {
    record Inputs(int number) {}

    @Task
    static int half(int number) {
      return number / 2;
    }
  }

  // Their names are not in the order in which they are to be asked.
  @Task
  static boolean some(List<Integer> numbers) {
    return !numbers.isEmpty();
  }

  @Task
  static boolean negative(List<Integer> numbers, Collection<String> log) {
    log.add("negative");
    return numbers.get(0) < 0;
  }

  @Task
  static int first(List<Integer> numbers, Collection<String> log) {
    log.add("first");
    return numbers.get(0);
  }

  @Task(when = "some", unless = "negative")
  static double root(int first) {
    return Math.sqrt(first);
  }

  @Task
  static String shown(Optional<? extends Number> root, Optional<String> note) {
    return root.map(Object::toString).orElseGet(note::orElseThrow);
  }

  @Task
  static boolean even(@Each("numbers") int number) {
    return number % 2 == 0;
  }

  @Use(value = Half.class, output = "half", when = "even")
  int half(@Each("numbers") int number);

  @Task
  static int next(@Each("numbers") int number, @Each Optional<Integer> half) {
    return half.orElse(3 * number + 1);
  }

  @Task(when = "some")
  @Reduce("half")
  static int halves(int a, int b) {
    return a + b;
  }
}
