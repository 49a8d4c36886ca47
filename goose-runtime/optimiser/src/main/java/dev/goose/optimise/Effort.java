package dev.goose.optimise;

/**
 * How hard a standard optimiser may try. Effort is counted in steps, never by the clock, so the
 * same graph always gets the same plan. A step is about one visit to a task or an edge, which takes
 * a few nanoseconds. Between the two limits, the steps follow the predicted length of the run.
 */
public record Effort(long leastSteps, long mostSteps) {
  /** Next to nothing for a brief run, and a fraction of a second for a long one. */
  static final Effort PROPORTIONATE = new Effort(0, 60_000_000);

  /** For planning outside a run. However brief the run, it takes less time than starting a JVM. */
  public static final Effort THOROUGH = new Effort(10_000_000, PROPORTIONATE.mostSteps);

  /** For one of the many plans behind a recommendation. */
  public static final Effort SURVEY = new Effort(THOROUGH.leastSteps, THOROUGH.leastSteps);

  /** Refuses limits that are negative or the wrong way round. */
  public Effort {
    if (leastSteps < 0 || mostSteps < leastSteps) {
      throw new IllegalArgumentException(
          "steps must be from 0 upwards, but are from " + leastSteps + " to " + mostSteps);
    }
  }
}
