package dev.goose.internal.csv;

import dev.goose.internal.csv.CsvRows.Quotes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A delimited file, which can be read any number of times. It may be compressed, or a pipe. */
public final class CsvFile {
  /** The separators that are looked for. The first is taken where nothing tells them apart. */
  public static final String SEPARATORS = ",;\t|";

  private static final int MOST_TITLE_ROWS = 100;
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path path;
  private final Charset charset;

  /** All that came from a pipe, which cannot be opened again. */
  private final byte @Nullable [] piped;

  private @Nullable Boolean decodes;

  /** Takes the character set of a file that has no byte order mark. */
  public CsvFile(Path path, Charset charset) throws IOException {
    if (Files.isDirectory(path)) {
      throw new FileSystemException(path.toString(), null, "this is a folder, not a file");
    }
    this.path = path;
    this.charset = charset;
    if (Files.isRegularFile(path)) {
      piped = null;
    } else {
      try (InputStream pipe = Files.newInputStream(path)) {
        piped = pipe.readAllBytes();
      }
    }
  }

  /** Returns whether a file's name says that it is compressed with gzip. */
  public static boolean isGzip(Path path) {
    return path.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  public Path path() {
    return path;
  }

  /** Opens the file's bytes, decompressed. */
  public InputStream bytes() throws IOException {
    InputStream stored =
        piped == null ? Files.newInputStream(path) : new ByteArrayInputStream(piped);
    try {
      return isGzip(path) ? new GZIPInputStream(stored, BUFFER_BYTES) : stored;
    } catch (IOException e) {
      stored.close();
      throw new IOException("its name ends in .gz, but it is not compressed with gzip", e);
    }
  }

  /**
   * Returns whether a cell stands for bytes that are not text in the file's character set. Those
   * are read as U+FFFD, but a sound file may hold that character too.
   */
  public boolean isUndecodable(String cell) {
    if (cell.indexOf(0) >= 0) {
      return true;
    } else if (cell.indexOf('\uFFFD') < 0) {
      return false;
    } else if (decodes == null) {
      decodes = decodesWhole();
    }
    return !decodes;
  }

  /**
   * Returns the row near the top that is most like the header sought, under any of some separators.
   * That row may still lack names, and there is none if every row is blank.
   *
   * @param missing counts what a row's cells lack to be the header
   */
  public Optional<CsvHeader> findHeader(String separators, ToIntFunction<List<String>> missing)
      throws IOException {
    return new HeaderSearch(this, MOST_TITLE_ROWS, missing).among(separators);
  }

  /**
   * Returns the first row of a file that has no header, under the separator that splits it most
   * nearly into some number of cells. There is none if every row is blank.
   */
  public Optional<CsvHeader> firstRow(String separators, int width) throws IOException {
    return new HeaderSearch(this, 0, cells -> Math.abs(cells.size() - width)).among(separators);
  }

  /** Opens the rows under a header. */
  public CsvRows rowsUnder(CsvHeader header, Quotes quotes) throws IOException {
    CsvRows rows = rowsFrom(header.row().line(), header.separator(), quotes);
    try {
      rows.nextOrBlank();
      return rows;
    } catch (IOException e) {
      rows.close();
      throw e;
    }
  }

  /** Opens the rows from a line on. */
  public CsvRows rowsFrom(long line, char separator, Quotes quotes) throws IOException {
    return new CsvRows(bytes(), charset, separator, quotes, line);
  }

  private boolean decodesWhole() {
    try (Reader text = new InputStreamReader(bytes(), markedCharset().newDecoder())) {
      text.transferTo(Writer.nullWriter());
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** FastCSV follows a byte order mark, but does not say which it found. */
  private Charset markedCharset() throws IOException {
    try (InputStream in = bytes()) {
      byte[] start = in.readNBytes(4);
      return Stream.of("UTF-8", "UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE")
          .map(Charset::forName)
          .filter(
              marked -> {
                byte[] mark = "\uFEFF".getBytes(marked);
                return start.length >= mark.length
                    && Arrays.equals(mark, Arrays.copyOf(start, mark.length));
              })
          .findFirst()
          .orElse(charset);
    }
  }
}
