package dev.goose.history.estimate;

import dev.goose.cost.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A number about a call that its cost may follow, on a logarithmic scale.
 *
 * @param parameter the parameter's name, or null for the input size
 * @param positive whether every value seen was above zero
 */
record Feature(@Nullable String parameter, boolean positive) {
  /** Values are held within this and its inverse, so that no fit overflows. */
  private static final double EXTREME = 1e30;

  /** Returns the features that are not the same for all these calls, the input size first. */
  static List<Feature> varyingAmong(Calls calls) {
    Set<String> parameters = new TreeSet<>();
    for (int index = 0; index < calls.size(); index++) {
      parameters.addAll(calls.get(index).parameters().keySet());
    }
    List<Feature> features = new ArrayList<>();
    addIfVarying(null, calls, features);
    for (String parameter : parameters) {
      addIfVarying(parameter, calls, features);
    }
    return features;
  }

  private static void addIfVarying(@Nullable String parameter, Calls calls, List<Feature> to) {
    double least = Double.POSITIVE_INFINITY;
    double most = Double.NEGATIVE_INFINITY;
    for (int index = 0; index < calls.size(); index++) {
      double value = value(parameter, calls.get(index));
      if (Double.isFinite(value)) {
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
    }
    if (least < most) {
      to.add(new Feature(parameter, least > 0));
    }
  }

  private static double value(@Nullable String parameter, Call call) {
    return parameter == null
        ? call.inputBytes()
        : call.parameters().getOrDefault(parameter, Double.NaN);
  }

  /** Returns where a call lies on this feature's scale, or NaN if the call does not say. */
  double of(Call call) {
    double value = value(parameter, call);
    if (!Double.isFinite(value)) {
      return Double.NaN;
    }
    return positive
        ? Math.log(Math.max(Math.min(value, EXTREME), 1 / EXTREME))
        : Math.copySign(Math.log1p(Math.min(Math.abs(value), EXTREME)), value);
  }
}
