package dev.goose.internal.tables.query;

import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.expression.Window;
import dev.goose.internal.tables.usersql.SqlOperation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** How to compute a table: a tree of operations, whose columns are known by name. */
public sealed interface Plan {
  List<Plan> inputs();

  /** An operation on one table. */
  sealed interface Unary extends Plan {
    Plan input();

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }
  }

  record Scan(Source source, List<Term.Field> fields) implements Plan {
    @Override
    public List<Plan> inputs() {
      return List.of();
    }
  }

  record Filter(Plan input, List<Term> conditions) implements Unary {}

  record Project(Plan input, Map<String, Term> outputs) implements Unary {
    /** Returns whether a column is the input's of the same name. */
    boolean copies(String name) {
      return outputs.get(name) instanceof Term.Field field && field.name().equals(name);
    }

    boolean onlyCopies() {
      return outputs.keySet().stream().allMatch(this::copies);
    }
  }

  /** One row for each distinct value of the keys, in their order; with no keys, exactly one. */
  record Group(Plan input, List<Term.Field> keys, Map<String, Term> aggregates) implements Unary {}

  /**
   * The groups by each of several sets of keys, in no order, with nulls for the other sets' keys.
   *
   * @param number the column that holds the position of each row's set
   */
  record GroupingSets(
      Plan input, List<Set<Term.Field>> sets, Map<String, Term> aggregates, String number)
      implements Unary {
    List<Term.Field> keys() {
      return sets.stream().flatMap(Set::stream).distinct().toList();
    }
  }

  /** Rows that tie on every key keep their order. */
  record Sort(Plan input, List<SortKey> keys) implements Unary {}

  record Limit(Plan input, long rows) implements Unary {}

  /** Some of the input's columns, and windows that share a partition and hold no other. */
  record Windows(Plan input, List<Term> partition, Map<String, Window> outputs, Set<String> carried)
      implements Unary {}

  /** The first of each set of rows that are equal in all their columns. */
  record Distinct(Plan input, List<Term.Field> columns) implements Unary {}

  /** For each row, a row for each of some cells, which are listed by the names to give those. */
  record Unpivot(
      Plan input, UnpivotColumns unpivoting, Map<String, Term.Field> cells, Set<String> carried)
      implements Unary {}

  /**
   * A join on equal keys, but for the first of an as-of join.
   *
   * @param fromRight the right's columns, by the names that they have in the result
   */
  record Join(
      Plan left,
      Plan right,
      Kind kind,
      List<JoinKey> keys,
      Set<String> fromLeft,
      Map<String, Term.Field> fromRight)
      implements Plan {
    public enum Kind {
      INNER("join", "INNER"),
      LEFT("left join", "LEFT"),
      FULL("full join", "FULL"),
      SEMI("semi join", "SEMI"),
      ANTI("anti join", "ANTI"),
      AS_OF("as-of join", "ASOF LEFT");

      final String text;
      final String sql;

      Kind(String text, String sql) {
        this.text = text;
        this.sql = sql;
      }

      /** Returns whether the result has the right's columns. */
      public boolean pairsRows() {
        return this != SEMI && this != ANTI;
      }

      /** Returns whether one row on the left may give several. */
      boolean repeatsRows() {
        return pairsRows() && this != AS_OF;
      }

      /** Returns whether a row on the left that matches nothing is paired with nulls. */
      public boolean keepsLeft() {
        return pairsRows() && this != INNER;
      }

      public boolean keepsRight() {
        return this == FULL;
      }
    }

    @Override
    public List<Plan> inputs() {
      return List.of(left, right);
    }
  }

  record Concat(List<Plan> inputs, Set<String> columns) implements Plan {}

  /**
   * Some columns of a query given to {@code Table.sql}, and a plan for each table that it reads.
   */
  record UserSql(List<Plan> inputs, SqlOperation operation, Set<String> columns) implements Plan {}

  /** The place where a table left a task. */
  record Shared(Plan input, SharedTable share) implements Unary {}

  record JoinKey(Term left, Operator comparison, Term right) {
    public boolean pairs(Term onLeft, Term onRight) {
      return left.equals(onLeft) && right.equals(onRight);
    }

    boolean looksBack() {
      return comparison == Operator.AT_LEAST || comparison == Operator.GREATER;
    }

    @Override
    public String toString() {
      return comparison.text(List.of(left.toString(), right.toString()));
    }
  }

  /** Returns each operation once, outermost first, without looking inside those that are closed. */
  default List<Plan> operations(Predicate<Plan> closed) {
    List<Plan> found = new ArrayList<>(List.of(this));
    Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < found.size(); i++) {
      if (!closed.test(found.get(i))) {
        found.get(i).inputs().stream().filter(seen::add).forEach(found::add);
      }
    }
    return found;
  }

  /** Describes the operations without their values. */
  default List<String> shape() {
    return operations(operation -> false).stream()
        .map(
            operation ->
                operation instanceof Scan scan
                    ? scan.source().getClass().getSimpleName() + scan.fields()
                    : operation instanceof Filter filter
                        ? "Filter" + Term.columns(filter.conditions())
                        : operation.getClass().getSimpleName())
        .toList();
  }

  /** Returns the size of the files that it reads. Those behind a run's output may be gone. */
  default double inputBytes() {
    return operations(plan -> plan instanceof Shared shared && shared.share().isOutput()).stream()
        .flatMap(
            plan -> plan instanceof Scan scan ? scan.source().files().stream() : Stream.empty())
        .mapToDouble(Source.InputFiles::bytes)
        .sum();
  }

  default List<Scan> scans() {
    return operations(plan -> false).stream()
        .filter(Scan.class::isInstance)
        .map(Scan.class::cast)
        .toList();
  }
}
