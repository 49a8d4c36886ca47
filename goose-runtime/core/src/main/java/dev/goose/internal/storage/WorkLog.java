package dev.goose.internal.storage;

import java.util.function.Supplier;

/** Where a {@link Deferred} value tells its run about the work that it does. Thread-safe. */
public interface WorkLog {
  /** Adds a paragraph to the run's explanation, or counts it if one of an equal kind is there. */
  void explain(String kind, Supplier<String> paragraph);

  /** Adds one call of an operation to the run's profile. */
  void profile(String operation, double seconds);

  /** Adds to a task's time in the profile, for work that it defined. It is named as in history. */
  void charge(String task, double seconds);

  /** Returns the seconds that history expects some work to take, or NaN. */
  double recall(String work, double inputBytes);

  /** Tells history what some work took. Its name must hold none of a user's values. */
  void remember(String work, double inputBytes, double seconds);

  /** Frees a lease when the run closes, if holders remain, as they do after a failure. */
  void freeWithRun(Lease lease);

  /** Frees a lease when the instance that ran it closes, and no sooner. It is held weakly. */
  void freeWithOwner(Lease lease);
}
