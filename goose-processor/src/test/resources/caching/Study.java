import dev.goose.Goose;
import dev.goose.annotations.*;
import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.function.IntUnaryOperator;

@Pipeline
public interface Study {
  record Inputs(Path prices) {}

  interface Model {
    int apply(int x);
  }

  @Task(cache = true)
  static int other() {
    IntUnaryOperator same = x -> x;
    return same.applyAsInt(Limits.FLOOR) + Limits.STEPS.get(0);
  }

  @Task
  static String text(Path prices) throws IOException {
    return Files.readString(prices);
  }

  @Task(cache = true)
  static int parsed(String text) {
    return Optional.of(text).map(digits -> Helpers.outer(digits)).orElseThrow();
  }

  @Task(cache = true)
  static Model model() {
    return new Doubling();
  }

  @Task(cache = true)
  static int scored(int parsed, Model model) {
    return model.apply(parsed);
  }

  @Task(cache = true)
  static String last(int scored, int other) {
    return "score " + scored + " " + other;
  }

  static void main(String[] args) {
    try (Goose goose = Goose.builder().withoutHistory().build();
        var run = goose.open(StudyGraph.of(new Inputs(Path.of("prices"))))) {
      String value = run.get(StudyGraph.LAST);
      System.out.println(value + " by " + run.profile().entries().stream().map(task -> task.task()).sorted().toList());
      System.out.println(run.explain());
    }
  }
}

class Doubling implements Study.Model {
  @Override
  public int apply(int x) {
    return 2 * x;
  }
}

class Helpers {
  static int outer(String digits) {
    return inner(Integer.parseInt(digits));
  }

  static int inner(int x) {
    return x + 1;
  }

  static int unused() {
    return 0;
  }
}

class Limits {
  static final int FLOOR = 100;
  static final List<Integer> STEPS = List.of(10);
}
