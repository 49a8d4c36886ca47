package dev.goose.schedule;

/** Divides each stage into jobs, when its keys arrive. */
@FunctionalInterface
public interface Planner {
  /** Returns a schedule of this stage, or of an earlier one with the same block and extent. */
  Schedule plan(Stage stage);
}
