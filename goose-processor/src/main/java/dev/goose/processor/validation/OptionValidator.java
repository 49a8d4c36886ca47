package dev.goose.processor.validation;

import dev.goose.annotations.Task;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.TaskOptions;
import java.util.function.ToLongFunction;

/** Checks the numbers, durations, sizes and labels in a {@link Task} annotation. */
final class OptionValidator {
  private final DeclaredStep step;
  private final Problems problems;

  private OptionValidator(DeclaredStep step, Problems problems) {
    this.step = step;
    this.problems = problems;
  }

  static void check(DeclaredStep step, Problems problems) {
    OptionValidator validator = new OptionValidator(step, problems);
    TaskOptions options = step.options();
    validator.atLeast(0, "retries", options.retries());
    validator.atLeast(0, "cpus", options.cpus());
    validator.atLeast(0, "gpus", options.gpus());
    validator.atLeast(0, "maxConcurrent", options.maxConcurrent());
    validator.positive(
        "timeout", options.timeout(), text -> Quantities.parseDuration(text).toNanos());
    validator.positive("memory", options.memory(), Quantities::parseBytes);
    validator.caching(options);
    if (step.kind() == DeclaredStep.Kind.REDUCE
        && step.annotations().get(Task.class, "cross", Boolean.class, false)) {
      validator.refuse("cross", "a @Reduce folds one task, so it has nothing to cross");
    }
    for (String label : options.requires()) {
      if (label.isBlank()) {
        validator.refuse("requires", "a label cannot be blank");
      }
    }
  }

  private void caching(TaskOptions options) {
    positive("expires", options.expires(), text -> Quantities.parseDuration(text).toNanos());
    if (options.cache() && step.result().isVoid()) {
      refuse("cache", "a task that returns nothing has no result to keep");
    } else if (options.cache() && step.kind() == DeclaredStep.Kind.REDUCE) {
      refuse(
          "cache",
          "a @Reduce cannot be cached; cache the task that it folds, or one that reads it");
    } else if (!options.cache() && !(options.expires() + options.version()).isEmpty()) {
      refuse(options.expires().isEmpty() ? "version" : "expires", "it needs cache = true");
    }
  }

  private void atLeast(int least, String option, int value) {
    if (value < least) {
      refuse(option, "it must be at least " + least + ", but is " + value);
    }
  }

  private void positive(String option, String text, ToLongFunction<String> parser) {
    try {
      if (!text.isEmpty() && parser.applyAsLong(text) == 0) {
        refuse(option, "it must be more than zero; leave it out to set none");
      }
    } catch (IllegalArgumentException e) {
      refuse(option, String.valueOf(e.getMessage()));
    }
  }

  private void refuse(String option, String reason) {
    problems.add(
        step.annotations().site(Task.class, option), Fault.BAD_OPTION, option, step.name(), reason);
  }
}
