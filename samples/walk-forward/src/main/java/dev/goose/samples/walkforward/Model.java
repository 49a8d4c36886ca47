package dev.goose.samples.walkforward;

/** Predicts a day's return from that of the day before. */
public record Model(double drift, double slope) {
  double predict(Month.Day day) {
    return drift + slope * Math.tanh(day.yesterday());
  }
}
