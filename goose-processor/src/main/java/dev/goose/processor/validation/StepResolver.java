package dev.goose.processor.validation;

import dev.goose.annotations.Outcome;
import dev.goose.annotations.Reduce;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredStep.Dependency;
import dev.goose.processor.model.DeclaredStep.Dependency.Mode;
import dev.goose.processor.model.DeclaredStep.Kind;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.DeclaredValue.Origin;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.ResolvedPipeline.Access;
import dev.goose.processor.model.ResolvedPipeline.Axis;
import dev.goose.processor.model.ResolvedPipeline.Read;
import dev.goose.processor.model.ResolvedPipeline.ResolvedValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.type.TypeMirror;

/** Decides how one step reads each of its sources, and so which axes it is mapped over. */
final class StepResolver {
  private final DeclaredStep step;
  private final TypeRules rules;
  private final NameableTypeValidator nameable;
  private final Problems problems;
  private final ReadMatcher matcher;
  private final ConditionValidator conditions;
  private final List<Read> reads = new ArrayList<>();
  private final Map<String, Axis> axes = new LinkedHashMap<>();
  private int mappedSources;
  private int mostAxesOfOneSource;
  private boolean axesKnown = true;

  StepResolver(
      DeclaredStep step, TypeRules rules, NameableTypeValidator nameable, Problems problems) {
    this.step = step;
    this.rules = rules;
    this.nameable = nameable;
    this.problems = problems;
    matcher = new ReadMatcher(rules, problems);
    conditions = new ConditionValidator(step, problems);
  }

  /** Notes a dependency whose source is obscured by a fault that is already reported. */
  void skip(Dependency dependency) {
    axesKnown &= !dependency.maps();
  }

  void resolve(Dependency dependency, ResolvedValue source) {
    if (dependency.mode().isCondition()) {
      conditions.check(dependency, source);
    } else if (!mayRead(dependency, source.value())) {
      skip(dependency);
      return;
    }
    reads.add(
        switch (dependency.mode()) {
          case WHOLE -> whole(dependency, source);
          case EACH ->
              source.axes().isEmpty() ? fanOut(dependency, source) : pair(dependency, source);
          case FOLD -> fold(dependency, source);
          case PREVIOUS -> new Read(dependency, source.value(), Access.PREVIOUS);
          case AFTER -> new Read(dependency, source.value(), Access.AFTER);
          case WHEN -> new Read(dependency, source.value(), Access.WHEN);
          case UNLESS -> new Read(dependency, source.value(), Access.UNLESS);
        });
  }

  List<Read> reads() {
    return reads;
  }

  /** Returns the step's axes once every dependency is resolved, unless a fault obscures them. */
  Optional<List<Axis>> finish() {
    // A source that has all the axes already says which of their keys go together.
    if (axesKnown && axes.size() > mostAxesOfOneSource && !step.cross()) {
      problems.add(
          step.result().site(), Fault.UNRELATED_AXES, step.name(), Problems.list(axes.keySet()));
      return Optional.empty();
    }
    if (axesKnown && axes.size() == 1 && mappedSources > 1 && step.cross()) {
      String axis = axes.keySet().iterator().next();
      problems.add(step.result().site(), Fault.NOTHING_TO_CROSS, step.name(), axis);
    }
    if (!axesKnown) {
      return Optional.empty();
    }
    conditions.checkAxes(axes.keySet());
    return Optional.of(List.copyOf(axes.values()));
  }

