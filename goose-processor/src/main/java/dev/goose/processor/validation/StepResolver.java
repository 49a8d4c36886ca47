package dev.goose.processor.validation;

import dev.goose.annotations.Outcome;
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
  }

  /** Notes a dependency whose source is obscured by a fault that is already reported. */
  void skip(Dependency dependency) {
    axesKnown &= dependency.mode() != Mode.EACH;
  }

  void resolve(Dependency dependency, ResolvedValue source) {
    if (!mayRead(dependency, source.value())) {
      skip(dependency);
      return;
    }
    Access access =
        switch (dependency.mode()) {
          case WHOLE -> whole(dependency, source);
          case EACH ->
              source.axes().isEmpty() ? fanOut(dependency, source) : pair(dependency, source);
          case FOLD -> fold(dependency, source);
          case AFTER -> Access.AFTER;
        };
    reads.add(new Read(dependency, source.value(), access));
  }

  List<Read> reads() {
    return reads;
  }

  /** Returns the step's axes once every dependency is resolved, unless a fault obscures them. */
  Optional<List<Axis>> finish() {
    // A source that has all the axes already says which of their keys go together.
    if (axesKnown && axes.size() > mostAxesOfOneSource && !step.cross()) {
      String names = "'" + String.join("' and '", axes.keySet()) + "'";
      problems.add(step.result().site(), Fault.UNRELATED_AXES, step.name(), names);
      return Optional.empty();
    }
    if (axesKnown && axes.size() == 1 && mappedSources > 1 && step.cross()) {
      String axis = axes.keySet().iterator().next();
      problems.add(step.result().site(), Fault.NOTHING_TO_CROSS, step.name(), axis);
    }
    return axesKnown ? Optional.of(List.copyOf(axes.values())) : Optional.empty();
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
    return dependency.mode() != Mode.EACH
        || refuse(
            dependency,
            Fault.RESOURCE_NOT_SHIPPED,
            name,
            "be mapped over",
            "Return the collection from a @Task.");
  }

  private boolean fitsOrViews(TypeMirror given, Dependency dependency) {
    return rules.fits(given, dependency.type())
        || RowValidator.checkView(dependency, given, problems);
  }

  private boolean refuse(Dependency dependency, Fault fault, Object... arguments) {
    problems.add(dependency.site(), fault, arguments);
    return false;
  }

  private Access whole(Dependency dependency, ResolvedValue source) {
    DeclaredValue value = source.value();
    boolean mapped = !source.axes().isEmpty();
    if (fitsOrViews(source.whole(), dependency)) {
      return mapped
          ? Access.GATHER
          : value.origin() == Origin.RESOURCE ? Access.RESOURCE : Access.PLAIN;
    }
    if (mapped
        && rules.fits(
            rules.gathered(source.axes(), rules.outcome(value.type())), dependency.type())) {
      return Access.OUTCOMES;
    }
    Optional<TypeMirror> one =
        mapped ? Optional.of(value.type()) : contents(value.type()).map(Contents::item);
    boolean forgotEach = one.filter(type -> rules.fits(type, dependency.type())).isPresent();
    problems.mismatch(
        dependency.site(),
        dependency.name(),
        dependency.type(),
        "'" + value.name() + "'" + (mapped ? ", gathered over its keys," : ""),
        source.whole(),
        forgotEach ? "To run once for each, add @Each." : advice(dependency));
    return Access.PLAIN;
  }

  private Access pair(Dependency dependency, ResolvedValue source) {
    mapOver(source.axes());
    TypeMirror type = source.value().type();
    if (!fitsOrViews(type, dependency)) {
      boolean nested =
          contents(type).filter(of -> rules.fits(of.item(), dependency.type())).isPresent();
      mismatchOfEach(
          dependency,
          source,
          type,
          nested
              ? "@Each pairs with a mapped task by key; to fan out again within a key, @Use a sub-pipeline."
              : advice(dependency));
    }
    return Access.EACH;
  }

  private Access fanOut(Dependency dependency, ResolvedValue source) {
    DeclaredValue value = source.value();
    Contents contents = contents(value.type()).orElse(null);
    if (contents == null || TypeRules.isFaulty(value.type())) {
      if (!TypeRules.isFaulty(value.type())) {
        refuse(dependency, Fault.NOT_A_COLLECTION, value.name(), JavaTypes.simple(value.type()));
      }
      skip(dependency);
      return Access.EACH;
    }
    mapOver(List.of(new Axis(value.name(), contents.key())));
    if (nameable.check(value.name(), contents.key(), dependency.site())
        && rules.lacksValueEquality(contents.key())) {
      refuse(dependency, Fault.BAD_KEY, value.name(), JavaTypes.simple(contents.key()));
    }
    if (!fitsOrViews(contents.item(), dependency)) {
      String advice =
          contents.access() == Access.EACH_VALUE
              ? "@Each over a Map gives its values; take a TaskContext for the key."
              : advice(dependency);
      mismatchOfEach(dependency, source, contents.item(), advice);
    }
    return contents.access();
  }

  private Access fold(Dependency dependency, ResolvedValue source) {
    DeclaredValue value = source.value();
    if (source.axes().isEmpty()) {
      refuse(dependency, Fault.NOT_MAPPED, value.name());
    } else if (!step.result().isVoid() && !rules.fits(value.type(), dependency.type())) {
      mismatchOfEach(dependency, source, value.type(), Problems.CHANGE_A_TYPE);
    }
    return Access.REDUCE;
  }

  private void mismatchOfEach(
      Dependency dependency, ResolvedValue source, TypeMirror each, String advice) {
    boolean forgotToGather =
        dependency.mode() == Mode.EACH && rules.fits(source.whole(), dependency.type());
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
        ? "Only a gather can receive failures: take a mapped task as Map<K, Outcome<V>>."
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
