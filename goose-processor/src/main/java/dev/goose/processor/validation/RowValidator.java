package dev.goose.processor.validation;

import dev.goose.processor.model.DeclaredPipeline;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.RowType;
import dev.goose.processor.model.Site;
import dev.goose.processor.model.TypeNesting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** Checks the records that are the rows of tables, and the views that tasks take of them. */
public final class RowValidator {
  private RowValidator() {}

  /** Returns what keeps a record from having column constants, placed at a site. */
  public static List<Problem> check(RowType row, Site site) {
    List<Problem> problems = new ArrayList<>();
    if (row.columns().isEmpty()) {
      problems.add(Problem.at(site, Fault.EMPTY_ROW, row));
    }
    if (isPrivate(row.record())) {
      problems.add(Problem.at(site, Fault.PRIVATE, row));
    }
    Map<String, String> constants = new HashMap<>();
    row.columns()
        .forEach(
            (name, type) -> {
              if (RowType.kindOf(type).isEmpty()) {
                problems.add(Problem.at(site, Fault.BAD_COLUMN, row, name, JavaTypes.simple(type)));
              }
              RowType.kindOf(type)
                  .flatMap(RowType.Kind::enumeration)
                  .filter(RowValidator::isPrivate)
                  .ifPresent(
                      hidden ->
                          problems.add(Problem.at(site, Fault.PRIVATE, hidden.getSimpleName())));
              String other = constants.put(DeclaredValue.constant(name), name);
              if (other != null) {
                problems.add(
                    Problem.at(
                        site, Fault.CONSTANT_CLASH, other, name, DeclaredValue.constant(name)));
              }
            });
    return problems;
  }

  private static boolean isPrivate(TypeElement type) {
    return TypeNesting.of(type).stream()
        .anyMatch(it -> it.getModifiers().contains(Modifier.PRIVATE));
  }

  /** Returns the rows of the tables in a pipeline's signatures, each where it first appears. */
  static Map<RowType, Site> rowsOf(DeclaredPipeline pipeline) {
    Map<RowType, Site> rows = new LinkedHashMap<>();
    for (DeclaredValue value : pipeline.values()) {
      RowType.within(value.type()).forEach(row -> rows.putIfAbsent(row, value.site()));
    }
    for (DeclaredStep step : pipeline.steps()) {
      for (DeclaredStep.Parameter parameter : step.parameters()) {
        RowType.within(parameter.type()).forEach(row -> rows.putIfAbsent(row, parameter.site()));
      }
    }
    return rows;
  }

  /**
   * Returns whether the type that a dependency wants is a view of a table, and reports any column
   * that does not fit.
   */
  static boolean checkView(
      DeclaredStep.Dependency dependency,
      String source,
      TypeMirror given,
      TypeMirror wanted,
      Problems problems) {
    RowType view = RowType.ofTable(wanted).orElse(null);
    RowType whole = view == null ? null : RowType.ofTable(given).orElse(null);
    if (view == null
        || whole == null
        || !JavaTypes.element(given).equals(JavaTypes.element(wanted))) {
      return false;
    }
    Map<String, TypeMirror> offered = whole.columns();
    view.columns()
        .forEach(
            (name, type) -> {
              TypeMirror actual = offered.get(name);
              if (actual == null) {
                String hint =
                    problems.suggest(
                        name,
                        offered.keySet(),
                        "It has " + String.join(", ", offered.keySet()) + ".");
                problems.add(
                    dependency.site(), Fault.UNKNOWN_COLUMN, view, name, source, whole, hint);
              } else if (!RowType.kindOf(type).equals(RowType.kindOf(actual))) {
                problems.mismatch(
                    dependency.site(),
                    view + "." + name,
                    type,
                    whole + "." + name,
                    actual,
                    "A view's column has the producer's type, boxed or not.");
              }
            });
    return true;
  }
}
