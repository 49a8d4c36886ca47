package dev.goose.internal.stage;

import dev.goose.graph.Needs;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.StageTemplate;
import dev.goose.internal.program.Step;
import java.util.List;

/**
 * Says which of a stage's steps hold no core. Those are the tasks that wait, and the steps of
 * GOOSE's own that such a task may need first, such as taking its keys. If those needed a core, no
 * wait could start while the cores were busy.
 */
public final class WaitingSteps {
  /** What such a step of GOOSE's own needs. */
  public static final Needs NO_CORE = new Needs(0, 0, 0, List.of(), 0);

  private final boolean ownStepsWait;

  WaitingSteps(CulledProgram culled, StageTemplate template) {
    // Elsewhere GOOSE's own steps come once for each key, and are better fused with their tasks.
    ownStepsWait =
        culled.hasWaitingTasks()
            && template.steps().stream()
                .anyMatch(step -> step.policy().needs().waits() || leadsToOtherStages(step));
  }

  private static boolean leadsToOtherStages(Step step) {
    return step.operation() instanceof Operation.TakeKeys || (isOwn(step) && step.space().isRoot());
  }

  /** Returns what a step's calls are planned to need. */
  Needs needsOf(Step step) {
    return ownStepsWait && isOwn(step) ? NO_CORE : step.policy().needs();
  }

  private static boolean isOwn(Step step) {
    return !(step.operation() instanceof Operation.Call);
  }
}
