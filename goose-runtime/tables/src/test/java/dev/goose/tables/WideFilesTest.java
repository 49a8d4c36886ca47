package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.Market.START;
import static dev.goose.tables.MarketColumns.Price.PRICE;
import static dev.goose.tables.MarketColumns.Price.SYMBOL;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.tables.Market.Cell;
import dev.goose.tables.Market.Price;
import dev.goose.tables.Market.Wide;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WideFilesTest {
  @TempDir Path folder;

  @Test
  void eachFileHasItsOwnColumnsWhateverTheyAreCalled() throws IOException {
    Table<Price> prices = Table.unpivotCsv(folder, Price.class, SYMBOL, PRICE);
    Files.writeString(
        folder.resolve("a.csv"),
        "Closing prices\nBRK.B,Day,BRK-B\n1,2024-01-01,\n,,\n,2024-01-02,2\n");
    Files.writeString(
        folder.resolve("b.csv"), "day;price;\"it's \"\"$1\"\"\";brk.b\n2024-01-03;3;4;\n");
    assertThat(prices.rows())
        .containsExactly(
            new Price(START, "BRK.B", 1),
            new Price(START.plusDays(1), "BRK-B", 2),
            new Price(START.plusDays(2), "price", 3),
            new Price(START.plusDays(2), "it's \"$1\"", 4))
        .inOrder();
    assertThat(prices.count()).isEqualTo(4);
    assertThat(prices.filter(SYMBOL.eq("price")).list(PRICE)).containsExactly(3.0);
    assertThat(prices.sources()).containsExactly(folder);
  }

  @Test
  void aFilterPrunesPartitions() throws IOException {
    TestFiles.text(folder.resolve("day=2024-01-01/symbol=x/a.csv"), "ann,bob\n1,2\n");
    TestFiles.text(folder.resolve("day=2024-01-02/symbol=y/a.csv"), "ann,ann\n3,4\n");
    Table<Price> prices = Table.unpivotCsv(folder, Price.class, SYMBOL, PRICE);

    assertThat(TestFiles.refusal(prices)).contains("two columns are named 'ann'");
    assertThat(prices.filter(MarketColumns.Price.DAY.eq(START).and(SYMBOL.eq("bob"))).rows())
        .containsExactly(new Price(START, "bob", 2));
  }

  @Test
  void theColumnsThatPandasAndExcelAddAreNotUnpivoted() throws IOException {
    TestFiles.parquet(
        folder.resolve("a.parquet"), "DATE '2024-01-01' AS day, 1 AS ann, 7 AS __index_level_0__");
    TestFiles.text(folder.resolve("a.csv"), "day,ann,,\n2024-01-01,1,,\n,,,\n");
    Table<Price> csv = Table.unpivotCsv(folder, Price.class, SYMBOL, PRICE);

    assertThat(Table.unpivotParquet(folder, Price.class, SYMBOL, PRICE).rows())
        .containsExactly(new Price(START, "ann", 1));
    assertThat(csv.rows()).containsExactly(new Price(START, "ann", 1));
    TestFiles.text(folder.resolve("a.csv"), "day,ann,,\n2024-01-01,1,,2\n");
    assertThat(TestFiles.refusal(csv)).contains("column 4 has no name");
  }

  @Test
  void aBoxedValueKeepsTheEmptyCells() {
    Path file = folder.resolve("wide.parquet");
    Table.of(Wide.class, List.of(new Wide(START, null, 2.0))).writeParquet(file);
    assertThat(
            Table.unpivotParquet(
                    file, Cell.class, MarketColumns.Cell.SYMBOL, MarketColumns.Cell.PRICE)
                .rows())
        .containsExactly(new Cell(START, "ann", null), new Cell(START, "bob", 2.0))
        .inOrder();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          day,a,b/2024-01-01,1,high | line 2, column 'b': 'high' is not a number
          day,a,a/2024-01-01,1,2    | two columns are named 'a'
          ,day,a/0,2024-01-01,1     | column 1 has no name
          day/2024-01-01            | there is no column to unpivot
          date,a/2024-01-01,1       | there is no column 'day', which Price needs
          """)
  void namesThePlaceOfAFault(String lines, String reason) throws IOException {
    Path file = Files.writeString(folder.resolve("wide.csv"), lines.replace('/', '\n'));
    Table<Price> prices = Table.unpivotCsv(file, Price.class, SYMBOL, PRICE);
    assertThat(assertThrows(TableException.class, prices::rows)).hasMessageThat().contains(reason);
  }
}
