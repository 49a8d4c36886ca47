package dev.goose.internal.program;

import java.util.List;
import java.util.stream.Stream;

/** What the JDK's lists lack. */
final class Lists {
  private Lists() {}

  static <T> List<T> joined(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
