package dev.goose.processor.validation;

import dev.goose.processor.model.DeclaredPipeline;
import dev.goose.processor.model.DeclaredStep.Dependency;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.ResolvedPipeline.Access;
import dev.goose.processor.model.ResolvedPipeline.Axis;
import dev.goose.processor.model.ResolvedPipeline.Read;
import dev.goose.processor.model.ResolvedPipeline.ResolvedStep;
import dev.goose.processor.model.ResolvedPipeline.ResolvedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.type.TypeMirror;

/** Finds what each {@code @Previous} parameter carries, and the axis that it follows. */
final class PreviousResolver {
  private final DeclaredPipeline pipeline;
  private final Set<String> names;
  private final Map<String, ResolvedValue> shapes;
  private final TypeRules rules;
  private final ReadMatcher matcher;
  private final Problems problems;

  /** Takes every name in the pipeline, and the shapes of the values that no fault obscures. */
  PreviousResolver(
      DeclaredPipeline pipeline,
      Set<String> names,
      Map<String, ResolvedValue> shapes,
      TypeRules rules,
      Problems problems) {
    this.pipeline = pipeline;
    this.names = names;
    this.shapes = shapes;
    this.rules = rules;
    this.problems = problems;
    matcher = new ReadMatcher(rules, problems);
  }

  /** Completes a step's reads of the key before. One that has a fault may be left with no axis. */
  ResolvedStep resolve(ResolvedStep step) {
    List<Read> reads = new ArrayList<>(step.reads());
    reads.replaceAll(read -> read.access() == Access.PREVIOUS ? resolve(step, read) : read);
    return new ResolvedStep(step.step(), reads, step.axes(), step.sub());
  }

  private Read resolve(ResolvedStep step, Read read) {
    ResolvedValue carried = carried(read.dependency()).orElse(null);
    if (carried == null) {
      return read;
    }
    Read typed = typed(read, carried.value());
    Optional<String> axis = axis(step, read.dependency(), carried);
    axis.ifPresent(along -> checkAxesOfFirst(read.dependency(), carried, along));
    return typed.along(axis.stream().toList());
  }

  private Optional<ResolvedValue> carried(Dependency dependency) {
    String name = dependency.carried();
    ResolvedValue carried = shapes.get(name);
    if (carried == null) {
      if (!names.contains(name)) {
        String advice = "Name the mapped task, as in @Previous(value = \"fit\", first = \"seed\").";
        String hint = problems.suggest(name, names, advice);
        problems.add(dependency.site(), Fault.UNKNOWN_NAME, name, pipeline.simpleName(), hint);
      }
    } else if (carried.value().isVoid()) {
      problems.add(dependency.site(), Fault.VOID_PARAMETER, name);
    } else if (carried.axes().isEmpty()) {
      problems.add(dependency.site(), Fault.NOT_MAPPED, "@Previous reads", name);
    } else {
      return Optional.of(carried);
    }
    return Optional.empty();
  }

  /** The carried value decides whether the parameter is optional, and the first must then fit. */
  private Read typed(Read read, DeclaredValue carried) {
    Dependency dependency = read.dependency();
    Read typed = matcher.previous(read, carried).orElse(null);
    if (typed == null) {
      problems.mismatch(
          dependency.site(),
          dependency.name(),
          dependency.type(),
          "each of '" + carried.name() + "'",
          carried.type(),
          Problems.CHANGE_A_TYPE);
      return read;
    }
    DeclaredValue first = read.source();
    TypeMirror wanted = typed.optional() ? rules.unwrapped(dependency.type()) : dependency.type();
    if (!matcher.fitsOrViews(dependency, first.name(), first.type(), wanted)) {
      problems.mismatch(
          dependency.site(),
          dependency.name(),
          wanted,
          "its first value, '" + first.name() + "',",
          first.type(),
          Problems.CHANGE_A_TYPE);
    }
    return typed;
  }

  private Optional<String> axis(ResolvedStep step, Dependency dependency, ResolvedValue carried) {
    String name = carried.value().name();
    List<String> axes = Axis.names(carried.axes());
    List<String> missing = new ArrayList<>(axes);
    missing.removeAll(Axis.names(step.axes()));
    String along = dependency.along();
    if (!missing.isEmpty()) {
      // Without a shape, the step's own axes are obscured by another fault.
      if (shapes.containsKey(step.step().name())) {
        String other = "the previous '" + name + "'";
        problems.add(
            dependency.site(),
            Fault.MISSING_AXIS,
            step.step().name(),
            Problems.list(missing),
            other);
      }
    } else if (along.isEmpty() && axes.size() > 1) {
      String example = axes.get(axes.size() - 1);
      problems.add(dependency.site(), Fault.AMBIGUOUS_AXIS, name, Problems.list(axes), example);
    } else if (!along.isEmpty() && !axes.contains(along)) {
      problems.unknownAxis(dependency.site(), along, carried);
    } else {
      return Optional.of(along.isEmpty() ? axes.get(0) : along);
    }
    return Optional.empty();
  }

  private void checkAxesOfFirst(Dependency dependency, ResolvedValue carried, String along) {
    List<String> others = new ArrayList<>(Axis.names(carried.axes()));
    others.remove(along);
    List<String> axes = Axis.names(Objects.requireNonNull(shapes.get(dependency.source())).axes());
    if (!others.containsAll(axes)) {
      problems.add(
          dependency.site(),
          Fault.MAPPED_FIRST,
          dependency.source(),
          Problems.list(axes),
          carried.value().name(),
          along,
          others.isEmpty()
              ? "is not mapped"
              : "is mapped over no more than " + Problems.list(others));
    }
  }
}
