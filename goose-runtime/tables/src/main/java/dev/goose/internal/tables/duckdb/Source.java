package dev.goose.internal.tables.duckdb;

import dev.goose.internal.tables.expression.Term;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Where a scan's rows come from. Its {@code toString} is what explanations call it. */
public interface Source {
  /** The files that a source reads. */
  interface InputFiles {
    /** Returns the path or the data file that names them. */
    Object origin();

    /** Returns their total size. */
    double bytes();
  }

  /** One query's reading of some columns of a source. */
  interface Reading {
    /** Returns a query that gives those columns, under their aliases. */
    String select(Sql sql);

    /** Returns whether, after this failure, it has a slower way to read that may succeed. */
    default boolean recovers(SQLException failure) {
      return false;
    }

    /** Tells each of some readings of a failure, and returns whether any recovers. */
    static boolean anyRecovers(Collection<Reading> readings, SQLException failure) {
      boolean any = false;
      for (Reading reading : readings) {
        any |= reading.recovers(failure);
      }
      return any;
    }
  }

  /**
   * Prepares to read some columns, and throws if the source does not fit the record. It may leave
   * out rows that fail some conditions, or ignore them.
   */
  Reading open(List<Term.Field> fields, List<Term> conditions);

  /** Returns the files that it reads, if it reads any. */
  default Optional<InputFiles> files() {
    return Optional.empty();
  }

  /** Returns the work of reading some number of columns, where that of one is 1. */
  default int effort(int columns) {
    return Math.max(1, columns);
  }
}
