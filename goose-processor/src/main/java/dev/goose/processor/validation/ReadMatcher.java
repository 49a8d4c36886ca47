package dev.goose.processor.validation;

import dev.goose.processor.model.DeclaredStep.Dependency;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.DeclaredValue.Origin;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.ResolvedPipeline.Access;
import dev.goose.processor.model.ResolvedPipeline.Axis;
import dev.goose.processor.model.ResolvedPipeline.Read;
import dev.goose.processor.model.ResolvedPipeline.ResolvedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.lang.model.type.TypeMirror;

/**
 * Finds the way of reading a source that gives a parameter its type. The plainest way that fits is
 * chosen, so a source that is itself an {@code Optional}, an {@code Outcome} or a {@code Map} is
 * passed as it is.
 */
final class ReadMatcher {
  private final TypeRules rules;
  private final Problems problems;

  /** Takes where to report the columns of a view that do not fit. */
  ReadMatcher(TypeRules rules, Problems problems) {
    this.rules = rules;
    this.problems = problems;
  }

  /** Matches a parameter that takes all of its source. */
  Optional<Read> whole(Dependency dependency, ResolvedValue source) {
    return plainOrOptional(dependency, wanted -> whole(dependency, source, wanted));
  }

  /** Matches an {@code @Each} parameter with a mapped source. */
  Optional<Read> byKey(Dependency dependency, ResolvedValue source) {
    return plainOrOptional(dependency, wanted -> byKey(dependency, source, wanted));
  }

  /** Matches a {@code @Previous} parameter with the value that it carries. */
  Optional<Read> previous(Read read, DeclaredValue carried) {
    Dependency dependency = read.dependency();
    return plainOrOptional(
        dependency,
        wanted ->
            fitsOrViews(dependency, carried.name(), carried.type(), wanted)
                ? Optional.of(read)
                : Optional.empty());
  }

  boolean fitsOrViews(Dependency dependency, String source, TypeMirror given, TypeMirror wanted) {
    return rules.fits(given, wanted)
        || RowValidator.checkView(dependency, source, given, wanted, problems);
  }

  private Optional<Read> plainOrOptional(
      Dependency dependency, Function<TypeMirror, Optional<Read>> match) {
    Optional<Read> plain = match.apply(dependency.type());
    return plain.isPresent() || !JavaTypes.is(dependency.type(), Optional.class)
        ? plain
        : match.apply(rules.unwrapped(dependency.type())).map(Read::asOptional);
  }

  private Optional<Read> whole(Dependency dependency, ResolvedValue source, TypeMirror wanted) {
    DeclaredValue value = source.value();
    boolean mapped = !source.axes().isEmpty();
    if (fitsOrViews(dependency, value.name(), source.whole(), wanted)) {
      Access unmapped = value.origin() == Origin.RESOURCE ? Access.RESOURCE : Access.PLAIN;
      return Optional.of(new Read(dependency, value, mapped ? Access.GATHER : unmapped));
    }
    return mapped && rules.fits(rules.gathered(source.axes(), rules.outcome(value.type())), wanted)
        ? Optional.of(new Read(dependency, value, Access.OUTCOMES))
        : Optional.empty();
  }

  private Optional<Read> byKey(Dependency dependency, ResolvedValue source, TypeMirror wanted) {
    DeclaredValue value = source.value();
    if (fitsOrViews(dependency, value.name(), value.type(), wanted)) {
      return Optional.of(new Read(dependency, value, Access.EACH));
    }
    TypeMirror outcome = rules.outcome(value.type());
    if (rules.fits(outcome, wanted)) {
      return Optional.of(new Read(dependency, value, Access.EACH_OUTCOME));
    }
    return gatheredAxes(source.axes(), value.type(), wanted)
        .map(new Read(dependency, value, Access.GATHER)::along)
        .or(
            () ->
                gatheredAxes(source.axes(), outcome, wanted)
                    .map(new Read(dependency, value, Access.OUTCOMES)::along));
  }

  /** Returns the fewest axes, short of all, over which to gather a type so that it fits. */
  private Optional<List<String>> gatheredAxes(List<Axis> axes, TypeMirror each, TypeMirror wanted) {
    TypeMirror level = wanted;
    for (int count = 1; count < axes.size() && JavaTypes.is(level, Map.class); count++) {
      Optional<List<Axis>> found =
          last(axes, count, List.of(), some -> rules.fits(rules.gathered(some, each), wanted));
      if (found.isPresent()) {
        return found.map(Axis::names);
      }
      level = rules.argumentsAs(level, Map.class).orElseThrow().get(1);
    }
    return Optional.empty();
  }

  /** Chooses some more axes to go outside those already chosen, trying the last ones first. */
  private static Optional<List<Axis>> last(
      List<Axis> axes, int count, List<Axis> chosen, Predicate<List<Axis>> fits) {
    if (count == 0) {
      return Optional.of(chosen).filter(fits);
    }
    for (int axis = axes.size() - 1; axis >= count - 1; axis--) {
      List<Axis> more = new ArrayList<>(chosen);
      more.add(0, axes.get(axis));
      Optional<List<Axis>> found = last(axes.subList(0, axis), count - 1, more, fits);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }
}
