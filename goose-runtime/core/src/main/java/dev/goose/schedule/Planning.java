package dev.goose.schedule;

import java.util.ArrayList;
import java.util.List;

/**
 * Stages that wait for their plans. An executor takes them from the scheduler, {@linkplain #run
 * plans them} without its lock, and hands them back. They start together, so none runs ahead of its
 * readers.
 */
public final class Planning {
  /**
   * A stage, what is held for it, its place among the pass's, and what to do once it has finished.
   */
  record Request(Stage stage, Grid grid, StageImports imports, long rank, Runnable onFinished) {}

  final List<Request> requests;
  final List<Schedule> schedules = new ArrayList<>();
  private final Planner planner;
  private final Verdict verdict;

  Planning(List<Request> requests, Planner planner, Verdict verdict) {
    this.requests = requests;
    this.planner = planner;
    this.verdict = verdict;
  }

  /** Plans each stage, until the pass ends. A fault in an optimiser ends it. */
  public void run() {
    try {
      for (int i = 0; i < requests.size() && !verdict.isReached(); i++) {
        schedules.add(planner.plan(requests.get(i).stage()));
      }
    } catch (RuntimeException | Error e) {
      verdict.end(new Verdict.Crashed(e));
    }
  }
}
