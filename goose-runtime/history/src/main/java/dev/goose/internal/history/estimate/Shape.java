package dev.goose.internal.history.estimate;

import java.util.EnumSet;
import java.util.Set;

/** The curves that cross-validation chooses among, from the simplest to the most flexible. */
enum Shape {
  FLAT(1),
  /** At most proportional: the guess for calls that are too few to cross-validate. */
  GENTLE_POWER(1),
  POWER(1),
  LINEAR(1),
  DENSEST_LINE(20),
  NEIGHBOURS_45(45),
  NEIGHBOURS_15(15),
  NEIGHBOURS_5(5),
  NEAREST(1);

  /** The shapes that may displace a flat line. */
  static final Set<Shape> CANDIDATES = EnumSet.range(POWER, NEAREST);

  /** How many points the shape needs to say anything about one place. */
  private final int window;

  Shape(int window) {
    this.window = window;
  }

  /** Returns whether so many points can show more of this shape than of a simpler one. */
  boolean suits(int points) {
    return points >= 2 * window;
  }

  Curve fit(double[] x, double[] y) {
    return switch (this) {
      case FLAT -> new Curve.Power(Numbers.median(y), 0);
      case GENTLE_POWER -> Curve.Power.fit(x, y, 1);
      case POWER -> Curve.Power.fit(x, y, Curve.STEEPEST);
      case DENSEST_LINE -> Curve.Linear.densest(x, y);
      case LINEAR -> Curve.Linear.fit(x, y);
      case NEIGHBOURS_45, NEIGHBOURS_15, NEIGHBOURS_5, NEAREST ->
          new Curve.Neighbours(x, y, window);
    };
  }
}