  private boolean mayRead(Dependency dependency, DeclaredValue source) {
    String name = source.name();
    if (dependency.mode() == Mode.AFTER) {
      return source.isOutput()
          || refuse(dependency, Fault.AFTER_NON_TASK, name, Problems.describe(source));
    } else if (step.kind() == Kind.RESOURCE) {
      return source.origin() == Origin.INPUT
          || refuse(
              dependency,
              Fault.RESOURCE_NEEDS_INPUTS,
              name,
              Problems.describe(source),
              step.name());
    } else if (source.origin() != Origin.RESOURCE) {
      return !source.isVoid() || refuse(dependency, Fault.VOID_PARAMETER, name);
    } else if (step.kind() == Kind.USE) {
      return refuse(
          dependency,
          Fault.RESOURCE_NOT_SHIPPED,
          name,
          "be passed to a sub-pipeline",
          "Pass its inputs, and declare a @Resource there.");
    }
    if (dependency.mode() == Mode.PREVIOUS) {
      return refuse(
          dependency,
          Fault.RESOURCE_NOT_SHIPPED,
          name,
          "start a state",
          "Return the first value from a @Task.");
    }
    return dependency.mode() != Mode.EACH
        || refuse(
            dependency,
            Fault.RESOURCE_NOT_SHIPPED,
            name,
            "be mapped over",
            "Return the collection from a @Task.");
  }

  private boolean refuse(Dependency dependency, Fault fault, Object... arguments) {
    problems.add(dependency.site(), fault, arguments);
    return false;
  }

  private Read whole(Dependency dependency, ResolvedValue source) {
    DeclaredValue value = source.value();
    Read read = matcher.whole(dependency, source).orElse(null);
    if (read == null) {
      mismatchOfWhole(dependency, source);
      return new Read(dependency, value, Access.PLAIN);
    }
    if (read.optional() && step.kind() == Kind.RESOURCE) {
      badOptional(dependency, "a resource is made from inputs as they are", value.type());
    } else if (read.optional() && read.access() == Access.RESOURCE) {
      badOptional(dependency, "a resource is never skipped", value.type());
    }
    return read;
  }

  private Read pair(Dependency dependency, ResolvedValue source) {
    Read read = matcher.byKey(dependency, source).orElse(null);
    if (read != null) {
      mapOver(without(source.axes(), read.along()));
      return read;
    }
    TypeMirror type = source.value().type();
    String advice = advice(dependency);
    if (source.axes().size() > 1 && JavaTypes.is(rules.unwrapped(dependency.type()), Map.class)) {
      skip(dependency);
      advice =
          "To gather some of its axes, take their maps as they nest in %s, and leave at least one out."
              .formatted(JavaTypes.simple(source.whole()));
    } else {
      mapOver(source.axes());
      if (contents(type).filter(of -> rules.fits(of.item(), dependency.type())).isPresent()) {
        advice =
            "@Each pairs with a mapped task by key; to fan out again within a key, @Use a sub-pipeline.";
      }
    }
    mismatchOfEach(dependency, source, type, advice);
    return new Read(dependency, source.value(), Access.EACH);
  }

  private Read fanOut(Dependency dependency, ResolvedValue source) {
    DeclaredValue value = source.value();
    Contents contents = contents(value.type()).orElse(null);
    if (contents == null || TypeRules.isFaulty(value.type())) {
      if (!TypeRules.isFaulty(value.type())) {
        refuse(dependency, Fault.NOT_A_COLLECTION, value.name(), JavaTypes.simple(value.type()));
      }
      skip(dependency);
      return new Read(dependency, value, Access.EACH);
    }
    mapOver(List.of(new Axis(value.name(), contents.key())));
    if (nameable.check(value.name(), contents.key(), dependency.site())
        && rules.lacksValueEquality(contents.key())) {
      refuse(dependency, Fault.BAD_KEY, value.name(), JavaTypes.simple(contents.key()));
    }
    if (!matcher.fitsOrViews(dependency, value.name(), contents.item(), dependency.type())) {
      mismatchOfItem(dependency, source, contents);
    }
    return new Read(dependency, value, contents.access());
  }

