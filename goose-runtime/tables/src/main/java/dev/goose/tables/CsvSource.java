package dev.goose.tables;

import java.util.List;
import java.util.Optional;

/** CSV files, read as a record. */
record CsvSource(FileSet set, Schema schema, CsvFormat format) implements Source {
  @Override
  public Optional<FileSet> files() {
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
