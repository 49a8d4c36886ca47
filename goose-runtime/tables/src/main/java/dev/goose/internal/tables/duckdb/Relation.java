package dev.goose.internal.tables.duckdb;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plan as a query, whose columns go by their aliases, and what it has of the table's order.
 *
 * @param sorted whether the rows come in that order
 * @param numbering the further column by which that order can be restored, if it has one
 * @param onHeap what kernels hold of it, by that numbering
 */
public record Relation(
    String query, boolean sorted, @Nullable Numbering numbering, ResidentColumns onHeap) {
  public Relation(String query, boolean sorted, @Nullable Numbering numbering) {
    this(query, sorted, numbering, ResidentColumns.NOTHING);
  }

  /** A column that holds each row's position, from 0, in a stored table that it came from. */
  public record Numbering(String column, String table) {}

  public static Relation inOrder(String query) {
    return new Relation(query, true, null);
  }

  public static Relation inAnyOrder(String query) {
    return new Relation(query, false, null);
  }

  public String from() {
    return " FROM (" + query + ")";
  }

  public String position() {
    return Objects.requireNonNull(numbering).column();
  }

  /** Returns a SELECT clause for some columns of this, which carries on the numbering. */
  public String select(Stream<String> columns) {
    return Sql.select(numbering == null ? columns : Stream.concat(columns, Stream.of(position())));
  }

  /** Returns a query on this that keeps its order and its numbering. */
  public Relation then(String other, ResidentColumns held) {
    return new Relation(other, sorted, numbering, held);
  }

  public Relation where(String condition) {
    return then("SELECT *" + from() + " WHERE " + condition, onHeap);
  }

  /** Returns this with its rows in order. It must be sorted or numbered. */
  public Relation asSorted() {
    return sorted ? this : inOrder("SELECT *" + from() + " ORDER BY " + position());
  }

  /** Returns this with its rows numbered. It must be sorted or numbered. */
  public Relation asNumbered(Sql sql) {
    if (numbering != null) {
      return this;
    }
    // Storing the rows takes every thread, where row_number() would leave the work to one.
    String table = sql.stage(query);
    String column = sql.newAlias();
    return new Relation(
        "SELECT *, rowid AS " + column + " FROM " + table, true, new Numbering(column, table));
  }
}
