package dev.goose.internal.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over the rows of a delimited file. */
public final class CsvRows implements Closeable {
  /** What a double quote means. */
  public enum Quotes {
    /** It encloses a cell, and nothing but spaces may be around that. */
    STRICT,
    /** It is a character like any other, so that each line is a row. */
    NONE
  }

  /** FastCSV must have a quote character, and Unicode keeps this one out of all text. */
  private static final char NO_CHARACTER = '\uFFFF';

  private final InputStream bytes;
  private final Handler handler = new Handler();
  private Iterator<CsvRow> rows;

  CsvRows(InputStream bytes, Charset charset, char separator, Quotes quotes, long firstLine)
      throws IOException {
    this.bytes = bytes;
    try {
      CsvReader<CsvRow> reader =
          CsvReader.builder()
              .detectBomHeader(true)
              .fieldSeparator(separator)
              .quoteCharacter(quotes == Quotes.NONE ? NO_CHARACTER : '"')
              .trimWhitespacesAroundQuotes(quotes == Quotes.STRICT)
              .allowUnclosedQuote(false)
              .skipEmptyLines(false)
              .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
              .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
              .build(handler, bytes, charset);
      reader.skipLines(Math.toIntExact(firstLine - 1));
      rows = reader.iterator();
    } catch (CsvParseException endsSooner) {
      rows = Collections.emptyIterator();
    } catch (UncheckedIOException e) {
      bytes.close();
      throw e.getCause();
    }
  }

  /** Returns the next row that is not blank, or null at the end. */
  public @Nullable CsvRow next() throws IOException {
    CsvRow row = nextOrBlank();
    while (row != null && row.isBlank()) {
      row = nextOrBlank();
    }
    return row;
  }

  /** Returns the next row, blank or not, or null at the end. */
  public @Nullable CsvRow nextOrBlank() throws IOException {
    try {
      return rows.hasNext() ? rows.next() : null;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (CsvParseException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new MalformedCsvException(handler.line, String.valueOf(cause.getMessage()), e);
    }
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }

  private static final class Handler extends AbstractBaseCsvCallbackHandler<CsvRow> {
    private long line;
    private List<String> cells = new ArrayList<>();
    private BitSet quoted = new BitSet();

    @Override
    protected void handleBegin(long startingLine) {
      line = startingLine;
      cells = new ArrayList<>(cells.size());
      quoted = new BitSet();
    }

    @Override
    protected void handleField(int position, char[] text, int from, int length, boolean inQuotes) {
      cells.add(new String(text, from, length));
      if (inQuotes) {
        quoted.set(position);
      }
    }

    @Override
    protected void handleEmpty() {
      cells.add("");
    }

    @Override
    protected CsvRow buildRecord() {
      return new CsvRow(line, cells, quoted);
    }
  }
}
