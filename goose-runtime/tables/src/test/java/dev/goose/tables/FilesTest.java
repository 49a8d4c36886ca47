package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.tables.Records.Label;
import dev.goose.tables.Records.Line;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
  private static final List<Line> LINES = List.of(new Line(1, "a b", 1.5), new Line(2, null, 20));

  record Whole(long v) {}

  record Real(double v) {}

  record Money(BigDecimal v) {}

  record Day(LocalDate v) {}

  record Time(LocalDateTime v) {}

  record Moment(Instant v) {}

  record Flag(boolean v) {}

  record Small(int v) {}

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,unitName,price\n1,a b,1.5\n2,,20",
        "id;unitName;price\r\n1;a b;1.5\r\n2;;20\r\n",
        "\uFEFF\"id\"\tunitName\tprice\n1\ta b\t1.5\n2\t\t20\n",
        "id|unitName|price\r1|a b|1.5\r2||20\r",
        "ID, Unit Name, PRICE\n1, a b, 1.5\n2, , 20\n",
        "price,extra,unit_name,id,\n1.5,x,a b,1.0,\n2e1,y,,+2,\n",
        "\n\"Sales, by\nunit\"\n\nid,unitName,price\n\n1,a b,1.5\n\n2,,20\n\n",
        "\"Sales\nMay\",,\r\nid,unitName,price\r\n1,a b,1.5\r\n2,,20\r\n",
        "id,unitName,price,\"note\n(text)\"\r\n1,a b,1.5,x\r\n2,,20,x\r\n",
        "Unit name;;\nid;unitName;price\n1;a b;1.5\n\u00A0; ;\n2;;20\n",
        "Sales,,\n,,\nid,unitName,price\n1,a b,1.5\n,,\n2,,20\n,,\n",
        "id,unitName,price\n1,a b,1.5\r\n  \n2,,20\r\n"
      })
  void anUntidyFileReadsAsTheCleanOne(String text) throws IOException {
    Path file = write("lines.csv", text);
    assertThat(Table.csv(file, Line.class).rows()).isEqualTo(LINES);
    assertThat(Table.csv(file, Line.class).count()).isEqualTo(2);
    assertThat(Table.csv(file, Label.class).rows())
        .containsExactly(new Label("a b"), new Label(null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      id,unitName/1,a => lines.csv, line 1: there is no column 'price'
      id,unitName,price,Price ,PRICE/1,a,1,2,3/x => line 3: the row has 1 cells
      ID,Id,unitName,price/1,1,a,1 => columns 1 and 2 could both be 'id'
      id,unitName,price/1,"a/b",1//1.5,c,2 => lines.csv, line 5, column 'id': '1.5' is not a whole number
      id,unitName,price/1,a,1/,b,2 => line 3, column 'id': there is no value, and a primitive cannot be null. Declare Line.id as Integer
      id;unitName;price/1;a;1,5 => line 2, column 'price': '1,5' is not a number within the range of double. If that is a decimal comma
      id,unitName,price/1,a,NA => CsvFormat.nulls
      id,unitName,price/1,a,1,5 => line 2: the row has 4 cells, but the header has 3
      id,price,unitName/1,1,a/2,2 => line 3: the row has 2 cells
      id,price,unitName/1,1,"a/2,2,b/ => line 2
      / => it is empty
      """)
  void aFaultIsPlaced(String text, String message) throws IOException {
    Table<Line> table = Table.csv(write("lines.csv", text.replace('/', '\n')), Line.class);
    assertThat(assertThrows(TableException.class, table::rows)).hasMessageThat().contains(message);
  }

  @ParameterizedTest
  @CsvSource({
    "Small,3000000000",
    "Small,0x10",
    "Small,nan",
    "Small,1_5",
    "Whole,2024_01",
    "Whole,9007199254740993.5",
    "Real,1_5",
    "Real,+-5",
    "Money,1_5",
    "Moment,2024-01-02 10:00:00+99",
    "Day,infinity",
    "Whole,0.5",
    "Whole,0x10",
    "Real,1e999",
    "Money,0.12345678901",
    "Money,1e-12",
    "Day,01-02-03",
    "Day,01/02/2024",
    "Day,2024-02-30",
    "Day,2024-01-02 10:00",
    "Time,2024-01-02T10:00:00+02:00",
    "Moment,2024-01-02 10:00:00",
    "Flag,2"
  })
  void aCellThatWouldLoseSomethingIsRefused(String record, String cell) throws Exception {
    var type = Class.forName(FilesTest.class.getName() + "$" + record).asSubclass(Record.class);
    Table<?> table = Table.csv(write("v.csv", "v\n" + cell + "\n"), type);
    assertThat(assertThrows(TableException.class, table::rows))
        .hasMessageThat()
        .contains("v.csv, line 2, column 'v': '" + cell + "' is not");
  }

  @Test
  void aFormatSaysWhatCannotBeGuessed() throws IOException {
    CsvFormat german =
        CsvFormat.STANDARD.decimalComma().dates("%d.%m.%Y").times("%d.%m.%Y %H:%M").nulls("NA");
    assertThat(Table.csv(write("a.csv", "v;w\n1,25;x\nNA;y\n"), Money.class, german).rows())
        .containsExactly(new Money(new BigDecimal("1.25")), new Money(null));
    assertThat(Table.csv(write("b.csv", "v\n01.02.2024\n"), Day.class, german).rows())
        .containsExactly(new Day(LocalDate.of(2024, 2, 1)));
    assertThat(Table.csv(write("c.csv", "v\n01.02.2024 03:04\n"), Moment.class, german).rows())
        .containsExactly(new Moment(Instant.parse("2024-02-01T03:04:00Z")));
    assertThat(Table.csv(write("d.csv", "v\n1,5\n"), Real.class, german).rows())
        .containsExactly(new Real(1.5));
    assertThrows(
        TableException.class, Table.csv(write("e.csv", "v\n1.000\n"), Real.class, german)::rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ISO-8859-1", "UTF-16LE"})
  void anotherEncodingIsNamed(String charset) throws IOException {
    Path file =
        Files.write(folder.resolve("old.csv"), "id,unitName,price\n1,café,2\n".getBytes(charset));
    assertThat(assertThrows(TableException.class, Table.csv(file, Line.class)::rows))
        .hasMessageThat()
        .contains("not UTF-8");
  }

  @Test
  void eachFileOfAGlobHasItsOwnLayout() throws IOException {
    write("1.csv", "id,unitName,price\n1,a b,1.5\n");
    write("2.csv", "price;id;unit name\n20;2;\n");
    assertThat(Table.csv(folder.resolve("*.csv"), Line.class).rows()).isEqualTo(LINES);
    parquet("1.parquet", "1 AS id, 'a b' AS unitName, 1.5::DOUBLE AS price");
    parquet(
        "2.parquet",
        "{'id': [1]} AS nested, 20 AS Price, NULL::VARCHAR AS unit_name, 2::BIGINT AS ID");
    assertThat(Table.parquet(folder, Line.class).rows()).isEqualTo(LINES);
    assertThat(
            assertThrows(
                TableException.class, Table.csv(folder.resolve("*.tsv"), Line.class)::rows))
        .hasMessageThat()
        .contains("no file matches *.tsv");
    assertThat(
            assertThrows(
                TableException.class, Table.csv(folder.resolve("3.csv"), Line.class)::rows))
        .hasMessageThat()
        .contains("3.csv: there is no such file");
    assertThat(
            assertThrows(
                TableException.class, Table.parquet(folder.resolve("1.csv"), Line.class)::rows))
        .hasMessageThat()
        .contains("1.csv: cannot read it as Parquet");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      1 AS w => v.parquet: there is no column 'v'
      '1' AS v => column 'v': it holds VARCHAR, but Small.v is Integer
      unnest([1, NULL]) AS v => v.parquet, row 2, column 'v': there is no value
      unnest([1, 2.5::DOUBLE]) AS v => v.parquet, row 2, column 'v': 2.5 is not a whole number
      3000000000 AS v => 3000000000 is not a whole number within the range of int
      """)
  void aParquetFaultIsPlaced(String columns, String message) {
    Table<Small> table = Table.parquet(parquet("v.parquet", columns), Small.class);
    assertThat(assertThrows(TableException.class, table::rows)).hasMessageThat().contains(message);
  }

  @Test
  void duckDbFetchesNoExtensions() throws SQLException {
    List<String> values = new ArrayList<>();
    Database.execute(
        "SELECT value FROM duckdb_settings() WHERE name LIKE 'auto%known_extensions'",
        new Sql(), row -> values.add(row.getString(1)));
    assertThat(values).containsExactly("false", "false");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Path parquet(String name, String columns) {
    return TestFiles.parquet(folder.resolve(name), columns);
  }

  @Test
  void aFileThatIsReplacedUnderTheSameTimeIsReadAfresh() throws IOException {
    Path file = folder.resolve("v.parquet");
    for (int value = 1; value <= 2; value++) {
      Files.write(file, Files.readAllBytes(parquet("new.parquet", value + " AS v")));
      Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000));
      assertThat(Table.parquet(file, Small.class).rows()).containsExactly(new Small(value));
    }
  }

  @Test
  void aBlankRowLateInALargeFileRepeatsNoRow() throws IOException {
    Path file = write("long.csv", "v,w\n" + "1,a\n".repeat(300_000) + ",\n1,b\n");
    assertThat(Table.csv(file, Small.class).rows()).hasSize(300_001);
  }

  @Test
  void theParquetFileAtFaultIsNamed() throws IOException {
    parquet("1.parquet", "1 AS v");
    write("2.parquet", "v\n1\n");
    assertThat(assertThrows(TableException.class, Table.parquet(folder, Small.class)::rows))
        .hasMessageThat()
        .contains("2.parquet: cannot read it as Parquet");
  }

  @Test
  void quotesInAlignedColumnsAreStillQuotes() throws IOException {
    Path file =
        write("lines.csv", "id, price,  unitName\n1,  1.5,    \"a b\"\n2,  20,     \"c,d\"\n");
    assertThat(Table.csv(file, Label.class).rows())
        .containsExactly(new Label("a b"), new Label("c,d"));
  }

  @Test
  void anUntidyFileKeepsEmptyTextApartFromNullAndMayHaveALongLine() throws IOException {
    String text = "x".repeat(3_000_000);
    Path file = write("lines.csv", "id,unitName\n1,\"\"\r\n2,\n3," + text + "\n");
    assertThat(Table.csv(file, Label.class).rows())
        .containsExactly(new Label(""), new Label(null), new Label(text))
        .inOrder();
  }

  /** {@code -Dgoose.fuzz=N} makes it N times as long. */
  @Test
  void aMutatedFileIsReadAsAnotherParserReadsItOrRefusedByName() throws IOException {
    List<String> bits =
        List.of("\"", ",", "\n", "\r", " ", "\t", "\0", "#", ";", "\\", "x", "1", ".", ",,\n");
    String header = "id,price,unitName\n";
    Random random = new Random(1);
    for (int round = 0; round < 100 * Integer.getInteger("goose.fuzz", 1); round++) {
      StringBuilder body = new StringBuilder("1,1.5,Paris\n2,2,\"a,b\"\n3,4,\n4,7,\"x\"\"y\"\n");
      for (int left = random.nextInt(3); left >= 0; left--) {
        int at = random.nextInt(body.length());
        body.replace(at, at + random.nextInt(2), bits.get(random.nextInt(bits.size())));
      }
      Path file = write("mutant.csv", header + body);
      List<Line> lines;
      try {
        lines = Table.csv(file, Line.class).rows();
      } catch (TableException e) {
        assertThat(e).hasMessageThat().containsMatch("mutant.csv.*line \\d");
        continue;
      }
      List<List<String>> cells =
          CsvReader.builder()
              .trimWhitespacesAroundQuotes(true)
              .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
              .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
              .ofCsvRecord(header + body)
              .stream()
              .skip(1)
              .map(CsvRecord::getFields)
              .filter(row -> !String.join("", row).isBlank())
              .toList();
      assertWithMessage("%s", body)
          .that(
              lines.stream()
                  .map(line -> line.id() + " " + line.price() + " " + letters(line.unitName()))
                  .toList())
          .isEqualTo(
              cells.stream()
                  .map(
                      row ->
                          (int) Double.parseDouble(row.get(0))
                              + " "
                              + Double.parseDouble(row.get(1))
                              + " "
                              + letters(String.join("", row.subList(2, row.size()))))
                  .toList());
    }
  }

  /** Parsers differ on whether a quote after a space opens a cell. */
  private static String letters(String text) {
    return text == null ? "" : text.replaceAll("[^\\w.]", "");
  }
}