  private Read fold(Dependency dependency, ResolvedValue source) {
    DeclaredValue value = source.value();
    Read read = new Read(dependency, value, Access.REDUCE);
    if (source.axes().isEmpty()) {
      refuse(dependency, Fault.NOT_MAPPED, "@Reduce folds", value.name());
      skip(dependency);
      return read;
    }
    if (!step.result().isVoid() && !rules.fits(value.type(), dependency.type())) {
      mismatchOfEach(dependency, source, value.type(), Problems.CHANGE_A_TYPE);
    }
    if (dependency.along().isEmpty()) {
      return read;
    }
    if (!Axis.names(source.axes()).contains(dependency.along())) {
      problems.unknownAxis(
          step.annotations().site(Reduce.class, "along"), dependency.along(), source);
      skip(dependency);
      return read;
    }
    List<String> along = List.of(dependency.along());
    mapOver(without(source.axes(), along));
    return source.axes().size() == 1 ? read : read.along(along);
  }

  private static List<Axis> without(List<Axis> axes, List<String> names) {
    return names.isEmpty()
        ? axes
        : axes.stream().filter(axis -> !names.contains(axis.name())).toList();
  }

  private void badOptional(Dependency dependency, String reason, TypeMirror plain) {
    refuse(dependency, Fault.BAD_OPTIONAL, dependency.name(), reason, JavaTypes.simple(plain));
  }

  private void mismatchOfWhole(Dependency dependency, ResolvedValue source) {
    DeclaredValue value = source.value();
    boolean mapped = !source.axes().isEmpty();
    boolean forgotEach =
        mapped
            ? new ReadMatcher(rules, new Problems()).byKey(dependency, source).isPresent()
            : contents(value.type())
                .filter(of -> rules.fits(of.item(), dependency.type()))
                .isPresent();
    problems.mismatch(
        dependency.site(),
        dependency.name(),
        dependency.type(),
        "'" + value.name() + "'" + (mapped ? ", gathered over its keys," : ""),
        source.whole(),
        forgotEach ? "To run once for each, add @Each." : advice(dependency));
  }

  private void mismatchOfItem(Dependency dependency, ResolvedValue source, Contents contents) {
    if (rules.fits(contents.item(), rules.unwrapped(dependency.type()))) {
      badOptional(
          dependency, "a task is skipped with the collection that it maps over", contents.item());
      return;
    }
    String advice =
        contents.access() == Access.EACH_VALUE
            ? "@Each over a Map gives its values; take a TaskContext for the key."
            : advice(dependency);
    mismatchOfEach(dependency, source, contents.item(), advice);
  }

  private void mismatchOfEach(
      Dependency dependency, ResolvedValue source, TypeMirror each, String advice) {
    boolean forgotToGather =
        dependency.mode() == Mode.EACH
            && rules.fits(source.whole(), rules.unwrapped(dependency.type()));
    problems.mismatch(
        dependency.site(),
        dependency.mode() == Mode.FOLD ? step.name() : dependency.name(),
        dependency.type(),
        "each of '" + source.value().name() + "'",
        each,
        forgotToGather ? "To take them all at once, remove @Each." : advice);
  }

  private static String advice(Dependency dependency) {
    return JavaTypes.is(dependency.type(), Outcome.class)
        ? "Only a mapped task of V has outcomes: take them as @Each Outcome<V>, or as Map<K, Outcome<V>>."
        : Problems.CHANGE_A_TYPE;
  }

  private void mapOver(List<Axis> ofOneSource) {
    mappedSources++;
    mostAxesOfOneSource = Math.max(mostAxesOfOneSource, ofOneSource.size());
    for (Axis axis : ofOneSource) {
      axes.putIfAbsent(axis.name(), axis);
    }
  }

  private Optional<Contents> contents(TypeMirror type) {
    return rules
        .argumentsAs(type, Collection.class)
        .map(of -> new Contents(of.get(0), of.get(0), Access.EACH))
        .or(
            () ->
                rules
                    .argumentsAs(type, Map.class)
                    .map(of -> new Contents(of.get(0), of.get(1), Access.EACH_VALUE)));
  }

  /** What fanning out over a collection or a map gives. */
  private record Contents(TypeMirror key, TypeMirror item, Access access) {}
}
