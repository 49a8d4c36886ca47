package dev.goose.internal.schedule;

import dev.goose.internal.stage.Schedule;
import dev.goose.internal.stage.Stage;
import dev.goose.internal.stage.StagePlanner;
import java.util.ArrayList;
import java.util.List;

/**
 * Stages that wait for their plans. The dispatcher takes them from the scheduler, {@linkplain #run
 * plans them} without its lock, and hands them back. They start together, so none runs ahead of its
 * readers.
 */
public final class PlanningJob {
  /**
   * A stage, what is held for it, its place among the pass's, and what to do once it has finished.
   */
  record Request(Stage stage, Grid grid, StageImports imports, long rank, Runnable onFinished) {}

  final List<Request> requests;
  final List<Schedule> schedules = new ArrayList<>();
  private final StagePlanner planner;
  private final PassStatus status;

  PlanningJob(List<Request> requests, StagePlanner planner, PassStatus status) {
    this.requests = requests;
    this.planner = planner;
    this.status = status;
  }

  /** Plans each stage, until the pass ends. A fault in an optimiser ends it. */
  public void run() {
    try {
      for (int i = 0; i < requests.size() && !status.hasEnded(); i++) {
        schedules.add(planner.plan(requests.get(i).stage()));
      }
    } catch (RuntimeException | Error e) {
      status.end(new PassStatus.Crashed(e));
    }
  }
}
