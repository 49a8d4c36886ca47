package dev.goose.history;

import dev.goose.cost.Call;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/**
 * What one call cost, or what several cost on average.
 *
 * @param count how many calls this stands for
 * @param amounts the measures that are known, as means over those calls
 */
public record Execution(Call call, long count, boolean failed, Map<Measure, Double> amounts) {
  /** Starts one successful call of which nothing was measured. */
  public static Builder builder(Call call) {
    return new Builder(call);
  }

  /** Collects what is known about an execution. An amount that is NaN stays unknown. */
  public static final class Builder {
    private final Call call;
    private final Map<Measure, Double> amounts = new EnumMap<>(Measure.class);
    private long count = 1;
    private boolean failed;

    private Builder(Call call) {
      this.call = call;
    }

    public Builder count(long count) {
      this.count = count;
      return this;
    }

    public Builder seconds(double seconds) {
      return amount(Measure.SECONDS, seconds);
    }

    public Builder cpuSeconds(double seconds) {
      return amount(Measure.CPU_SECONDS, seconds);
    }

    public Builder allocatedBytes(double bytes) {
      return amount(Measure.ALLOCATED_BYTES, bytes);
    }

    public Builder outputBytes(double bytes) {
      return amount(Measure.OUTPUT_BYTES, bytes);
    }

    public Builder gpuSeconds(double seconds) {
      return amount(Measure.GPU_SECONDS, seconds);
    }

    public Builder amount(Measure measure, double amount) {
      if (amount >= 0 && Double.isFinite(amount)) {
        amounts.put(measure, amount);
      }
      return this;
    }

    /** Marks the calls as failed: they are counted, and kept out of estimates. */
    public Builder failed() {
      failed = true;
      return this;
    }

    public Execution build() {
      return new Execution(
          call, count, failed, Collections.unmodifiableMap(new EnumMap<>(amounts)));
    }
  }
}
