package dev.goose.samples.backtest;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads a CSV file with a column named date and a column of prices for each symbol. Rows may come
 * in any order, and a cell is blank where a symbol has no price.
 */
final class PriceFile {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final int MOST_TITLE_ROWS = 20;
  private static final Set<String> MISSING = Set.of("", "na", "n/a", "#n/a", "nan", "null", "-");

  private final Path file;
  private final List<String> header;
  private final int dateColumn;
  private final List<CsvRecord> rows;

  private PriceFile(Path file, CsvRecord header, List<CsvRecord> rows) {
    this.file = file;
    this.header = header.getFields().stream().map(String::strip).toList();
    this.dateColumn = dateColumn(header);
    this.rows = rows;
  }

  static Market read(Path file) throws IOException {
    CsvParseException malformed = null;
    for (char separator : SEPARATORS) {
      try (CsvReader<CsvRecord> csv =
          CsvReader.builder()
              .fieldSeparator(separator)
              .detectBomHeader(true)
              .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
              .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
              .ofCsvRecord(file)) {
        List<CsvRecord> rows =
            csv.stream().filter(row -> !String.join("", row.getFields()).isBlank()).toList();
        for (int i = 0; i < Math.min(rows.size(), MOST_TITLE_ROWS); i++) {
          if (dateColumn(rows.get(i)) >= 0 && rows.get(i).getFieldCount() > 1) {
            return new PriceFile(file, rows.get(i), rows.subList(i + 1, rows.size())).market();
          }
        }
      } catch (CsvParseException e) {
        // Quoted cells make no sense under the wrong separator.
        malformed = malformed == null ? e : malformed;
      }
    }
    if (malformed != null) {
      Throwable cause = malformed.getCause() == null ? malformed : malformed.getCause();
      throw new IOException(file + " is not valid CSV: " + cause.getMessage(), malformed);
    }
    throw new IOException(
        file + " has no header with a 'date' column and a column for each symbol");
  }

  private static int dateColumn(CsvRecord row) {
    return row.getFields().stream()
        .map(name -> name.strip().toLowerCase(Locale.ROOT))
        .toList()
        .indexOf("date");
  }

  private Market market() throws IOException {
    Map<LocalDate, CsvRecord> byDate = byDate();
    Map<String, Series> prices = new LinkedHashMap<>();
    for (int column = 0; column < header.size(); column++) {
      // A column without a name is a spreadsheet's spare one, or a data frame's index.
      String symbol = header.get(column);
      if (column != dateColumn
          && !symbol.isEmpty()
          && prices.put(symbol, series(byDate, column)) != null) {
        throw new IOException(file + " has two columns named '" + symbol + "'");
      }
    }
    return new Market(prices);
  }

  private Map<LocalDate, CsvRecord> byDate() throws IOException {
    for (CsvRecord row : rows) {
      List<String> fields = row.getFields();
      if (fields.size() <= dateColumn
          || !String.join("", fields.subList(Math.min(header.size(), fields.size()), fields.size()))
              .isBlank()) {
        throw fault(row, "it has " + fields.size() + " cells, but the header has " + header.size());
      }
    }
    DateSpelling spelling;
    try {
      spelling = DateSpelling.of(rows.stream().map(row -> row.getField(dateColumn)).toList());
    } catch (DateSpelling.UnreadableException e) {
      throw fault(rows.get(e.position()), String.valueOf(e.getMessage()));
    }
    Map<LocalDate, CsvRecord> byDate = new TreeMap<>();
    for (CsvRecord row : rows) {
      LocalDate date = spelling.parse(row.getField(dateColumn));
      CsvRecord earlier = byDate.put(date, row);
      if (earlier != null) {
        throw fault(row, date + " is also the date of line " + earlier.getStartingLineNumber());
      }
    }
    return byDate;
  }

  private Series series(Map<LocalDate, CsvRecord> byDate, int column) throws IOException {
    Series.Builder series = new Series.Builder();
    for (Map.Entry<LocalDate, CsvRecord> day : byDate.entrySet()) {
      CsvRecord row = day.getValue();
      String cell = column < row.getFieldCount() ? row.getField(column).strip() : "";
      if (!MISSING.contains(cell.toLowerCase(Locale.ROOT))) {
        series.add(day.getKey(), price(row, column, cell));
      }
    }
    return series.build();
  }

  private double price(CsvRecord row, int column, String cell) throws IOException {
    double price;
    try {
      price =
          Character.isLetter(cell.charAt(cell.length() - 1))
              ? Double.NaN
              : Double.parseDouble(cell);
    } catch (NumberFormatException e) {
      price = Double.NaN;
    }
    if (!(price > 0 && Double.isFinite(price))) {
      throw fault(
          row,
          "%s is '%s', but a price is a number above 0 such as 1234.5, with a decimal point and no other marks"
              .formatted(header.get(column), cell));
    }
    return price;
  }

  private IOException fault(CsvRecord row, String cause) {
    return new IOException(file + ", line " + row.getStartingLineNumber() + ": " + cause);
  }
}
