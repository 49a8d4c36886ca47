package dev.goose.internal.csv;

import dev.goose.internal.csv.CsvRows.Quotes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a file's header, under each separator in turn. The best row lacks the fewest names. Of
 * those, one that starts a table of several columns beats one of a single cell, which is then a
 * title, and after that the earliest wins.
 */
final class HeaderSearch {
  private static final int MOST_MALFORMED_TITLES = 5;

  private record Candidate(CsvHeader header, int missing, boolean startsTable) {
    static final Comparator<Candidate> BEST_FIRST =
        Comparator.comparingInt(Candidate::missing)
            .thenComparing(candidate -> !candidate.startsTable)
            .thenComparingLong(candidate -> candidate.header.row().line());
  }

  private final CsvFile file;
  private final int mostTitleRows;
  private final ToIntFunction<List<String>> missing;
  private @Nullable Candidate best;
  private @Nullable MalformedCsvException malformed;

  HeaderSearch(CsvFile file, int mostTitleRows, ToIntFunction<List<String>> missing) {
    this.file = file;
    this.mostTitleRows = mostTitleRows;
    this.missing = missing;
  }

  Optional<CsvHeader> among(String separators) throws IOException {
    for (int i = 0; i < separators.length() && canBeBeatenAt(1); i++) {
      search(separators.charAt(i));
    }
    if (best == null && malformed != null) {
      throw malformed;
    }
    return Optional.ofNullable(best).map(Candidate::header);
  }

  /** A line whose quotes make no sense may be a title, or be meant for another separator. */
  private void search(char separator) throws IOException {
    long line = 1;
    for (int skipped = 0; skipped <= Math.min(mostTitleRows, MOST_MALFORMED_TITLES); skipped++) {
      try (CsvRows rows = file.rowsFrom(line, separator, Quotes.STRICT)) {
        search(rows, separator);
        return;
      } catch (MalformedCsvException e) {
        malformed = malformed == null ? e : malformed;
        line = e.line() + 1;
      }
    }
  }

  private void search(CsvRows rows, char separator) throws IOException {
    List<CsvRow> above = new ArrayList<>();
    CsvHeader previous = null;
    int filled = 0;
    for (CsvRow row = rows.nextOrBlank(); row != null; row = rows.nextOrBlank()) {
      if (!row.isBlank()) {
        if (previous != null && row.cells().size() > 1) {
          consider(previous, hasSeveralNames(previous.row()));
        }
        if (filled++ > mostTitleRows || !canBeBeatenAt(row.line())) {
          return;
        }
        previous = new CsvHeader(separator, List.copyOf(above), row);
        consider(previous, false);
      }
      above.add(row);
    }
  }

  private void consider(CsvHeader header, boolean startsTable) {
    Candidate candidate = new Candidate(header, missing.applyAsInt(header.names()), startsTable);
    if (best == null || Candidate.BEST_FIRST.compare(candidate, best) < 0) {
      best = candidate;
    }
  }

  private boolean canBeBeatenAt(long line) {
    return best == null || best.missing > 0 || !best.startsTable || line < best.header.row().line();
  }

  private static boolean hasSeveralNames(CsvRow row) {
    return row.cells().stream().filter(cell -> !CsvRow.isBlank(cell)).limit(2).count() > 1;
  }
}
