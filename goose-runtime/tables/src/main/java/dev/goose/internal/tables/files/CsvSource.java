package dev.goose.internal.tables.files;

import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import java.util.List;
import java.util.Optional;

/** CSV files, read as a record. */
public record CsvSource(FileSet set, Schema schema, CsvOptions format) implements Source {
  @Override
  public Optional<InputFiles> files() {
    return Optional.of(set);
  }

  @Override
  public Reading open(List<Term.Field> fields, List<Term> conditions) {
    return new CsvReading(this, fields, conditions);
  }

  /** Every line is parsed, whichever columns are wanted. */
  @Override
  public int effort(int columns) {
    return 1;
  }

  @Override
  public String toString() {
    return set.toString();
  }
}
