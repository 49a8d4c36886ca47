package dev.goose.cli.traces;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Writes CSV in which an unknown number is empty, and a spreadsheet takes no text for a formula.
 */
public final class CsvOutput {
  /** Such text gains an apostrophe. So does text that looks as if it had, to keep the two apart. */
  private static final Pattern FORMULA = Pattern.compile("'*[=+\\-@\t\r]");

  private final CsvWriter writer;
  private final List<String> row = new ArrayList<>();

  /** Writes each row straight to a writer, which stays the caller's to flush and close. */
  public CsvOutput(Writer out) {
    writer = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).bufferSize(0).build(out);
  }

  /** Returns the text that a cell was written from. */
  static String unguard(String cell) {
    return cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }

  public CsvOutput text(String text) {
    row.add(FORMULA.matcher(text).lookingAt() ? "'" + text : text);
    return this;
  }

  public CsvOutput number(long number) {
    row.add(Long.toString(number));
    return this;
  }

  public CsvOutput number(double number) {
    row.add(
        Double.isNaN(number)
            ? ""
            : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString());
    return this;
  }

  public void endRow() {
    writer.writeRecord(row);
    row.clear();
  }
}
