package dev.goose.internal.schedule;

import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.stage.Schedule;
import dev.goose.internal.stage.Stage;
import dev.goose.internal.stage.StagePlanner;
import dev.goose.internal.stage.Window;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The stages of a pass, from when their keys arrive until their last job has finished. */
final class Stages {
  private final CulledProgram culled;
  private final StagePlanner planner;
  private final Slots slots;
  private final JobTimes times;
  private final Consumer<ScheduledJob> onReady;
  private final List<PlanningJob.Request> unplanned = new ArrayList<>();
  private final Set<StageExecution> running = new LinkedHashSet<>();
  private boolean planning;
  private int started;

  /** The jobs that have not finished, and the stages that have no plan yet. */
  private long unfinished;

  private volatile long knownCalls;

  Stages(
      CulledProgram culled,
      StagePlanner planner,
      Slots slots,
      JobTimes times,
      Consumer<ScheduledJob> onReady) {
    this.culled = culled;
    this.planner = planner;
    this.slots = slots;
    this.times = times;
    this.onReady = onReady;
  }

  long knownCalls() {
    return knownCalls;
  }

  boolean areFinished() {
    return unfinished == 0;
  }

  boolean isPlanning() {
    return planning;
  }

  boolean hasPlanning() {
    return !planning && !unplanned.isEmpty();
  }

  @Nullable PlanningJob nextPlanning(PassStatus status) {
    if (!hasPlanning()) {
      return null;
    }
    PlanningJob next = new PlanningJob(List.copyOf(unplanned), planner, status);
    unplanned.clear();
    planning = true;
    return next;
  }

  void finish(ScheduledJob job) {
    unfinished--;
    job.stage.finish(job);
  }

  void split(ScheduledJob job) {
    unfinished += job.stage.split(job);
  }

  /** Splits some fused jobs that wait for others, and returns whether there were any to look at. */
  boolean splitWaiting() {
    Optional<StageExecution> stage =
        running.stream().filter(StageExecution::hasJobsToSplit).findFirst();
    unfinished += stage.map(StageExecution::splitWaiting).orElse(0);
    return stage.isPresent();
  }

  void forEachCallOfReadyJobs(JobCursor.CallVisitor visit) {
    running.forEach(stage -> stage.forEachCallOfReadyJobs(visit));
  }

  /** Starts stages that have been planned. */
  void start(PlanningJob planned) {
    planning = false;
    for (int i = 0; i < planned.requests.size(); i++) {
      PlanningJob.Request request = planned.requests.get(i);
      startJobs(
          request.stage().template(),
          planned.schedules.get(i),
          request.grid(),
          request.rank(),
          request.onFinished());
      request.imports().forEach(request.stage().window(), slots::release);
      request.grid().leave();
      unfinished--;
    }
  }

  /** Starts the stage of a template on a grid, or the first of its windows. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // One writer at a time.
  void start(StageTemplate template, Grid grid) {
    int cells = grid.extent.cells();
    knownCalls += template.calls(cells);
    int width = Window.widthFor(template, grid.extent, planner.mostCalls());
    BiConsumer<Window, Runnable> starter =
        (window, next) -> startStage(template, grid, window, next);
    if (width == cells) {
      starter.accept(new Window(0, cells, cells), () -> {});
    } else {
      new WindowSequence(culled, template, grid, slots, width, starter).start();
    }
  }

  private void startStage(StageTemplate template, Grid grid, Window window, Runnable onFinished) {
    Stage stage = new Stage(culled, template, grid.address, window, grid);
    stage.measured(times.briefSeconds(template));
    long rank = ((long) -template.wave() << Integer.SIZE) + started++;
    Schedule known = planner.cachedPlan(stage);
    if (known != null) {
      startJobs(template, known, grid, rank, onFinished);
      return;
    }
    StageImports imports = new StageImports(culled, template, grid);
    imports.forEach(window, slots::hold);
    grid.enter(1);
    unfinished++;
    unplanned.add(new PlanningJob.Request(stage, grid, imports, rank, onFinished));
  }

  private void startJobs(
      StageTemplate template, Schedule schedule, Grid grid, long rank, Runnable onFinished) {
    unfinished += schedule.jobs();
    var stage =
        new StageExecution(
            template, schedule, grid, rank, slots, times, planner.actions(), onReady);

    running.add(stage);
    stage.start(
        () -> {
          running.remove(stage);
          times.note(template, schedule.calls(), stage.nanos);
          onFinished.run();
        });
  }
}
