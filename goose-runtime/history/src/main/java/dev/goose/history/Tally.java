package dev.goose.history;

import dev.goose.cost.Call;
import java.nio.ByteBuffer;

/** The count and means of any number of executions, in a fixed space. */
final class Tally {
  private static final int INPUT = Measure.ALL.size();
  static final int BYTES = Long.BYTES + 2 * Double.BYTES * (INPUT + 1);

  private long count;

  // Each measure has its own weight, since a call that did not report it says nothing of its mean.
  private final double[] weights = new double[INPUT + 1];
  private final double[] sums = new double[INPUT + 1];

  void add(Execution execution) {
    count += execution.count();
    for (int index = 0; index < INPUT; index++) {
      add(index, execution.amount(Measure.ALL.get(index)), execution.count());
    }
    add(INPUT, Measure.orUnknown(execution.call().inputBytes()), execution.count());
  }

  private void add(int index, double amount, long calls) {
    if (!Double.isNaN(amount)) {
      weights[index] += calls;
      sums[index] += amount * calls;
    }
  }

  long count() {
    return count;
  }

  double mean(Measure measure) {
    return sums[measure.index()] / weights[measure.index()];
  }

  double meanInputBytes() {
    return sums[INPUT] / weights[INPUT];
  }

  /** Returns one execution that stands for all that were added, of which there must be some. */
  Execution summary(String task, boolean failed) {
    Execution.Builder summary = Execution.builder(Call.of(task, meanInputBytes()));
    for (Measure measure : Measure.ALL) {
      summary.amount(measure, mean(measure));
    }
    return summary.count(Math.min(count, Execution.MOST_CALLS)).failed(failed).build();
  }

  void write(ByteBuffer out) {
    out.putLong(count);
    for (int index = 0; index <= INPUT; index++) {
      out.putDouble(weights[index]).putDouble(sums[index]);
    }
  }

  void read(ByteBuffer in) {
    count = in.getLong();
    for (int index = 0; index <= INPUT; index++) {
      weights[index] = in.getDouble();
      sums[index] = in.getDouble();
    }
  }
}
