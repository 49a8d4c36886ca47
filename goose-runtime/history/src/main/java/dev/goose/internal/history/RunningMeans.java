package dev.goose.internal.history;

import dev.goose.cost.Call;
import dev.goose.history.Execution;
import dev.goose.history.Measure;
import java.nio.ByteBuffer;

/** The count and means of any number of executions, in a fixed space. */
public final class RunningMeans {
  private static final int INPUT = Measures.ALL.size();
  public static final int BYTES = Long.BYTES + 2 * Double.BYTES * (INPUT + 1);

  private long count;

  // Each measure has its own weight, since a call that did not report it says nothing of its mean.
  private final double[] weights = new double[INPUT + 1];
  private final double[] sums = new double[INPUT + 1];

  public void add(Execution execution) {
    count += execution.count();
    for (int index = 0; index < INPUT; index++) {
      add(index, execution.amount(Measures.ALL.get(index)), execution.count());
    }
    add(INPUT, Measures.orUnknown(execution.call().inputBytes()), execution.count());
  }

  private void add(int index, double amount, long calls) {
    if (!Double.isNaN(amount)) {
      weights[index] += calls;
      sums[index] += amount * calls;
    }
  }

  public long count() {
    return count;
  }

  public double mean(Measure measure) {
    return sums[Measures.index(measure)] / weights[Measures.index(measure)];
  }

  public double meanInputBytes() {
    return sums[INPUT] / weights[INPUT];
  }

  /** Returns one execution that stands for all that were added, of which there must be some. */
  public Execution summary(String task, boolean failed) {
    Execution.Builder summary = Execution.builder(Call.of(task, meanInputBytes()));
    for (Measure measure : Measures.ALL) {
      summary.amount(measure, mean(measure));
    }
    return summary.count(Math.min(count, Execution.MOST_CALLS)).failed(failed).build();
  }

  public void write(ByteBuffer out) {
    out.putLong(count);
    for (int index = 0; index <= INPUT; index++) {
      out.putDouble(weights[index]).putDouble(sums[index]);
    }
  }

  public void read(ByteBuffer in) {
    count = in.getLong();
    for (int index = 0; index <= INPUT; index++) {
      weights[index] = in.getDouble();
      sums[index] = in.getDouble();
    }
  }
}
