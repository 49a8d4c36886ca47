package dev.goose.processor.validation;

import dev.goose.annotations.Outputs;
import dev.goose.annotations.Use;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredStep.Loop;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.ResolvedPipeline;
import dev.goose.processor.model.ResolvedPipeline.Axis;
import dev.goose.processor.model.ResolvedPipeline.ResolvedValue;
import dev.goose.processor.model.Site;
import java.util.ArrayList;
import java.util.List;

/** Checks that a {@link Use} that loops can feed its next round, and can tell when to stop. */
final class LoopValidator {
  private final DeclaredStep step;
  private final ResolvedPipeline sub;
  private final String subName;
  private final TypeRules rules;
  private final Problems problems;

  LoopValidator(DeclaredStep step, ResolvedPipeline sub, TypeRules rules, Problems problems) {
    this.step = step;
    this.sub = sub;
    this.rules = rules;
    this.problems = problems;
    subName = sub.declaration().simpleName();
  }

  void check(Loop loop) {
    List<String> missing = new ArrayList<>();
    if (loop.feeds().isEmpty()) {
      missing.add("feeds");
    } else {
      feeds(loop.feeds());
    }
    if (loop.until().isEmpty()) {
      missing.add("until");
    } else {
      until(loop.until());
    }
    if (!step.annotations().gives(Use.class, "limit")) {
      missing.add("limit");
    } else if (loop.limit() < 1) {
      String reason = "it must be at least 1, but is " + loop.limit();
      problems.add(site("limit"), Fault.BAD_OPTION, "limit", step.name(), reason);
    }
    if (!missing.isEmpty()) {
      problems.add(
          step.annotations().site(Use.class),
          Fault.INCOMPLETE_LOOP,
          step.name(),
          Problems.list(missing));
    }
    if (step.annotations().has(Outputs.class) || step.result().isVoid()) {
      problems.add(step.result().site(), Fault.LOOP_OUTPUT, step.name());
    }
  }

  private void feeds(String name) {
    List<String> inputs = sub.declaration().inputs().stream().map(DeclaredValue::name).toList();
    if (!inputs.contains(name)) {
      String hint = problems.suggest(name, inputs, "Name the input that gets each round's output.");
      problems.add(site("feeds"), Fault.UNKNOWN_INPUT, name, subName, hint);
      return;
    }
    ResolvedValue input = sub.shapes().get(name);
    ResolvedValue output = sub.shapes().get(step.output());
    if (input != null
        && output != null
        && !output.value().isVoid()
        && !rules.fits(output.whole(), input.whole())) {
      problems.mismatch(
          site("feeds"),
          subName + "." + name,
          input.whole(),
          "the output that feeds it, '" + step.output() + "',",
          output.whole(),
          Problems.CHANGE_A_TYPE);
    }
  }

  private void until(String name) {
    List<DeclaredValue> values = sub.declaration().values();
    ResolvedValue until = sub.shapes().get(name);
    if (until == null) {
      if (values.stream().noneMatch(value -> value.name().equals(name))) {
        List<String> outputs =
            values.stream().filter(DeclaredValue::isOutput).map(DeclaredValue::name).toList();
        String hint = problems.suggest(name, outputs, "Name one of its boolean tasks.");
        problems.add(site("until"), Fault.UNKNOWN_OUTPUT, name, subName, hint);
      }
    } else if (!until.value().isOutput()) {
      problems.add(site("until"), Fault.BAD_UNTIL, name, Problems.describe(until.value()));
    } else if (!until.value().isBoolean() && !TypeRules.isFaulty(until.value().type())) {
      problems.add(site("until"), Fault.BAD_UNTIL, name, JavaTypes.simple(until.value().type()));
    } else if (!until.axes().isEmpty()) {
      String mapped = "mapped over " + Problems.list(Axis.names(until.axes()));
      problems.add(site("until"), Fault.BAD_UNTIL, name, mapped);
    }
  }

  private Site site(String member) {
    return step.annotations().site(Use.class, member);
  }
}
