package dev.goose.history.estimate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** One feature of all the calls, sorted once, on which shapes are fitted and cross-validated. */
final class Column {
  private static final int FOLDS = 5;
  private static final int NO_FOLD = -1;

  /** Fewer distinct calls than this leave too little, once one is held out, to fit a slope to. */
  private static final int FEWEST_TO_VALIDATE = 3;

  /** A supple shape must beat a simpler one by this factor, or it may only be fitting noise. */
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

  private final Feature feature;
  private final Calls calls;
  private final double[] x;

  /** The positions of the calls that have the feature, by rising value. */
  private final int[] sorted;

  Column(Feature feature, Calls calls) {
    this.feature = feature;
    this.calls = calls;
    x = new double[calls.size()];
    List<Integer> present = new ArrayList<>();
    for (int index = 0; index < x.length; index++) {
      x[index] = feature.of(calls.get(index));
      if (!Double.isNaN(x[index])) {
        present.add(index);
      }
    }
    present.sort(Comparator.comparingDouble(index -> x[index]));
    sorted = present.stream().mapToInt(Integer::intValue).toArray();
  }

  /** Returns the term that best predicts {@code y} for calls that it has not seen. */
  Choice choose(double[] y) {
    if (calls.identityCount() < FEWEST_TO_VALIDATE) {
      Term term = fit(Shape.GENTLE_POWER, y, NO_FOLD);
      return new Choice(term, without(term, y));
    }
    Shape best = Shape.FLAT;
    double[] bestErrors = heldOutErrors(best, y);
    double bestLoss = Loss.of(bestErrors);
    for (Shape shape : Shape.RIVALS) {
      if (shape.suits(sorted.length)) {
        double[] errors = heldOutErrors(shape, y);
        double loss = Loss.of(errors);
        if (loss < MARGIN * bestLoss) {
          best = shape;
          bestErrors = errors;
          bestLoss = loss;
        }
      }
    }
    return new Choice(fit(best, y, NO_FOLD), bestErrors);
  }

  /** Returns what a term leaves unexplained. */
  double[] without(Term term, double[] y) {
    double[] rest = new double[y.length];
    for (int index = 0; index < y.length; index++) {
      rest[index] = y[index] - term.at(x[index]);
    }
    return rest;
  }

  private double[] heldOutErrors(Shape shape, double[] y) {
    double[] errors = new double[y.length];
    for (int fold = 0; fold < Math.min(FOLDS, calls.identityCount()); fold++) {
      Term term = fit(shape, y, fold);
      for (int index = 0; index < y.length; index++) {
        if (fold(index) == fold) {
          errors[index] = y[index] - term.at(x[index]);
        }
      }
    }
    return errors;
  }

  /** Repeats of a call are held out together, or the supplest shape would win by recalling them. */
  private int fold(int index) {
    return calls.identity(index) % FOLDS;
  }

  private Term fit(Shape shape, double[] y, int heldOut) {
    Numbers keptX = new Numbers();
    Numbers keptY = new Numbers();
    for (int index : sorted) {
      if (fold(index) != heldOut) {
        keptX.add(x[index]);
        keptY.add(y[index]);
      }
    }
    return keptX.isEmpty()
        ? fit(Shape.FLAT, y, NO_FOLD)
        : Term.fit(feature, shape, keptX.toArray(), keptY.toArray());
  }
}
