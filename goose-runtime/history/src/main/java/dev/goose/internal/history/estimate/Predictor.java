package dev.goose.internal.history.estimate;

import dev.goose.cost.Call;
import java.util.ArrayList;
import java.util.List;

/**
 * Predicts one measure of one task. Immutable.
 *
 * <p>Errors in cost are relative, so the model adds logarithms. A call's amount is the {@link
 * Trend} in its input size and parameters, times how its own key has differed from that ({@link
 * KeyResiduals}), after {@link Drift} has restated old runs at the level of the latest.
 */
public final class Predictor {
  /** A first trend is blurred by the drift that it is used to find, so the search is repeated. */
  private static final int DRIFT_PASSES = 2;

  /** Less than this, in seconds or bytes, is as good as zero. */
  private static final double NEGLIGIBLE = 1e-12;

  private final double typical;
  private final double sinceSampled;
  private final double offset;
  private final Trend trend;
  private final KeyResiduals repeats;
  private final UpperBound upperBound;

  /** Learns from at least one observation, given oldest first. */
  public Predictor(List<Observation> observations) {
    typical = typical(observations);
    List<Observation> singles = new ArrayList<>();
    for (Observation observation : observations) {
      if (observation.count() == 1) {
        singles.add(observation);
      }
    }
    List<Observation> learnt = singles.isEmpty() ? observations : singles;
    sinceSampled = sinceSampled(observations, learnt.get(learnt.size() - 1).run());
    offset = offset(learnt);
    double[] measured = new double[learnt.size()];
    for (int index = 0; index < measured.length; index++) {
      measured[index] = Math.log(learnt.get(index).amount() + offset);
    }

    TrainingSet calls = new TrainingSet(learnt);
    List<FeatureFitter> fitters = new ArrayList<>();
    for (Feature feature : Feature.varyingAmong(calls)) {
      fitters.add(new FeatureFitter(feature, calls));
    }
    double[] y = measured.clone();
    Trend fitted = new Trend(fitters, y);
    for (int pass = 0; pass < DRIFT_PASSES; pass++) {
      if (!Drift.restate(calls, fitted.residuals(calls, y), y)) {
        break;
      }
      fitted = new Trend(fitters, y);
    }
    trend = fitted;
    double[] residuals = trend.residuals(calls, y);
    repeats = new KeyResiduals(calls, residuals);

    double[] errors = residuals.clone();
    for (int[] alike : calls.byIdentity()) {
      // The trend fits the calls that it has seen too well, so the first call of each identity is
      // judged by its held-out error.
      errors[alike[0]] = trend.heldOutError(alike[0]);
    }
    // A bound rises with drift at once, but falls only as the costlier runs age out.
    for (int index = 0; index < y.length; index++) {
      errors[index] += Math.max(0, measured[index] - y[index]);
      measured[index] = Math.max(measured[index], y[index]);
    }
    upperBound = new UpperBound(calls, trend, measured, errors);
  }

  /** Returns the amount to expect, or the recent mean for a call of which nothing is known. */
  public double predict(Call call) {
    boolean bare =
        Double.isNaN(call.inputBytes()) && call.keyHash().isEmpty() && call.parameters().isEmpty();
    return bare ? typical : sinceSampled * amount(trend.of(call) + repeats.of(call));
  }

  /** Returns the bytes that at least 19 such calls in 20 should stay within, if this is memory. */
  public double bound(Call call) {
    return Math.max(amount(Math.log(upperBound.over(call))), predict(call));
  }

  private double amount(double logarithm) {
    return Math.max(0, Math.min(Math.exp(logarithm) - offset, Long.MAX_VALUE));
  }

  /** A mean, not a median, so that a fan-out's width times this is the whole of its cost. */
  private static double typical(List<Observation> observations) {
    TrainingSet calls = new TrainingSet(observations);
    double[] means = new double[calls.runCount()];
    double[] counts = new double[calls.runCount()];
    for (int index = 0; index < calls.size(); index++) {
      Observation observation = observations.get(index);
      int run = calls.run(index);
      counts[run] += observation.count();
      means[run] += (observation.amount() - means[run]) * (observation.count() / counts[run]);
    }
    return Numbers.latest(means);
  }

  /** Returns how the mean has changed over later runs whose calls were only summarised. */
  private double sinceSampled(List<Observation> observations, long lastSampledRun) {
    int end = observations.size();
    while (observations.get(end - 1).run() != lastSampledRun) {
      end--;
    }
    double then = end == observations.size() ? typical : typical(observations.subList(0, end));
    return then < NEGLIGIBLE ? 1 : typical / then;
  }

  /** Zero has no logarithm, so where it occurs every amount is raised by the least of the rest. */
  private static double offset(List<Observation> observations) {
    double least = Double.POSITIVE_INFINITY;
    boolean zero = false;
    for (Observation observation : observations) {
      zero |= observation.amount() < NEGLIGIBLE;
      least = observation.amount() >= NEGLIGIBLE ? Math.min(least, observation.amount()) : least;
    }
    return !zero ? 0 : Double.isFinite(least) ? least : 1;
  }
}
