package dev.goose.internal.program;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * When something is so, in terms of conditions: when all those of any one clause hold. No clause
 * contains another.
 */
record Formula(Set<Set<Port>> clauses) {
  static final Formula NEVER = new Formula(Set.of());
  static final Formula ALWAYS = new Formula(Set.of(Set.of()));

  Formula or(Formula other) {
    return other.implies(this)
        ? this
        : implies(other) ? other : of(Stream.concat(clauses.stream(), other.clauses.stream()));
  }

  Formula and(List<Port> conditions) {
    return conditions.isEmpty()
        ? this
        : of(
            clauses.stream()
                .map(clause -> setOf(Stream.concat(clause.stream(), conditions.stream()))));
  }

  /** Returns this with each condition replaced by another, or left out where there is none. */
  Formula replace(Function<Port, Optional<Port>> replacement) {
    return equals(ALWAYS)
        ? this
        : of(
            clauses.stream()
                .map(clause -> setOf(clause.stream().map(replacement).flatMap(Optional::stream))));
  }

  /** Returns this with the conditions that pass a test left out of every clause. */
  Formula without(Predicate<Port> test) {
    return replace(condition -> Optional.of(condition).filter(test.negate()));
  }

  /** Returns the first few clauses whose conditions all pass a test. */
  Formula keep(Predicate<Port> test, int most) {
    return equals(ALWAYS)
        ? this
        : of(clauses.stream().filter(clause -> clause.stream().allMatch(test)).limit(most));
  }

  /**
   * Returns this, or if it has too many clauses, the one of the conditions that all of them have.
   */
  Formula widen(int most) {
    return clauses.size() <= most
        ? this
        : without(condition -> !clauses.stream().allMatch(clause -> clause.contains(condition)));
  }

  boolean implies(Formula other) {
    return clauses.stream()
        .allMatch(clause -> other.clauses.stream().anyMatch(clause::containsAll));
  }

  private static Formula of(Stream<Set<Port>> clauses) {
    Set<Set<Port>> least = new LinkedHashSet<>();
    clauses.forEach(
        clause -> {
          if (least.stream().noneMatch(clause::containsAll)) {
            least.removeIf(longer -> longer.containsAll(clause));
            least.add(clause);
          }
        });
    return new Formula(least);
  }

  private static Set<Port> setOf(Stream<Port> conditions) {
    return conditions.collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
