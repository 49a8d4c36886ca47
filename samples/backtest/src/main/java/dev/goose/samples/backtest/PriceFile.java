package dev.goose.samples.backtest;

import dev.goose.internal.csv.CsvFile;
import dev.goose.internal.csv.CsvHeader;
import dev.goose.internal.csv.CsvRow;
import dev.goose.internal.csv.CsvRows;
import dev.goose.internal.csv.MalformedCsvException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Reads a CSV file with a column named date and a column of prices for each symbol. Rows may come
 * in any order, a cell is blank where a symbol has no price, and a column of words is ignored.
 */
final class PriceFile {
  private static final Set<String> MISSING = Set.of("na", "n/a", "#n/a", "nan", "null", "-");
  private static final Pattern DIGIT = Pattern.compile("\\p{Nd}");

  /** What a day's quote for one stock consists of, as a word of a column's name. */
  private static final Pattern QUOTE_FIELD =
      Pattern.compile(
          "(?<![a-z])(open|high|low|(adj\\w*\\W*)?close|adjusted|price|vol(ume)?|dividends?|bid|ask)(?![a-z])");

  /** Those of them that are also symbols. */
  private static final Set<String> LISTED = Set.of("open", "low", "bid");

  private final Path file;
  private final char separator;
  private final List<String> header;
  private final int dateColumn;
  private final List<CsvRow> rows;

  private PriceFile(Path file, CsvHeader header, List<CsvRow> rows) {
    this.file = file;
    this.separator = header.separator();
    this.header = header.names().stream().map(String::strip).toList();
    this.dateColumn = dateColumn(header.names());
    this.rows = rows;
  }

  static Market read(Path file) throws IOException {
    CsvFile csv = new CsvFile(file, StandardCharsets.UTF_8);
    try {
      CsvHeader header =
          csv.findHeader(CsvFile.SEPARATORS, names -> isHeader(names) ? 0 : 1)
              .orElseThrow(() -> new IOException(file + " is empty"));
      if (header.names().stream().anyMatch(csv::isUndecodable)) {
        throw new IOException(
            file
                + ", line "
                + header.row().line()
                + ": it is not UTF-8 text; save the file as UTF-8");
      } else if (!isHeader(header.names())) {
        throw new IOException(
            file + " has no header with a 'date' column and a column for each symbol");
      }
      List<CsvRow> rows = new ArrayList<>();
      try (CsvRows under = csv.rowsUnder(header, CsvRows.Quotes.STRICT)) {
        for (CsvRow row = under.next(); row != null; row = under.next()) {
          rows.add(row);
        }
      }
      return new PriceFile(file, header, rows).market();
    } catch (MalformedCsvException e) {
      throw new IOException(
          file + ", line " + e.line() + " is not valid CSV: " + e.getMessage(), e);
    }
  }

  private static boolean isHeader(List<String> names) {
    return names.size() > 1 && dateColumn(names) >= 0;
  }

  private static int dateColumn(List<String> names) {
    return names.stream()
        .map(name -> name.strip().toLowerCase(Locale.ROOT))
        .toList()
        .indexOf("date");
  }

  private Market market() throws IOException {
    // A column without a name is a spreadsheet's spare one, or a data frame's index.
    List<Integer> columns =
        IntStream.range(0, header.size())
            .filter(
                column -> column != dateColumn && !header.get(column).isEmpty() && !isWords(column))
            .boxed()
            .toList();
    refuseQuoteFields(columns.stream().map(header::get).toList());
    Map<LocalDate, CsvRow> byDate = byDate();
    NumberSpelling numbers =
        NumberSpelling.of(
            rows.stream()
                .flatMap(row -> columns.stream().map(column -> cell(row, column)))
                .toList(),
            separator);
    Map<String, Series> prices = new TreeMap<>();
    for (int column : columns) {
      if (prices.put(header.get(column), series(byDate, column, numbers)) != null) {
        throw new IOException(file + " has two columns named '" + header.get(column) + "'");
      }
    }
    if (rows.isEmpty() || prices.isEmpty()) {
      throw new IOException(file + " has no prices under its header");
    }
    return new Market(prices);
  }

  /** Columns such as "AAPL Close" and "MSFT Close" are all of one field, and so are symbols. */
  private void refuseQuoteFields(List<String> names) throws IOException {
    List<String> fields =
        names.stream()
            .flatMap(name -> QUOTE_FIELD.matcher(name.toLowerCase(Locale.ROOT)).results().limit(1))
            .map(MatchResult::group)
            .distinct()
            .toList();
    if (fields.contains("volume") || (fields.size() > 1 && !LISTED.containsAll(fields))) {
      throw new IOException(
          "%s has a quote's fields (%s) where it needs a column for each symbol; keep only the closing prices, each under its symbol"
              .formatted(file, String.join(", ", fields)));
    }
  }

  private Map<LocalDate, CsvRow> byDate() throws IOException {
    for (CsvRow row : rows) {
      int cells = row.cells().size();
      if (cells <= dateColumn || row.filledWidth() > header.size()) {
        throw fault(row, "it has " + cells + " cells, but the header has " + header.size());
      }
    }
    DateSpelling spelling;
    try {
      spelling = DateSpelling.of(rows.stream().map(row -> row.cells().get(dateColumn)).toList());
    } catch (DateSpelling.UnreadableException e) {
      throw fault(rows.get(e.position()), String.valueOf(e.getMessage()));
    }
    Map<LocalDate, CsvRow> byDate = new TreeMap<>();
    for (CsvRow row : rows) {
      LocalDate date = spelling.parse(row.cells().get(dateColumn));
      CsvRow earlier = byDate.put(date, row);
      if (earlier != null) {
        throw fault(row, date + " is also the date of line " + earlier.line());
      }
    }
    return byDate;
  }

  private Series series(Map<LocalDate, CsvRow> byDate, int column, NumberSpelling numbers)
      throws IOException {
    Series.Builder series = new Series.Builder();
    for (Map.Entry<LocalDate, CsvRow> day : byDate.entrySet()) {
      CsvRow row = day.getValue();
      String cell = cell(row, column);
      if (!cell.isEmpty()) {
        series.add(day.getKey(), price(row, column, cell, numbers));
      }
    }
    return series.build();
  }

  private boolean isWords(int column) {
    return rows.stream().noneMatch(row -> DIGIT.matcher(cell(row, column)).find())
        && rows.stream().anyMatch(row -> !cell(row, column).isEmpty());
  }

  /** Returns a cell, which is empty however it says that there is no price. */
  private static String cell(CsvRow row, int column) {
    String cell = column < row.cells().size() ? row.cells().get(column).strip() : "";
    return MISSING.contains(cell.toLowerCase(Locale.ROOT)) ? "" : cell;
  }

  private double price(CsvRow row, int column, String cell, NumberSpelling numbers)
      throws IOException {
    double price = numbers.parse(cell);
    if (!(price > 0 && Double.isFinite(price))) {
      throw fault(
          row,
          "%s is '%s', but a price is a number above 0 written %s"
              .formatted(header.get(column), cell, numbers.description()));
    }
    return price;
  }

  private IOException fault(CsvRow row, String cause) {
    return new IOException(file + ", line " + row.line() + ": " + cause);
  }
}
