package dev.goose.processor.validation;

import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredStep.Dependency;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.DeclaredValue.Origin;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.ResolvedPipeline.Axis;
import dev.goose.processor.model.ResolvedPipeline.ResolvedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Checks what one step names in {@code when} and {@code unless}. */
final class ConditionValidator {
  private final DeclaredStep step;
  private final Problems problems;
  private final List<Condition> conditions = new ArrayList<>(0);

  private record Condition(Dependency dependency, List<Axis> axes) {}

  ConditionValidator(DeclaredStep step, Problems problems) {
    this.step = step;
    this.problems = problems;
  }

  void check(Dependency dependency, ResolvedValue source) {
    DeclaredValue value = source.value();
    if (value.origin() == Origin.RESOURCE) {
      problems.add(dependency.site(), Fault.NOT_A_CONDITION, value.name(), "a resource");
    } else if (!value.isBoolean() && !TypeRules.isFaulty(value.type())) {
      problems.add(
          dependency.site(), Fault.NOT_A_CONDITION, value.name(), JavaTypes.simple(value.type()));
    } else if (conditions.stream().anyMatch(it -> it.dependency().source().equals(value.name()))) {
      problems.add(dependency.site(), Fault.NEVER_RUNS, step.name(), value.name());
    } else {
      conditions.add(new Condition(dependency, source.axes()));
    }
  }

  /** Checks that the step, whose axes are now known, has a key for each condition. */
  void checkAxes(Set<String> axes) {
    for (Condition condition : conditions) {
      List<String> missing = new ArrayList<>(Axis.names(condition.axes()));
      missing.removeAll(axes);
      if (!missing.isEmpty()) {
        Dependency dependency = condition.dependency();
        String other = "its condition '" + dependency.source() + "'";
        problems.add(
            dependency.site(), Fault.MISSING_AXIS, step.name(), Problems.list(missing), other);
      }
    }
  }
}
