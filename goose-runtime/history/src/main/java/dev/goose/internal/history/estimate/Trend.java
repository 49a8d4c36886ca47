package dev.goose.internal.history.estimate;

import dev.goose.cost.Call;
import java.util.ArrayList;
import java.util.List;

/**
 * How the logarithm of an amount follows input size and parameters: a constant plus a {@link Term}
 * for each feature that improves the fit, so that their effects multiply.
 */
final class Trend {
  private static final int MOST_TERMS = 3;

  /** A further feature must cut the error to this share, as one in many helps a little by luck. */
  private static final double WORTHWHILE = 0.9;

  /** Terms are chosen while the others' effects still look like noise, so they are fitted again. */
  private static final int REFINEMENTS = 2;

  private final double constant;
  private final List<Term> terms = new ArrayList<>();
  private double[] heldOutErrors;

  /** Fits {@code y}, adding features one at a time for as long as cross-validation favours it. */
  Trend(List<FeatureFitter> fitters, double[] y) {
    constant = Numbers.median(y);
    double[] centred = new double[y.length];
    for (int index = 0; index < y.length; index++) {
      centred[index] = y[index] - constant;
    }
    heldOutErrors = centred;

    List<FeatureFitter> unused = new ArrayList<>(fitters);
    List<FeatureFitter> used = new ArrayList<>();
    while (!unused.isEmpty() && used.size() < MOST_TERMS) {
      double[] rest = unexplained(used, centred, -1);
      FeatureFitter fitter = unused.get(0);
      FeatureFitter.Choice best = fitter.choose(rest);
      for (FeatureFitter other : unused.subList(1, unused.size())) {
        FeatureFitter.Choice choice = other.choose(rest);
        if (choice.loss < best.loss) {
          fitter = other;
          best = choice;
        }
      }
      if (!used.isEmpty() && best.loss >= WORTHWHILE * Loss.of(heldOutErrors)) {
        break;
      }
      unused.remove(fitter);
      used.add(fitter);
      terms.add(best.term);
      heldOutErrors = best.heldOutErrors;
    }
    for (int step = 0; used.size() > 1 && step < REFINEMENTS * used.size(); step++) {
      int position = step % used.size();
      FeatureFitter.Choice choice = used.get(position).choose(unexplained(used, centred, position));
      terms.set(position, choice.term);
      heldOutErrors = choice.heldOutErrors;
    }
  }

  private double[] unexplained(List<FeatureFitter> used, double[] y, int ignored) {
    double[] rest = y;
    for (int position = 0; position < used.size(); position++) {
      if (position != ignored) {
        rest = used.get(position).without(terms.get(position), rest);
      }
    }
    return rest;
  }

  double of(Call call) {
    double sum = constant;
    for (Term term : terms) {
      sum += term.of(call);
    }
    return sum;
  }

  /** Returns whether a call has every feature that the trend follows. */
  boolean places(Call call) {
    for (Term term : terms) {
      if (Double.isNaN(term.feature().of(call))) {
        return false;
      }
    }
    return true;
  }

  /** Returns how far each call lies above the trend. */
  double[] residuals(TrainingSet calls, double[] y) {
    double[] residuals = new double[y.length];
    for (int index = 0; index < y.length; index++) {
      residuals[index] = y[index] - of(calls.get(index));
    }
    return residuals;
  }

  /** Returns how far a call lay above a trend that was fitted without it. */
  double heldOutError(int index) {
    return heldOutErrors[index];
  }
}
