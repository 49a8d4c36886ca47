package dev.goose.optimise;

/** What the standard optimiser makes small. */
public enum Objective {
  /** The run's length; among plans that are nearly as quick, the lower peak storage wins. */
  MAKESPAN,
  /** The peak of storage, for little more time. */
  STORAGE
}
