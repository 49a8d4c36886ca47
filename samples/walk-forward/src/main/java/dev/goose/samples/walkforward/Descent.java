package dev.goose.samples.walkforward;

import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Task;

/** One step of gradient descent on a month's squared errors, held back by a prior model. */
@Pipeline
public interface Descent {
  /** How much more the prior counts than the month does. */
  double MEMORY = 11;

  double RATE = 0.05;

  record Inputs(Month month, Model prior, Model guess) {}

  @Task
  static Model next(Month month, Model prior, Model guess) {
    double drift = month.mean(day -> guess.predict(day) - day.today());
    double slope =
        month.mean(day -> (guess.predict(day) - day.today()) * Math.tanh(day.yesterday()));
    return new Model(
        guess.drift() - RATE * (drift + MEMORY * (guess.drift() - prior.drift())),
        guess.slope() - RATE * (slope + MEMORY * (guess.slope() - prior.slope())));
  }

  @Task
  static boolean settled(Model guess, Model next) {
    return Math.hypot(next.drift() - guess.drift(), next.slope() - guess.slope()) < 1e-9;
  }
}
