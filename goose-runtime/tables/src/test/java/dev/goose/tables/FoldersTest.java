package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.FoldersTestColumns.Sale.CITY;
import static dev.goose.tables.FoldersTestColumns.Sale.ID;
import static dev.goose.tables.FoldersTestColumns.Sale.YEAR;
import static dev.goose.tables.TestFiles.refusal;

import dev.goose.annotations.Columns;
import dev.goose.internal.tables.files.Partition;
import dev.goose.tables.ColumnTypesTest.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files a folder or a glob stands for, and the columns that partitions give. */
@Columns
class FoldersTest {
  record Name(String name) {}

  record Sale(int id, int year, String city) {}

  record Year(int year) {}

  record Typed(LocalDate day, YearMonth month, Side side, boolean open, LocalDateTime at) {}

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''             | UP.CSV _a.csv _k=1/e.csv a.csv out.csv/p.csv z.csv.gz
          *.csv          | !it matches *.csv, but is a folder
          ?.csv          | a.csv
          U*.csv         | UP.CSV
          **/*.csv       | UP.CSV _a.csv _k=1/e.csv a.csv out.csv/p.csv sub/b.csv sub/deep/c.csv
          **.csv         | UP.CSV _a.csv _k=1/e.csv a.csv out.csv/p.csv sub/b.csv sub/deep/c.csv
          s*/**/*.csv    | sub/b.csv sub/deep/c.csv
          **/deep/**/*   | sub/deep/c.csv
          out.csv/*      | out.csv/p.csv
          _temporary     | _temporary/t.csv
          **/_temp*/*    | _temporary/t.csv
          """)
  void everyFileIsFoundButNoneThatIsHidden(String glob, String expected) throws IOException {
    String names =
        "a.csv UP.CSV _a.csv z.csv.gz sub/b.csv sub/deep/c.csv out.csv/p.csv _k=1/e.csv out.csv/_SUCCESS"
            + " out.csv/.p.csv.crc _temporary/t.csv sub/.ipynb_checkpoints/b.csv ._a.csv";
    for (String name : names.split(" ", -1)) {
      Files.createDirectories(folder.resolve(name).getParent());
      Table.of(Name.class, List.of(new Name(name))).writeCsv(folder.resolve(name));
    }
    Table<Name> table = Table.csv(folder.resolve(glob), Name.class);

    if (expected.startsWith("!")) {
      assertThat(refusal(table)).contains(expected.substring(1));
    } else {
      assertThat(String.join(" ", table.list(FoldersTestColumns.Name.NAME))).isEqualTo(expected);
    }
  }

  @Test
  void allThatIsUnderAPartitionBelongsToIt() throws IOException {
    part("csv", "year=2023/city=a", 1);
    part("csv", "year=2024/batch1/city=a/more", 2);
    part("csv", "year=2024/_temporary/city=a", 3);

    assertThat(Table.csv(folder, Sale.class).list(ID)).containsExactly(1, 2);
    assertThat(Table.csv(folder.resolve("year=2024"), Sale.class).list(ID)).containsExactly(2);
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/00000000000000000000.json, a Delta",
    "metadata/v1.metadata.json, an Iceberg",
    "metadata/00001-5c2f-4e.gz.metadata.json, an Iceberg",
    ".hoodie/hoodie.properties, a Hudi"
  })
  void aTableWithALogIsRefused(String log, String kind) throws IOException {
    Path file = part("parquet", "t/data/year=2024", 1);
    TestFiles.text(folder.resolve("t").resolve(log), "{}");

    for (String path : List.of("t", "t/data", "t/data/year=2024/*", "**/*.parquet")) {
      assertThat(refusal(Table.parquet(folder.resolve(path), Year.class)))
          .startsWith(folder.resolve("t") + ": it is " + kind + " table");
    }
    assertThat(Table.parquet(file, Year.class).rows()).containsExactly(new Year(2024));
  }

  @Test
  void aFilterLosesNoRowWhereOnlySomeFilesHoldTheColumn() throws IOException {
    TestFiles.text(folder.resolve("year=2023/city=a/p.csv"), "id,year\n1,2024\n");
    TestFiles.parquet(folder.resolve("year=2023/city=a/p.parquet"), "1 AS id, 2024 AS year");
    for (String format : List.of("csv", "parquet")) {
      part(format, "year=2024/city=a", 2);
      assertThat(read(format, Sale.class).filter(YEAR.eq(2024)).list(ID)).containsExactly(1, 2);
    }
  }

  @Test
  void eachFileMustShowItsOwnDecimalMark() throws IOException {
    record Amount(double amount) {}
    TestFiles.text(folder.resolve("a.csv"), "x;amount\na;1.234\nb;1.5\n");
    TestFiles.text(folder.resolve("b.csv"), "x;amount\na;1.234\n");
    Table<Amount> amounts = Table.csv(folder, Amount.class);
    assertThat(refusal(amounts)).contains("b.csv, line 2, column 'amount': '1.234' is between");

    TestFiles.text(folder.resolve("b.csv"), "x;amount\na;1.234\nb;0.125\n");
    assertThat(amounts.rows().stream().map(Amount::amount).toList())
        .containsExactly(1.234, 1.5, 1.234, 0.125)
        .inOrder();
  }

  @Test
  void partitionsComeInTheOrderOfTheirValues() throws IOException {
    record Id(int id) {}
    List<String> partitions =
        List.of(
            "year=-1/city=a",
            "year=9/city=10",
            "year=9/city=9",
            "year=10/city=a",
            "year=10/city=%C3%A9",
            "year=10/city=" + Partition.NULL);
    for (String format : List.of("csv", "parquet")) {
      for (int i = 0; i < partitions.size(); i++) {
        part(format, partitions.get(i), i);
      }
      assertThat(read(format, Sale.class).list(ID)).containsExactly(0, 1, 2, 3, 4, 5).inOrder();
      assertThat(read(format, Id.class).limit(3).rows())
          .containsExactly(new Id(0), new Id(2), new Id(1))
          .inOrder();
    }
  }

  @Test
  void aFileBesideItsCompressedCopyIsRefused() {
    Table<Name> table = Table.of(Name.class, List.of(new Name("a")));
    table.writeCsv(folder.resolve("a.csv"));
    table.writeCsv(folder.resolve("a.csv.gz"));

    assertThat(refusal(Table.csv(folder, Name.class))).contains("might count twice");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "untidy csv"})
  void partitionsGiveColumnsAndFiltersPruneThem(String format) throws IOException {
    part(format, "year=2023/city=a%2Fb+c%20%C3%A9", 1);
    part(format, "year=2024/city=5%", 2);
    part(format, "year=2024/city=__HIVE_DEFAULT_PARTITION__", 3);
    Table<Sale> sales = read(format, Sale.class);
    assertThat(sales.rows())
        .containsExactly(
            new Sale(1, 2023, "a/b+c é"), new Sale(2, 2024, "5%"), new Sale(3, 2024, null))
        .inOrder();
    assertThat(read(format, Year.class).count()).isEqualTo(3);
    assertThat(sales.filter(YEAR.eq(2023).or(ID.eq(3))).list(ID)).containsExactly(1, 3);

    TestFiles.text(folder.resolve("year=2022/city=x/part." + extension(format)), "damaged");
    assertThat(refusal(sales)).contains("year=2022");
    assertThat(sales.filter(YEAR.plus(1).gt(2024)).filter(ID.gt(2)).list(ID)).containsExactly(3);
    assertThat(sales.filter(CITY.isNull()).list(ID)).containsExactly(3);
  }

  @Test
  void aFilterThatPrunesEveryPartitionGivesNoRows() throws IOException {
    part("parquet", "year=2023/city=a", 1);
    part("parquet", "year=2024/city=a", 2);

    assertThat(Table.parquet(folder, Sale.class).filter(YEAR.gt(2030)).rows()).isEmpty();
  }

  @Test
  void oneFileHasTheColumnsOfItsFolders() throws IOException {
    Path file =
        part(
            "parquet",
            "Day=2024-03-04/month=2024-03/side=buy/open=True/at=2024-03-04 10%3A30%3A00",
            1);

    LocalDate day = LocalDate.of(2024, 3, 4);
    assertThat(Table.parquet(file, Typed.class).rows())
        .containsExactly(new Typed(day, YearMonth.from(day), Side.BUY, true, day.atTime(10, 30)));
  }

  @Test
  void aColumnInTheFileCountsWhateverTheFolderSays() {
    TestFiles.parquet(folder.resolve("year=2023/p.parquet"), "1 AS id, 2024 AS year, 'a' AS city");
    TestFiles.parquet(folder.resolve("year=2024/p.parquet"), "2 AS id, 2024 AS year, 'a' AS city");

    assertThat(Table.parquet(folder, Sale.class).filter(YEAR.eq(2024)).list(ID))
        .containsExactly(1, 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          year=2024_01                    | year=2024_01: '2024_01' is not a whole number
          year=2024.5                     | year=2024.5: '2024.5' is not a whole number
          year=__HIVE_DEFAULT_PARTITION__ | Declare Year.year as Integer
          month=1                         | there is no column 'year'
          """)
  void aFolderWithoutAValueIsNamed(String name, String message) throws IOException {
    part("parquet", "year=2023", 1);
    part("parquet", name, 2);

    assertThat(refusal(Table.parquet(folder, Year.class))).contains(message);
  }

  private Path part(String format, String partition, int id) throws IOException {
    Path file = folder.resolve(partition).resolve("part." + extension(format));
    return format.equals("parquet")
        ? TestFiles.parquet(file, id + " AS id")
        : TestFiles.text(file, (format.equals("csv") ? "id,x\n" : "id, x\n") + id + ",x\n,\n");
  }

  private <R extends Record> Table<R> read(String format, Class<R> type) {
    return format.equals("parquet") ? Table.parquet(folder, type) : Table.csv(folder, type);
  }

  private static String extension(String format) {
    return format.replace("untidy ", "");
  }
}
