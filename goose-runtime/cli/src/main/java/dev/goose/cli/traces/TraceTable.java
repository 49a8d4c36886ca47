package dev.goose.cli.traces;

import dev.goose.internal.csv.CsvFile;
import dev.goose.internal.csv.CsvHeader;
import dev.goose.internal.csv.CsvRow;
import dev.goose.internal.csv.CsvRows;
import dev.goose.internal.csv.CsvRows.Quotes;
import dev.goose.internal.csv.MalformedCsvException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A delimited file whose columns go by name, in any letter case. */
final class TraceTable {
  static final int MOST_ROWS = 5_000_000;

  private final CsvFile file;
  private final CsvHeader header;
  private final List<String> columns;
  private final Map<String, int[]> positions = new HashMap<>();
  private final DecimalMarks decimalMarks;
  private int rowsRead;

  private TraceTable(CsvFile file, CsvHeader header) {
    this.file = file;
    this.header = header;
    columns = columnNames(header.names());
    decimalMarks = new DecimalMarks(header.separator());
  }

  /**
   * Finds a header that is accepted.
   *
   * @param wanted says what a header must have
   */
  static TraceTable find(CsvFile file, Predicate<List<String>> isHeader, String wanted)
      throws IOException {
    CsvHeader header;
    try {
      header =
          file.findHeader(CsvFile.SEPARATORS, names -> isHeader.test(columnNames(names)) ? 0 : 1)
              .orElseThrow(() -> new IllegalArgumentException(file.path() + ": the file is empty"));
    } catch (IOException e) {
      throw unreadable(file, e);
    }
    if (!isHeader.test(columnNames(header.names()))) {
      throw new IllegalArgumentException(
          header.names().stream().anyMatch(file::isUndecodable)
              ? file.path() + ": it is not UTF-8 text; save the file as UTF-8"
              : file.path() + ": found no header with " + wanted);
    }
    return new TraceTable(file, header);
  }

  /** Returns a failure to read a file, with its place. */
  static IOException unreadable(CsvFile file, IOException e) {
    if (e instanceof FileSystemException) {
      return e;
    }
    String line = e instanceof MalformedCsvException malformed ? ":" + malformed.line() : "";
    return new IOException(file.path() + line + ": " + e.getMessage(), e);
  }

  List<String> columns() {
    return columns;
  }

  char separator() {
    return header.separator();
  }

  DecimalMarks decimalMarks() {
    return decimalMarks;
  }

  boolean has(String column) {
    return positions(column).length > 0;
  }

  /** Returns each position that a column has. A repeated name matters only if it is asked for. */
  int[] positions(String column) {
    return positions.computeIfAbsent(
        column,
        name ->
            IntStream.range(0, columns.size()).filter(i -> columns.get(i).equals(name)).toArray());
  }

  List<String> columnsOtherThan(List<String> known) {
    return columns.stream().filter(name -> !name.isEmpty() && !known.contains(name)).toList();
  }

  /** Reads every row that is not empty. A fault that the reader throws is given its line. */
  void forEach(Consumer<TraceRow> reader) throws IOException {
    split(Quotes.STRICT, row -> read(row, cells -> Optional.empty(), reader));
  }

  /** Passes on the rows as they are split, whatever their width. */
  void split(Quotes quotes, Consumer<CsvRow> action) throws IOException {
    try (CsvRows rows = file.rowsUnder(header, quotes)) {
      for (CsvRow row = rows.next(); row != null; row = rows.next()) {
        if (!repeatsHeader(row.cells())) {
          action.accept(row);
        }
      }
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  /** Returns whether the file is well-formed CSV, with a cell for each column in every row. */
  boolean isRectangular() throws IOException {
    try (CsvRows rows = file.rowsUnder(header, Quotes.STRICT)) {
      CsvRow row = rows.next();
      while (row != null && fits(row)) {
        row = rows.next();
      }
      return row == null;
    } catch (MalformedCsvException e) {
      return false;
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private boolean fits(CsvRow row) {
    return row.fits(header.row());
  }

  /** Reads one row. If it does not fit the header, it first has the chance to be split again. */
  void read(
      CsvRow row,
      Function<List<String>, Optional<List<String>>> resplit,
      Consumer<TraceRow> reader) {
    try {
      if (++rowsRead > MOST_ROWS) {
        throw new IllegalArgumentException("a file may have " + MOST_ROWS + " rows; split it");
      }
      List<String> cells =
          fits(row) ? row.cells() : resplit.apply(row.cells()).orElseThrow(() -> misfit(row));
      reader.accept(new TraceRow(this, cells));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file.path() + ":" + row.line() + ": " + e.getMessage(), e);
    }
  }

  private IllegalArgumentException misfit(CsvRow row) {
    return new IllegalArgumentException(
        "the row has " + row.cells().size() + " fields, but the header has " + columns.size());
  }

  /** As it does in files that were joined end to end. */
  private boolean repeatsHeader(List<String> cells) {
    return columnName(cells.get(0)).equals(columns.get(0)) && columnNames(cells).equals(columns);
  }

  private static List<String> columnNames(List<String> cells) {
    return cells.stream().map(TraceTable::columnName).toList();
  }

  private static String columnName(String cell) {
    return cell.strip().toLowerCase(Locale.ROOT).replace(' ', '_');
  }
}
