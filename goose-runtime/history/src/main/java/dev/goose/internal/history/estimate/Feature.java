package dev.goose.internal.history.estimate;

import dev.goose.cost.Call;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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

  /** Each is cross-validated over all the calls, so of more than this only the commonest are. */
  private static final int MOST_PARAMETERS = 64;

  /** Returns the features that are not the same for all these calls, the input size first. */
  static List<Feature> varyingAmong(TrainingSet calls) {
    Map<String, Integer> uses = new TreeMap<>();
    for (int index = 0; index < calls.size(); index++) {
      for (String parameter : calls.get(index).parameters().keySet()) {
        uses.put(parameter, uses.getOrDefault(parameter, 0) + 1);
      }
    }
    List<String> parameters = new ArrayList<>(uses.keySet());
    if (parameters.size() > MOST_PARAMETERS) {
      parameters.sort(Comparator.comparing(uses::get).reversed());
      parameters = parameters.subList(0, MOST_PARAMETERS);
    }
    List<Feature> features = new ArrayList<>();
    addIfVarying(null, calls, features);
    for (String parameter : parameters) {
      addIfVarying(parameter, calls, features);
    }
    return features;
  }

  private static void addIfVarying(
      @Nullable String parameter, TrainingSet calls, List<Feature> to) {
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
