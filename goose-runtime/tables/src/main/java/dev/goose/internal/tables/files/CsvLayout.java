package dev.goose.internal.tables.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.internal.csv.CsvFile;
import dev.goose.internal.csv.CsvHeader;
import dev.goose.internal.csv.CsvRow;
import dev.goose.internal.tables.expression.Header;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import dev.goose.tables.TableException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Where the rows and columns are in a CSV file.
 *
 * @param start the header, or the first row of a file that has none
 * @param lineEnding what ends the lines down to the start, if DuckDB is sure to split those as Java
 *     did
 * @param takesNullRows whether a blank row with {@code ""} in it counts. It does not if the record
 *     has a primitive in the file, and so could not hold it.
 */
public record CsvLayout(
    CsvHeader start,
    Header header,
    boolean hasHeader,
    Optional<String> lineEnding,
    boolean takesNullRows) {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  /** What files must have in common to be read by one scan. */
  record Scan(char separator, int skipped, Header header, Optional<String> lineEnding) {}

  public static CsvLayout of(Path path, Schema schema, CsvOptions format) {
    try {
      CsvFile file = new CsvFile(path, format.charset());
      Optional<List<String>> given = format.columnsOf(schema);
      Optional<CsvHeader> found =
          given.isPresent()
              ? file.firstRow(format.separators(), given.get().size())
              : file.findHeader(
                  format.separators(), names -> new Header(names).missing(schema).size());
      if (found.isEmpty() && given.isEmpty()) {
        throw new TableException(path + ": it is empty, and needs a header with " + schema.names());
      }
      CsvHeader start = found.orElseGet(() -> withoutRows(format.separators().charAt(0)));
      Header header = new Header(given.orElse(start.names()));
      if (start.names().stream().anyMatch(file::isUndecodable)
          && !header.missing(schema).isEmpty()) {
        throw new TableException(path + ": " + CsvScanner.undecodable(format));
      }
      // With no header, DuckDB would skip such a row along with the blank ones at the top.
      boolean startsWithNulls =
          given.isPresent() && start.above().stream().anyMatch(CsvRow::hasEmptyQuotes);
      Optional<String> lineEnding =
          found.isPresent() && !startsWithNulls && format.charset().equals(UTF_8)
              ? lineEnding(file, start)
              : Optional.empty();
      List<Term.Field> missing = header.missing(schema);
      boolean takesNullRows =
          schema.fields().stream().allMatch(field -> field.nullable() || missing.contains(field));
      CsvLayout layout = new CsvLayout(start, header, given.isEmpty(), lineEnding, takesNullRows);
      header.positions(schema, Partition.columnsOf(path), layout.place(path));
      return layout;
    } catch (IOException e) {
      throw CsvScanner.unreadable(path, e);
    }
  }

  private static CsvHeader withoutRows(char separator) {
    return new CsvHeader(separator, List.of(), new CsvRow(1, List.of(""), new BitSet()));
  }

  /** Returns the place of the header. */
  String place(Path file) {
    return hasHeader ? file + ", line " + start.row().line() : file.toString();
  }

  Scan scan() {
    return new Scan(start.separator(), start.above().size(), header, lineEnding);
  }

  /** Returns whether there are spaces around the separators, which are then no part of the text. */
  boolean isPadded() {
    return header.names().stream().anyMatch(name -> !name.equals(name.strip()));
  }

  /**
   * Returns whether DuckDB may read it. After two spaces, it takes a quote for part of the text.
   */
  public boolean isRegular() {
    return lineEnding.isPresent() && !isPadded();
  }

  /**
   * Writes the top of the file again from the rows that Java found, in strict CSV with one line
   * ending. If that gives the file's own bytes, no parser can split them in another way.
   */
  private static Optional<String> lineEnding(CsvFile file, CsvHeader start) throws IOException {
    List<CsvRow> found = Stream.concat(start.above().stream(), Stream.of(start.row())).toList();
    List<String> rows = found.stream().map(row -> spelt(row, start.separator())).toList();
    String longest = BYTE_ORDER_MARK + String.join("\r\n", rows) + "\r\n";
    if (file.isUndecodable(longest)) {
      return Optional.empty();
    }
    try (InputStream bytes = file.bytes()) {
      String top = new String(bytes.readNBytes(longest.getBytes(UTF_8).length), UTF_8);
      int from = top.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
      // While it skips rows, DuckDB takes the mark for text, and so a quote after it for text too.
      if (from == 1 && needsQuotes(found.get(0).cells().get(0), start.separator())) {
        return Optional.empty();
      }
      return Stream.of("\n", "\r\n")
          .filter(ending -> top.startsWith(String.join(ending, rows) + ending, from))
          .findFirst();
    }
  }

  private static String spelt(CsvRow row, char separator) {
    StringJoiner text = new StringJoiner(String.valueOf(separator));
    for (int i = 0; i < row.cells().size(); i++) {
      String cell = row.cells().get(i);
      boolean quoted = row.quoted().get(i) || needsQuotes(cell, separator);
      text.add(quoted ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
    }
    return text.toString();
  }

  private static boolean needsQuotes(String cell, char separator) {
    return cell.chars().anyMatch(c -> c == separator || c == '"' || c == '\r' || c == '\n');
  }
}
