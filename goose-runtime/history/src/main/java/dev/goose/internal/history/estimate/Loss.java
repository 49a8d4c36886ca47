package dev.goose.internal.history.estimate;

/**
 * What fits are judged by: the geometric mean of their relative errors. Like the median error, it
 * favours being right about most calls over being less wrong about a few wild ones.
 */
final class Loss {
  private static final double RESCALE = 1e100;

  private final int count;

  /** Among n guesses one comes within 1/n by luck, so coming closer than that counts for little. */
  private final double luck;

  // A logarithm is slow, so one is taken only when the product nears the limits of a double.
  private double product = 1;
  private double logarithm;

  /** Starts a loss over so many estimates. */
  Loss(int count) {
    this.count = count;
    this.luck = least(count);
  }

  /** Returns the loss of so many perfect estimates. */
  static double least(int count) {
    return 1.0 / count;
  }

  /** Returns the loss of estimates whose logarithms were too low by these errors. */
  static double of(double[] errors) {
    Loss loss = new Loss(errors.length);
    for (double error : errors) {
      loss.add(Math.exp(-error));
    }
    return loss.value();
  }

  /** Adds an estimate that was so many times the true amount. */
  void add(double ratio) {
    product *= luck + Math.abs(ratio - 1);
    if (product > RESCALE || product < 1 / RESCALE) {
      logarithm += Math.log(product);
      product = 1;
    }
  }

  double value() {
    return Math.exp((logarithm + Math.log(product)) / count);
  }
}
