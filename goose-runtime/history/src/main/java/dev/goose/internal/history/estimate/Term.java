package dev.goose.internal.history.estimate;

import dev.goose.cost.Call;

/**
 * What one feature adds to the logarithm of an amount.
 *
 * @param least the lowest value of the feature that the curve was fitted to
 * @param usual what the term adds for a call that lacks the feature
 */
record Term(Feature feature, Curve curve, double least, double most, double usual) {
  /** Returns the term that a shape makes of some points, which are sorted by x. */
  static Term fit(Feature feature, Shape shape, double[] x, double[] y) {
    Curve curve = shape.fit(x, y);
    return new Term(feature, curve, x[0], x[x.length - 1], curve.at(x[x.length / 2]));
  }

  double of(Call call) {
    return at(feature.of(call));
  }

  /**
   * Follows the curve beyond the values seen for as far again as they span. Further out it is not
   * trusted to change the amount more than in proportion.
   */
  double at(double x) {
    if (Double.isNaN(x)) {
      return usual;
    }
    double edge = Math.max(least, Math.min(most, x));
    if (edge == x) {
      return curve.at(x);
    }
    double distance = Math.abs(x - edge);
    double trusted = Math.min(distance, most - least);
    double change = curve.at(x) - curve.at(edge);
    return curve.at(edge) + Numbers.clamp(change, Curve.STEEPEST * trusted + distance - trusted);
  }
}
