package dev.goose.tables;

import dev.goose.internal.tables.expression.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The term that gives one column of a new table. */
abstract sealed class Assignment permits Derived, Aggregated {
  private final String column;
  private final Term term;

  Assignment(String column, Term term) {
    this.column = column;
    this.term = term;
  }

  static Map<String, Term> byColumn(List<? extends Assignment> assignments) {
    Map<String, Term> terms = new LinkedHashMap<>();
    for (Assignment assignment : assignments) {
      if (terms.put(assignment.column, assignment.term) != null) {
        throw new IllegalArgumentException("The column '" + assignment.column + "' is given twice");
      }
    }
    return terms;
  }
}
