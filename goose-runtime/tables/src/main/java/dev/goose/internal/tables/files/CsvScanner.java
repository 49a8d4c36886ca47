package dev.goose.internal.tables.files;

import dev.goose.internal.csv.CsvFile;
import dev.goose.internal.csv.CsvRow;
import dev.goose.internal.csv.CsvRows;
import dev.goose.internal.csv.DecimalMark;
import dev.goose.internal.csv.MalformedCsvException;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.tables.TableException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Reads a CSV file's rows in Java: all of an untidy one, or as far as a fault, whose line DuckDB's
 * parallel reader does not know.
 */
record CsvScanner(Path file, CsvLayout layout, CsvOptions format) {
  /**
   * Passes on some cells of each row that is not blank, and throws unless it has a cell for each
   * column and nothing beyond.
   */
  void read(List<Integer> positions, Sql.Sink sink) throws SQLException {
    CsvRow header = new CsvRow(0, layout.header().names(), new BitSet());
    CsvFile csv = csv();
    try (CsvRows rows = open(csv)) {
      for (CsvRow row = rows.nextOrBlank(); row != null; row = rows.nextOrBlank()) {
        if (row.isBlank()
            && !(layout.takesNullRows() && row.hasEmptyQuotes() && row.fits(header))) {
          continue;
        } else if (!row.fits(header)) {
          throw new TableException(
              "%s, line %d: the row has %d cells, but %s %d. Look for a missing cell, or a '%s' that should be in quotes."
                  .formatted(
                      file,
                      row.line(),
                      row.cells().size(),
                      layout.hasHeader() ? "the header has" : "the columns number",
                      header.cells().size(),
                      layout.start().separator()));
        }
        add(csv, row, positions, sink);
      }
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  /** Returns the place of the first cell in a column that holds some text, spaces aside. */
  Optional<String> locate(int position, String text) {
    return find(row -> cell(row, position).strip().equals(text.strip()))
        .map(row -> place(row, position));
  }

  /** Returns whether some columns have a number whose point can only be a decimal one. */
  boolean hasDecimalPoint(List<Integer> positions) {
    return find(row ->
            positions.stream().anyMatch(at -> DecimalMark.POINT.isShownBy(cell(row, at).strip())))
        .isPresent();
  }

  /** Returns whether a column has nothing but blank cells. */
  boolean isBlank(int position) {
    return find(row -> !CsvRow.isBlank(cell(row, position))).isEmpty();
  }

  static String undecodable(CsvOptions format) {
    return "it is not %s text. Name its character set with CsvFormat.charset (Excel's is often windows-1252), or save it as UTF-8. If it is compressed, it must be a .gz file."
        .formatted(format.charset());
  }

  static TableException unreadable(Path file, IOException e) {
    return new TableException(
        "%s%s: cannot read it as CSV: %s"
            .formatted(
                file,
                e instanceof MalformedCsvException malformed ? ", line " + malformed.line() : "",
                e instanceof NoSuchFileException ? "there is no such file" : e.getMessage()),
        e);
  }

  private void add(CsvFile csv, CsvRow row, List<Integer> positions, Sql.Sink sink)
      throws SQLException {
    sink.add(
        column -> {
          int position = positions.get(column);
          String cell = cell(row, position);
          if (csv.isUndecodable(cell)) {
            throw new TableException(place(row, position) + ": " + undecodable(format));
          }
          return cell.isEmpty() && !row.quoted().get(position) ? null : cell;
        });
  }

  private Optional<CsvRow> find(Predicate<CsvRow> sought) {
    try (CsvRows rows = open(csv())) {
      CsvRow row = rows.next();
      while (row != null && !sought.test(row)) {
        row = rows.next();
      }
      return Optional.ofNullable(row);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static String cell(CsvRow row, int position) {
    return position < row.cells().size() ? row.cells().get(position) : "";
  }

  private CsvFile csv() {
    try {
      return new CsvFile(file, format.charset());
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private CsvRows open(CsvFile csv) throws IOException {
    return layout.hasHeader()
        ? csv.rowsUnder(layout.start(), CsvRows.Quotes.STRICT)
        : csv.rowsFrom(1, layout.start().separator(), CsvRows.Quotes.STRICT);
  }

  private String place(CsvRow row, int position) {
    return "%s, line %d, column '%s'"
        .formatted(file, row.line(), layout.header().names().get(position).strip());
  }
}
