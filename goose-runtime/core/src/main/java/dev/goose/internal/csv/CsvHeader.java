package dev.goose.internal.csv;

import java.util.List;

/**
 * Where a delimited file's table starts.
 *
 * @param above the titles and empty lines that come before it, since any that was malformed
 */
public record CsvHeader(char separator, List<CsvRow> above, CsvRow row) {
  /** Returns the names of the columns, as they are written. */
  public List<String> names() {
    return row.cells();
  }
}
