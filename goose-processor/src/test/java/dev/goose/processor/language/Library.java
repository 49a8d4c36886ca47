package dev.goose.processor.language;

import dev.goose.annotations.Each;
import dev.goose.annotations.From;
import dev.goose.annotations.Outcome;
import dev.goose.annotations.Outputs;
import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Reduce;
import dev.goose.annotations.Task;
import dev.goose.annotations.TaskContext;
import dev.goose.annotations.Use;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Sub-pipelines three deep, with a fan-out at each level: books, lines and words. */
@Pipeline
abstract class Library {
  record Inputs(List<String> books, String title, String motto, Collection<String> log) {}

  record OfTitle(@From("letters") int titleLetters, @From("path") String titlePath) {}

  record OfMotto(@From("letters") Number mottoLetters, Map<String, Integer> length) {}

  @Pipeline
  interface Line {
    record Inputs(String line) {}

    @Task
    static List<String> words(String line) {
      return List.of(line.split(" ", -1));
    }

    @Task
    static int length(@Each("words") String word) {
      if (word.equals("bad")) {
        throw new IllegalArgumentException(word);
      }
      return word.length();
    }

    @Reduce("length")
    static int letters(int a, int b) {
      return a + b;
    }

    @Task
    static String path(TaskContext context) {
      return context.task();
    }
  }

  @Pipeline
  interface Book {
    record Inputs(String book, Collection<String> log) {}

    @Task
    static List<String> lines(String book) {
      return List.of(book.split("/", -1));
    }

    @Use(value = Line.class, output = "letters")
    int letters(@Each("lines") String line);

    @Task
    static void shelve(String book, Collection<String> log) {
      log.add(book);
    }
  }

  @Pipeline
  interface Pair {
    record Inputs(String left, String right) {}

    @Task
    static boolean same(String left, String right) {
      return left.equals(right);
    }
  }

  @Use(Line.class)
  @Outputs
  abstract OfTitle ofTitle(@From("title") String line);

  @Use(Line.class)
  @Outputs
  abstract OfMotto ofMotto(@From("motto") String line);

  @Task
  static String both(OfTitle ofTitle, Number mottoLetters) {
    return ofTitle.titleLetters() + " " + mottoLetters;
  }

  @Task
  static int squared(@Each int length) {
    return length * length;
  }

  @Use(value = Book.class, output = "letters")
  abstract Map<String, Integer> letters(Collection<String> log, @Each("books") String book);

  @Task
  static List<Boolean> readable(Map<String, Outcome<Map<String, Integer>>> letters) {
    return letters.values().stream().map(Outcome::succeeded).toList();
  }

  @Use(value = Book.class, output = "shelve")
  abstract void shelve(@Each("books") String book, Collection<String> log);

  @Task(after = "shelve")
  static int shelved(Collection<String> log) {
    return log.size();
  }

  @Task
  static List<String> titles(String title) {
    return List.of(title);
  }

  @Use(value = Pair.class, output = "same", cross = true)
  abstract boolean same(@Each("titles") String right, @Each("books") String left);
}
