package dev.goose.internal.history.estimate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Fits shapes to one feature of all the calls, and cross-validates them. Repeats of a call with the
 * same value are one point, at their median: they show its noise, not the shape.
 */
final class FeatureFitter {
  private static final int FOLDS = 5;
  private static final int NO_FOLD = -1;

  /** Fewer points than this leave too little, once one is held out, to fit a slope to. */
  private static final int FEWEST_TO_VALIDATE = 3;

  /** A flexible shape must beat a simpler one by this factor, or it may only be fitting noise. */
  private static final double MARGIN = 0.98;

  /** A term, and how it did on calls that it was not fitted to. */
  static final class Choice {
    final Term term;
    final double[] heldOutErrors;
    final double loss;

    private Choice(Term term, double[] heldOutErrors) {
      this.term = term;
      this.heldOutErrors = heldOutErrors;
      this.loss = Loss.of(heldOutErrors);
    }
  }

  private record Point(double x, int identity, List<Integer> calls) implements Comparable<Point> {
    @Override
    public int compareTo(Point other) {
      return Double.compare(x, other.x);
    }
  }

  private final Feature feature;

  /** By rising value. A call that lacks the feature is in none. */
  private final List<Point> points = new ArrayList<>();

  private final boolean foldByIdentity;

  FeatureFitter(Feature feature, TrainingSet calls) {
    this.feature = feature;
    int identities = 0;
    for (int[] repeats : calls.byIdentity()) {
      Point point = null;
      for (int index : repeats) {
        double x = feature.of(calls.get(index));
        if (!Double.isNaN(x)) {
          if (point == null || point.x() != x) {
            identities += point == null ? 1 : 0;
            point = new Point(x, identities, new ArrayList<>());
            points.add(point);
          }
          point.calls().add(index);
        }
      }
    }
    Collections.sort(points);
    foldByIdentity = identities >= FEWEST_TO_VALIDATE;
  }

  /** Returns the term that best predicts {@code y} for calls that it has not seen. */
  Choice choose(double[] y) {
    double[] heights = new double[points.size()];
    for (int point = 0; point < heights.length; point++) {
      Numbers repeats = new Numbers();
      for (int call : points.get(point).calls()) {
        repeats.add(y[call]);
      }
      heights[point] = repeats.median();
    }
    if (heights.length < FEWEST_TO_VALIDATE) {
      Term term = fit(Shape.GENTLE_POWER, heights, NO_FOLD);
      return new Choice(term, without(term, y));
    }

    Choice best = validate(Shape.FLAT, heights, y);
    for (Shape shape : Shape.CANDIDATES) {
      if (shape.suits(heights.length) && Loss.least(y.length) < MARGIN * best.loss) {
        Choice rival = validate(shape, heights, y);
        best = rival.loss < MARGIN * best.loss ? rival : best;
      }
    }
    return best;
  }

  /** Returns what a term leaves unexplained of each call. */
  double[] without(Term term, double[] y) {
    return errors(y, term, point -> term);
  }

  /** Judges a shape call by call, so that a point counts for as many as it stands for. */
  private Choice validate(Shape shape, double[] heights, double[] y) {
    Term whole = fit(shape, heights, NO_FOLD);
    Term[] folds = new Term[FOLDS];
    for (int fold = 0; fold < FOLDS; fold++) {
      folds[fold] = fit(shape, heights, fold);
    }
    return new Choice(whole, errors(y, whole, point -> folds[fold(point)]));
  }

  private double[] errors(double[] y, Term whole, IntFunction<Term> forPoint) {
    double[] errors = new double[y.length];
    for (int call = 0; call < y.length; call++) {
      errors[call] = y[call] - whole.usual();
    }
    for (int point = 0; point < points.size(); point++) {
      double explained = forPoint.apply(point).at(points.get(point).x());
      for (int call : points.get(point).calls()) {
        errors[call] = y[call] - explained;
      }
    }
    return errors;
  }

  /**
   * A key's points are held out together, or the most flexible shape would win by recalling them.
   */
  private int fold(int point) {
    return (foldByIdentity ? points.get(point).identity() : point) % FOLDS;
  }

  private Term fit(Shape shape, double[] heights, int heldOut) {
    double[] x = new double[heights.length];
    double[] y = new double[heights.length];
    int kept = 0;
    for (int point = 0; point < heights.length; point++) {
      if (fold(point) != heldOut) {
        x[kept] = points.get(point).x();
        y[kept++] = heights[point];
      }
    }
    return Term.fit(feature, shape, Arrays.copyOf(x, kept), Arrays.copyOf(y, kept));
  }
}
