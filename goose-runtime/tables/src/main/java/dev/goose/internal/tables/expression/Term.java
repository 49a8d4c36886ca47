package dev.goose.internal.tables.expression;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * An expression over a row, a group or a window, without the types that {@code Expression} adds.
 */
public sealed interface Term
    permits Term.Field, Term.Literal, Term.Values, Term.Call, Term.Required, Window {
  ColumnType type();

  boolean nullable();

  default int depth() {
    return 0;
  }

  /** Returns how many terms it holds, counting one each time that it is used. */
  default int size() {
    return 1;
  }

  /** Returns the terms that it is computed from. */
  default List<Term> parts() {
    return List.of();
  }

  default Term withParts(UnaryOperator<Term> change) {
    return this;
  }

  /** A column. */
  record Field(String name, ColumnType type, boolean nullable) implements Term {
    @Override
    public String toString() {
      return name;
    }
  }

  /** A value, spelt for DuckDB. */
  record Literal(String text, ColumnType type) implements Term {
    public Literal(ColumnType type, Object value) {
      this(type.format(value), type);
    }

    @Override
    public boolean nullable() {
      return false;
    }

    @Override
    public String toString() {
      return type.isNumber() || type == ColumnType.BOOLEAN ? text : "'" + text + "'";
    }
  }

  /** More values than are quick to bind one by one. */
  record Values(List<?> values, ColumnType type) implements Term {
    @Override
    public boolean nullable() {
      return false;
    }

    @Override
    public String toString() {
      return values.size() + " values";
    }
  }

  /** An operator and its operands. */
  record Call(
      Operator operator,
      List<Term> operands,
      ColumnType type,
      boolean nullable,
      int depth,
      int size)
      implements Term {
    private static final int MOST_DEPTH = 100;
    private static final int MOST_SIZE = 100_000;

    public static Call of(Operator operator, ColumnType type, List<Term> operands) {
      int depth = 0;
      int size = 1;
      for (Term operand : operands) {
        depth = Math.max(depth, operand.depth());
        size += operand.size();
      }
      if (depth >= MOST_DEPTH || size > MOST_SIZE) {
        throw new IllegalArgumentException(
            "An expression may nest %d deep and have %,d parts. Use isIn or a join, or derive a column from part of it."
                .formatted(MOST_DEPTH, MOST_SIZE));
      }
      return new Call(operator, operands, type, operator.mayGiveNull(operands), depth + 1, size);
    }

    @Override
    public List<Term> parts() {
      return operands;
    }

    @Override
    public Call withParts(UnaryOperator<Term> change) {
      return of(operator, type, operands.stream().map(change).toList());
    }

    @Override
    public String toString() {
      return operator.text(
          operands.stream()
              .map(
                  operand ->
                      operator.isInfix()
                              && (operand instanceof Window
                                  || (operand instanceof Call call && call.operator.isInfix()))
                          ? "(" + operand + ")"
                          : operand.toString())
              .toList());
    }
  }

  /** A term whose value goes where null cannot. */
  record Required(Term term, String destination) implements Term {
    public static Term of(Term term, String destination) {
      return term.nullable() ? new Required(term, destination) : term;
    }

    @Override
    public ColumnType type() {
      return term.type();
    }

    @Override
    public List<Term> parts() {
      return List.of(term);
    }

    @Override
    public Term withParts(UnaryOperator<Term> change) {
      return new Required(change.apply(term), destination);
    }

    @Override
    public boolean nullable() {
      return false;
    }

    @Override
    public String toString() {
      return term.toString();
    }
  }

  /** Returns the names of the columns that some terms read. */
  static Set<String> columns(Collection<? extends Term> terms) {
    Set<String> names = new LinkedHashSet<>();
    for (Term term : terms) {
      if (term instanceof Field field) {
        names.add(field.name());
      } else {
        names.addAll(columns(term.parts()));
      }
    }
    return names;
  }
}
