package dev.goose.processor.validation;

import dev.goose.annotations.Task;
import dev.goose.processor.model.DeclaredPipeline;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.Site;

/** Refuses a pipeline whose generated classes or dump would outgrow what can be written. */
final class SizeValidator {
  private static final int MOST_VALUES = 20_000;
  private static final int MOST_DEPENDENCIES = 1_000;
  private static final int MOST_LEVELS = 32;
  private static final int MOST_STEPS = 100_000;

  private final DeclaredPipeline pipeline;
  private final Problems problems;
  private int depth = 1;
  private long steps;

  SizeValidator(DeclaredPipeline pipeline, Problems problems) {
    this.pipeline = pipeline;
    this.problems = problems;
    steps = pipeline.steps().size();
  }

  /** Counts one use of a sub-pipeline, unless it has faults, which may be of size. */
  void include(Analysis sub) {
    if (sub.valid()) {
      depth = Math.max(depth, sub.depth() + 1);
      steps += sub.size();
    }
  }

  void check() {
    Site site = Site.of(pipeline.type());
    atMost(
        MOST_VALUES, pipeline.values().size(), "named values", site, "Move some to sub-pipelines.");
    atMost(MOST_LEVELS, depth, "levels of pipelines", site, "Merge some of the levels.");
    atMost(
        MOST_STEPS, steps, "tasks, with those of sub-pipelines", site, "Repeat work with @Each.");
    for (DeclaredStep step : pipeline.steps()) {
      atMost(
          MOST_DEPENDENCIES,
          step.dependencies().size(),
          "dependencies of one task",
          step.annotations().site(Task.class, "after"),
          "Wait for them in stages.");
    }
  }

  int depth() {
    return depth;
  }

  long steps() {
    return steps;
  }

  private void atMost(int limit, long count, String what, Site site, String advice) {
    if (count > limit) {
      problems.add(site, Fault.TOO_LARGE, count, what, limit, advice);
    }
  }
}
