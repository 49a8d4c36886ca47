package dev.goose.internal.history.estimate;

import dev.goose.cost.Call;
import java.util.Map;

/** Tells when a call repeats an earlier one. */
public final class CallIdentity {
  private CallIdentity() {}

  /** Returns a hash of the call's key or, if it has none, of its input size and parameters. */
  public static long of(Call call) {
    if (call.keyHash().isPresent()) {
      return call.keyHash().getAsLong();
    }
    long hash = mix(Double.doubleToLongBits(call.inputBytes()));
    for (Map.Entry<String, Double> parameter : call.parameters().entrySet()) {
      hash +=
          mix(mix(parameter.getKey().hashCode()) ^ Double.doubleToLongBits(parameter.getValue()));
    }
    return hash;
  }

  private static long mix(long bits) {
    long mixed = (bits ^ (bits >>> 32)) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
