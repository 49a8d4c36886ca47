package dev.goose.processor.language;

import dev.goose.annotations.Each;
import dev.goose.annotations.From;
import dev.goose.annotations.Outcome;
import dev.goose.annotations.Outputs;
import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Reduce;
import dev.goose.annotations.Task;
import dev.goose.annotations.TaskContext;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Every way to map over a collection, and to gather the results. */
@Pipeline
interface FanOuts {
  record Inputs(List<String> words, List<? extends Number> times, Collection<String> log) {}

  record Ends(char first, char last) {}

  @Task
  static int length(@Each("words") String word) {
    return word.length();
  }

  @Task
  static String labelled(@Each @From("words") CharSequence word, @Each int length) {
    return word + ":" + length;
  }

  @Task
  static String gathered(Map<String, ? extends CharSequence> labelled) {
    return labelled.values().toString();
  }

  @Task
  @Outputs
  static Ends ends(@Each("words") String word) {
    return new Ends(word.charAt(0), word.charAt(word.length() - 1));
  }

  @Task
  static SortedMap<String, int[]> table() {
    return new TreeMap<>(Map.of("x", new int[2], "y", new int[3]));
  }

  @Task
  static String row(@Each int[] table, TaskContext context) {
    return context.key() + "=" + table.length;
  }

  @Task(cross = true)
  static String repeated(@Each Number times, @Each("words") String word) {
    return word.repeat(times.intValue());
  }

  @Task
  static int extra(@Each int length, @Each String repeated) {
    return repeated.length() - length;
  }

  @Reduce("labelled")
  static String joined(String a, String b) {
    return a + " " + b;
  }

  @Reduce("extra")
  @Task(retries = 1)
  static int allExtra(int a, TaskContext context, int b) {
    return a + b;
  }

  @Task
  static int share(@Each int length) {
    return 6 / (length - 1);
  }

  @Task
  static int shareAgain(@Each int share) {
    return share;
  }

  @Task
  static List<String> verdicts(Map<String, Outcome<Integer>> shareAgain) {
    return shareAgain.values().stream()
        .map(
            outcome ->
                outcome instanceof Outcome.Failure<?> failure
                    ? failure.task() + failure.keys()
                    : "" + outcome.value())
        .toList();
  }

  @Task
  static Outcome<Integer> own(@Each int length) {
    return new Outcome.Success<>(length);
  }

  @Task
  static int ownSum(Map<String, Outcome<Integer>> own) {
    return own.values().stream().mapToInt(Outcome::value).sum();
  }

  @Task
  static void note(@Each("words") String word, Collection<String> log) {
    log.add(word);
  }

  @Task(after = "note")
  static boolean noted(@Each("words") String word, Collection<String> log) {
    return log.contains(word);
  }

  @Task(after = "note")
  static int allNoted(Collection<String> log) {
    return log.size();
  }
}
