package dev.goose.processor.validation;

import dev.goose.annotations.Outputs;
import dev.goose.annotations.Use;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredStep.Dependency;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.ResolvedPipeline;
import dev.goose.processor.model.ResolvedPipeline.ResolvedValue;
import dev.goose.processor.model.Site;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks that a {@link Use} method's parameters and result match the sub-pipeline's endpoints. */
final class BindingValidator {
  private final DeclaredStep step;
  private final ResolvedPipeline sub;
  private final String subName;
  private final TypeRules rules;
  private final Problems problems;

  BindingValidator(DeclaredStep step, ResolvedPipeline sub, TypeRules rules, Problems problems) {
    this.step = step;
    this.sub = sub;
    this.rules = rules;
    this.problems = problems;
    subName = sub.declaration().simpleName();
  }

  void check() {
    inputs();
    String output = step.output();
    if (output.isEmpty() != step.annotations().has(Outputs.class)) {
      problems.add(step.annotations().site(Use.class), Fault.OUTPUT_CHOICE, step.name(), subName);
    } else if (!output.isEmpty()) {
      output(output, step.result(), step.annotations().site(Use.class, "output"));
    } else {
      step.parts().forEach(part -> output(part.from(), part.value(), part.value().site()));
    }
  }

  private void inputs() {
    Map<String, DeclaredValue> unbound = new LinkedHashMap<>();
    sub.declaration().inputs().forEach(input -> unbound.put(input.name(), input));
    List<Dependency> unknown = new ArrayList<>();
    for (Dependency parameter : step.dependencies()) {
      if (!parameter.mode().isArgument()) {
        continue;
      }
      DeclaredValue input = unbound.remove(parameter.name());
      if (input == null) {
        unknown.add(parameter);
      } else if (!rules.fits(parameter.type(), input.type())) {
        problems.mismatch(
            parameter.site(),
            subName + "." + input.name(),
            input.type(),
            "this parameter",
            parameter.type(),
            Problems.CHANGE_A_TYPE);
      }
    }
    for (Dependency parameter : unknown) {
      String advice =
          unbound.isEmpty()
              ? "Remove the parameter."
              : "Name the parameter after one of %s, and give its source with @From."
                  .formatted(unbound.keySet());
      String hint = problems.suggest(parameter.name(), unbound.keySet(), advice);
      problems.add(parameter.site(), Fault.UNKNOWN_INPUT, parameter.name(), subName, hint);
    }
    // A misnamed parameter accounts for the input that it leaves unbound.
    if (unknown.size() < unbound.size()) {
      for (DeclaredValue input : unbound.values()) {
        String type = JavaTypes.simple(input.type());
        problems.add(
            step.result().site(), Fault.UNBOUND_INPUT, step.name(), subName, type, input.name());
      }
    }
  }

  private void output(String name, DeclaredValue taker, Site site) {
    ResolvedValue given = sub.shapes().get(name);
    if (given != null && given.value().isOutput()) {
      if (!rules.fits(given.whole(), taker.type())) {
        String giver = "'" + subName + "." + name + "'";
        String advice = "Give its type for one key, even if this use has @Each parameters.";
        problems.mismatch(
            taker.site(),
            taker.name(),
            taker.type(),
            giver,
            given.whole(),
            JavaTypes.is(taker.type(), Map.class) ? advice : Problems.CHANGE_A_TYPE);
      }
      return;
    }
    List<String> outputs =
        sub.declaration().values().stream()
            .filter(DeclaredValue::isOutput)
            .map(DeclaredValue::name)
            .toList();
    if (!outputs.contains(name)) {
      String hint = problems.suggest(name, outputs, "Name one of its tasks.");
      problems.add(site, Fault.UNKNOWN_OUTPUT, name, subName, hint);
    }
  }
}
