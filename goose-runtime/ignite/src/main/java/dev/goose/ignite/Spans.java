package dev.goose.ignite;

import dev.goose.internal.execute.AttemptSpan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Spans as they travel: in arrays, since thousands of records take longer to write and read than
 * everything else at the end of a pass.
 *
 * @param kinds what many spans have in common
 * @param numbers for each span, its kind, start, length and the bits of its prediction
 * @param keys those of all the spans, end to end
 */
@SuppressWarnings("ArrayRecordComponent") // Sent, never compared.
record Spans(List<Kind> kinds, long[] numbers, String keys, int[] keyLengths) {
  private static final int WIDTH = 4;

  record Kind(String task, int keys, String worker, String thread, boolean failed) {}

  /** Packs spans, on a clock that starts at an origin. */
  static Spans of(List<AttemptSpan> spans, long origin) {
    Map<Kind, Integer> kinds = new LinkedHashMap<>();
    long[] numbers = new long[WIDTH * spans.size()];
    List<String> keys = new ArrayList<>();
    int at = 0;
    for (AttemptSpan span : spans) {
      var kind =
          new Kind(span.task(), span.keys().size(), span.worker(), span.thread(), span.failed());
      numbers[at++] = kinds.computeIfAbsent(kind, unused -> kinds.size());
      numbers[at++] = span.start() - origin;
      numbers[at++] = span.nanos();
      numbers[at++] = Double.doubleToRawLongBits(span.predictedSeconds());
      keys.addAll(span.keys());
    }
    return new Spans(
        List.copyOf(kinds.keySet()),
        numbers,
        String.join("", keys),
        keys.stream().mapToInt(String::length).toArray());
  }

  List<AttemptSpan> unpack() {
    List<AttemptSpan> spans = new ArrayList<>(numbers.length / WIDTH);
    for (int at = 0, key = 0, from = 0; at < numbers.length; at += WIDTH) {
      Kind kind = kinds.get((int) numbers[at]);
      String[] own = new String[kind.keys()];
      for (int i = 0; i < own.length; i++) {
        own[i] = keys.substring(from, from + keyLengths[key++]);
        from += own[i].length();
      }
      spans.add(
          new AttemptSpan(
              kind.task(),
              List.of(own),
              kind.worker(),
              kind.thread(),
              numbers[at + 1],
              numbers[at + 2],
              Double.longBitsToDouble(numbers[at + 3]),
              kind.failed()));
    }
    return spans;
  }
}
