package dev.goose.internal.events;

import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.storage.KeyLabels;
import dev.goose.report.Timeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * When the attempts on one core of a worker ran. They are kept in arrays, since thousands of
 * records take longer to send than everything else at the end of a pass. Thread-safe, as a thread
 * that the pass has given up on may still add to them.
 */
public final class AttemptSpans {
  /** The numbers for each span: its step, start, length, prediction, and 1 if it failed. */
  private static final int WIDTH = 5;

  private final String worker;
  private final String thread;
  private final long origin;

  /**
   * The keys of all the spans end to end. Each is text, or a whole number that is yet to be made
   * into it.
   */
  private final List<Object> keys = new ArrayList<>();

  private long[] numbers = {};
  private int size;

  /** Starts with none, given the origin of the {@link RunClock}. */
  public AttemptSpans(String worker, String thread, long origin) {
    this.worker = worker;
    this.thread = thread;
    this.origin = origin;
  }

  public synchronized int size() {
    return size;
  }

  /** Adds an attempt, whose start was read from {@link System#nanoTime}. */
  public synchronized void add(
      Step step, List<Object> ownKeys, long start, long nanos, double predicted, boolean failed) {
    int at = WIDTH * size++;
    if (at == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * at + WIDTH);
    }
    numbers[at] = step.index();
    numbers[at + 1] = start - origin;
    numbers[at + 2] = nanos;
    numbers[at + 3] = Double.doubleToRawLongBits(predicted);
    numbers[at + 4] = failed ? 1 : 0;
    for (Object key : ownKeys) {
      keys.add(key instanceof Integer || key instanceof Long ? key : KeyLabels.label(key));
    }
  }

  /** Returns the spans so far, to which nothing more will be added. */
  public synchronized AttemptSpans copy() {
    AttemptSpans copy = new AttemptSpans(worker, thread, origin);
    copy.numbers = Arrays.copyOf(numbers, WIDTH * size);
    copy.size = size;
    copy.keys.addAll(keys);
    return copy;
  }

  /** Returns the spans of a timeline, given what to call each step's task. */
  public synchronized List<Timeline.Span> toTimeline(Program program, Function<Step, String> name) {
    List<Timeline.Span> spans = new ArrayList<>(size);
    for (int at = 0, key = 0; at < WIDTH * size; at += WIDTH) {
      Step step = program.steps().get((int) numbers[at]);
      List<String> labels =
          keys.subList(key, key + step.order().size()).stream().map(String::valueOf).toList();
      key += labels.size();
      spans.add(
          new Timeline.Span(
              name.apply(step),
              labels,
              worker,
              thread,
              numbers[at + 1] / 1e9,
              (numbers[at + 1] + numbers[at + 2]) / 1e9,
              Double.longBitsToDouble(numbers[at + 3]),
              numbers[at + 4] == 1));
    }
    return spans;
  }
}
