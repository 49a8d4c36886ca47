package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.internal.tables.files.CsvLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever is above and in its header, a file gives exactly the rows that were written to it,
 * whether DuckDB or Java reads them. {@code -Dgoose.fuzz=N} makes this N times as long.
 */
class CsvLayoutsTest {
  private static final int FILES = 400 * Integer.getInteger("goose.fuzz", 1);
  private static final List<String> ENDINGS = List.of("\n", "\r\n", "\r");
  private static final List<String> WORDS =
      List.of(
          "a", "Sales 2024", "é€", "#", "\\", "'", "\"", ",", ";", "\t", "|", "\n", "\r\n", "\r");
  private static final List<String> LOOSE_TITLES =
      List.of("5\" disks", "\"Best\" sellers", "sep=;", "  ", " \"May\" ", "Amount", "a\"b\"c");

  record Sale(int id, String amount) {}

  @TempDir Path folder;

  @Test
  void everyRowIsReadOnce() throws IOException {
    int readByDuckDb = 0;
    for (int seed = 0; seed < FILES; seed++) {
      RandomFile random = new RandomFile(seed);
      Path file = Files.write(folder.resolve("sales.csv"), random.text.toString().getBytes(UTF_8));
      String shown = random.text.toString().replace("\r", "\\r").replace("\n", "\\n");
      Table<Sale> table = Table.csv(file, Sale.class, random.format);
      try {
        assertWithMessage("seed %s: %s", seed, shown).that(table.rows()).isEqualTo(random.sales);
        assertWithMessage("seed %s: %s", seed, shown)
            .that(table.count())
            .isEqualTo(random.sales.size());
      } catch (TableException e) {
        throw new AssertionError("seed " + seed + ": " + shown, e);
      }
      readByDuckDb += CsvLayout.of(file, table.schema, random.format.options()).isRegular() ? 1 : 0;
    }
    assertThat(readByDuckDb).isGreaterThan(FILES / 3);
    assertThat(readByDuckDb).isLessThan(FILES);
  }

  /** DuckDB splits a large file between threads, each of which must find where a row starts. */
  @Test
  void aLargeFileWithBreaksInItsCellsLosesNoRow() throws IOException {
    int rows = 900_000;
    String text = "\"Sales\nMay\",\r\nid,amount\r\n" + "7,\"8,x\r\n9,y\n\"\r\n".repeat(rows);
    Table<Sale> table = Table.csv(Files.writeString(folder.resolve("big.csv"), text), Sale.class);
    assertThat(table.count()).isEqualTo(rows);
  }

  private static final class RandomFile {
    final StringBuilder text = new StringBuilder();
    final List<Sale> sales = new ArrayList<>();
    final CsvFormat format;
    private final Random random;
    private final String separator;
    private final String ending;
    private final boolean mixesEndings;
    private final boolean quotesAll;

    RandomFile(int seed) {
      random = new Random(seed * 7919L + 1);
      mixesEndings = oneIn(5);
      separator = any(List.of(",", ";", "\t", "|"));
      ending = any(oneIn(4) ? ENDINGS : ENDINGS.subList(0, 2));
      quotesAll = oneIn(4);
      boolean hasHeader = !oneIn(6);
      format =
          hasHeader
              ? CsvFormat.STANDARD
              : CsvFormat.STANDARD
                  .withoutHeader("x", "id", "amount")
                  .separator(separator.charAt(0));
      text.append(oneIn(4) ? "\uFEFF" : "");
      for (int above = random.nextInt(4); above > 0; above--) {
        if (!hasHeader || oneIn(3)) {
          blankRow();
        } else if (oneIn(5)) {
          line(any(LOOSE_TITLES));
        } else {
          line(cell(words()) + separator.repeat(random.nextInt(5)));
        }
      }
      if (hasHeader) {
        row("n" + words() + "n", "id", "amount");
      }
      for (int id = random.nextInt(5); id > 0; id--) {
        sales.add(new Sale(id, words()));
        row(words(), String.valueOf(id), sales.get(sales.size() - 1).amount());
        if (oneIn(8)) {
          blankRow();
        }
      }
      if (oneIn(4) && !mixesEndings && text.length() > ending.length()) {
        text.setLength(text.length() - ending.length());
      }
    }

    private void blankRow() {
      line(oneIn(2) ? "" : separator.repeat(2));
    }

    private void row(String first, String second, String third) {
      line(String.join(separator, cell(first), cell(second), cell(third)));
    }

    private void line(String line) {
      text.append(line).append(mixesEndings ? any(ENDINGS) : ending);
    }

    private String cell(String value) {
      return quotesAll || value.contains(separator) || value.matches("(?s).*[\"\r\n].*")
          ? '"' + value.replace("\"", "\"\"") + '"'
          : value;
    }

    private String words() {
      StringBuilder words = new StringBuilder();
      for (int left = random.nextInt(4); left >= 0; left--) {
        words.append(any(WORDS));
      }
      return words.toString();
    }

    private String any(List<String> choices) {
      return choices.get(random.nextInt(choices.size()));
    }

    private boolean oneIn(int chances) {
      return random.nextInt(chances) == 0;
    }
  }
}
