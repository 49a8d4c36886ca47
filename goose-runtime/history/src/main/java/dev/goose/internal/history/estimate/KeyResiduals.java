package dev.goose.internal.history.estimate;

import dev.goose.cost.Call;
import java.util.HashMap;
import java.util.Map;

/**
 * How far each key, or each unkeyed input, lay above the trend in its last three runs. This is what
 * makes a busy key cost more than a quiet one whose input is the same size.
 */
final class KeyResiduals {
  private static final int RUNS = 3;

  private final Map<Long, Double> offsets = new HashMap<>();

  KeyResiduals(TrainingSet calls, double[] residuals) {
    for (int[] repeats : calls.byIdentity()) {
      Numbers recent = new Numbers();
      int runs = 0;
      for (int i = repeats.length - 1; i >= 0; i--) {
        boolean newRun =
            i == repeats.length - 1 || calls.run(repeats[i]) != calls.run(repeats[i + 1]);
        if (newRun && ++runs > RUNS) {
          break;
        }
        recent.add(residuals[repeats[i]]);
      }
      offsets.put(CallIdentity.of(calls.get(repeats[0])), recent.median());
    }
  }

  /** Returns what a call's own past adds to the trend: nothing, if it has none. */
  double of(Call call) {
    Double offset = offsets.get(CallIdentity.of(call));
    return offset == null ? 0 : offset;
  }
}
