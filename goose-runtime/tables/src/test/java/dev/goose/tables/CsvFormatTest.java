package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.CsvFormat.STANDARD;
import static dev.goose.tables.TestFiles.refusal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.tables.ColumnTypesTest.Side;
import dev.goose.tables.ColumnTypesTest.Trade;
import dev.goose.tables.ParquetTypesTest.Day;
import dev.goose.tables.ParquetTypesTest.Local;
import dev.goose.tables.ParquetTypesTest.Real;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options for reading CSV, and the forms in which it is written. */
class CsvFormatTest {
  private static final List<Item> ITEMS = List.of(new Item("café", 1.5), new Item("=1+1", 2));
  private static final String TEXT = "name,Unit Price ($)\ncafé,1.5\n=1+1,2.0\n";

  record Item(String name, @ColumnName("Unit Price ($)") double price) {}

  record Odd(@ColumnName("=\"a\", $1'") int a) {}

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Day    | %d/%m/%Y          | 4/3/2024                       | 2024-03-04
          Day    | %d/%m/%y          | 04/03/24                       | 2024-03-04
          Day    | %d/%m/%Y %H:%M    | 04/03/2024 0:00                | 2024-03-04
          Day    | %Y%m%d            | 20241101                       | 2024-11-01
          Local  | %Y-%m-%d %S.%n    | 2024-03-04 01.999999999        | 2024-03-04T00:00:01.999999
          Moment | %Y-%m-%d %H:%M %z | 2024-07-04 10:00 +0200         | 2024-07-04T08:00:00Z
          Moment | %Y-%m-%d %H:%M %Z | 2024-07-04 10:00 UTC           | 2024-07-04T10:00:00Z
          Moment | %Y-%m-%d %H:%M %Z | 2024-07-04 10:00 Europe/London | 2024-07-04T09:00:00Z
          Month  | %b %Y             | Mar 2024                       | 2024-03
          Clock  | %I:%M %p          | 9:30 PM                        | 21:30
          Day    | %d/%m/%Y          | 04/03/24                       | !a year of four digits
          Day    | %d/%m/%Y          | epoch                          | !of the form %d/%m/%Y
          Day    | %Y%m%d            | 2024111                        | !of the form %Y%m%d
          Day    | %d/%m/%Y %H:%M    | 04/03/2024 10:00               | !no time but midnight
          Local  | %d/%m/%Y %H:%M    | 04/03/24 10:00                 | !a year of four digits
          Local  | %Y-%m-%d %H:%M %z | 2024-07-04 10:00 +0200         | !declare the component as Instant
          Moment | %Y-%m-%d %H:%M %Z | 2024-07-04 10:00 BST           | !an abbreviation may stand for several
          Moment | %Y-%m-%d %H:%M %Z | 2024-07-04 10:00 CST           | !an abbreviation may stand for several
          Month  | %d/%m/%Y          | 02/03/2024                     | !is not a YearMonth
          """)
  void aPatternGivesExactlyWhatACellSaysOrRefusesIt(
      String record, String pattern, String cell, String expected) throws Exception {
    var type =
        Class.forName(ParquetTypesTest.class.getName() + "$" + record).asSubclass(Record.class);
    CsvFormat format =
        switch (record) {
          case "Day" -> STANDARD.dates(pattern);
          case "Month" -> STANDARD.months(pattern);
          case "Clock" -> STANDARD.timesOfDay(pattern);
          default -> STANDARD.times(pattern);
        };
    Table<?> table = Table.csv(write("v\n" + cell + "\n"), type, format);

    if (expected.startsWith("!")) {
      assertThat(refusal(table)).contains("line 2, column 'v': '" + cell + "'");
      assertThat(refusal(table)).contains(expected.substring(1));
    } else {
      assertThat(table.rows().toString()).isEqualTo("[" + record + "[v=" + expected + "]]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"%d/%m", "dd/MM/yyyy", "%Y-%m-%d %I:%M"})
  void aPatternThatLeavesSomethingToGuessIsRefused(String pattern) {
    assertThrows(IllegalArgumentException.class, () -> STANDARD.times(pattern));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-8"})
  void aByteOrderMarkNamesTheCharacterSet(String charset) throws IOException {
    Path file = Files.write(folder.resolve("a.csv"), ("\uFEFF" + TEXT).getBytes(charset));

    assertThat(Table.csv(file, Item.class).rows()).isEqualTo(ITEMS);
  }

  @Test
  void aPointBetweenSemicolonsIsADecimalOneOnlyIfSomethingShowsIt() throws IOException {
    Path unsure = write("v;w\n987;x\n1.000;04.03\n");
    assertThat(refusal(Table.csv(unsure, Real.class))).containsMatch("line 3.*may mark thousands");
    assertThat(refusal(Table.csv(unsure, FilesTest.Small.class))).contains("may mark thousands");
    assertThat(Table.csv(unsure, Real.class, STANDARD.decimalPoint()).rows())
        .containsExactly(new Real(987.0), new Real(1.0));

    assertThat(Table.csv(write("v;w\n1.234;x\n0.125;x\n"), Real.class).rows())
        .containsExactly(new Real(1.234), new Real(0.125));
    assertThat(Table.csv(write("v,w\n1.234,x\n"), Real.class).rows())
        .containsExactly(new Real(1.234));
  }

  @Test
  void spellingsThatHaveOneMeaningNeedNoOption() throws IOException {
    assertThat(Table.csv(write("v|w\n1,234.5|x\n1\u00A0234.5|x\n"), Real.class).rows())
        .containsExactly(new Real(1234.5), new Real(1234.5));
    assertThat(Table.csv(write("v;w\n1.234,5;x\n"), Real.class, STANDARD.decimalComma()).rows())
        .containsExactly(new Real(1234.5));
    assertThat(refusal(Table.csv(write("v|w\n1,234|x\n"), Real.class))).contains("decimal comma");

    Day day = new Day(LocalDate.of(2024, 3, 4));
    assertThat(
            Table.csv(write("v|w\n4 Mar 2024|x\n04-MAR-2024|x\nMarch 4, 2024|x\n"), Day.class)
                .rows())
        .containsExactly(day, day, day);
    assertThat(Table.csv(write("v\n4 Mar 2024 9:30\n"), Local.class).rows())
        .containsExactly(new Local(day.v().atTime(9, 30)));
    assertThat(refusal(Table.csv(write("v\n04-Mar-24\n"), Day.class))).contains("CsvFormat.dates");
    assertThat(refusal(Table.csv(write("v\n04.03.2024\n"), Day.class)))
        .contains("the day or the month");
  }

  @Test
  void anotherCharacterSetIsAnOption() throws IOException {
    Charset windows = Charset.forName("windows-1252");
    Path file = Files.writeString(folder.resolve("a.csv"), TEXT, windows);

    assertThat(refusal(Table.csv(file, Item.class)))
        .contains(
            "line 2, column 'name': it is not UTF-8 text. Name its character set with CsvFormat.charset");
    assertThat(Table.csv(file, Item.class, STANDARD.charset(windows)).rows()).isEqualTo(ITEMS);
  }

  @Test
  void aFileWithoutAHeaderLosesNoRow() throws IOException {
    assertThat(Table.csv(write("café;1.5\n=1+1;2\n"), Item.class, STANDARD.withoutHeader()).rows())
        .isEqualTo(ITEMS);
    CsvFormat named = STANDARD.withoutHeader("unit price ($)", "other", "name").separator(':');
    assertThat(Table.csv(write("1.5:x:café\n2:y:=1+1\n"), Item.class, named).rows())
        .isEqualTo(ITEMS);
    assertThat(refusal(Table.csv(write("a\nb,1\n"), Item.class, STANDARD.withoutHeader())))
        .contains("line 1: the row has 1 cells");
    assertThat(refusal(Table.csv(write("a,1\nb,1\n"), Item.class)))
        .contains("CsvFormat.withoutHeader");
  }

  @Test
  void gzipIsWrittenAndReadByName() throws IOException {
    Path file = folder.resolve("out.csv.GZ");
    Table.of(Item.class, ITEMS).writeCsv(file);

    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo(TEXT);
    }
    assertThat(Table.csv(file, Item.class).rows()).isEqualTo(ITEMS);
    assertThrows(
        TableException.class,
        () -> Table.of(Item.class, ITEMS).writeCsv(folder.resolve("out.csv.zst")));
  }

  @Test
  void aGzipFileThatWasCutShortIsRefused() throws IOException {
    Path file = folder.resolve("cut.csv.gz");
    Table.of(Item.class, Collections.nCopies(50_000, ITEMS.get(0))).writeCsv(file);
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));

    assertThat(refusal(Table.csv(file, Item.class))).contains("cut.csv.gz");
  }

  @Test
  void aSpreadsheetIsToldThatTheTextIsUtf8() throws IOException {
    Path file = folder.resolve("out.csv");
    Table.of(Item.class, ITEMS).writeCsvForSpreadsheet(file);
    assertThat(Files.readString(file)).isEqualTo("\uFEFF" + TEXT.replace("=", "'="));

    Table.of(Odd.class, List.of()).writeCsvForSpreadsheet(file);
    assertThat(Files.readString(file).strip()).isEqualTo("\uFEFF\"'=\"\"a\"\", $1'\"");
  }

  @Test
  void anyNameAndEveryTypeSurviveBothFormats() throws IOException {
    List<Trade> trades =
        List.of(
            new Trade(1, Side.SELL_SHORT, YearMonth.of(2024, 3), LocalTime.of(9, 30, 0, 1000)),
            new Trade(2, null, null, null));
    assertSurvives(Odd.class, List.of(new Odd(1)));
    assertSurvives(Trade.class, trades);
    assertThat(Files.readString(folder.resolve("a.csv")))
        .contains("1,SELL_SHORT,2024-03,09:30:00.000001");
    assertThat(
            Table.csv(
                    write("id,side,month,at\n1, Sell short,2024/3,9:30:00.000001\n2,,,\n"),
                    Trade.class)
                .rows())
        .isEqualTo(trades);
  }

  private <R extends Record> void assertSurvives(Class<R> type, List<R> rows) {
    Table.of(type, rows).writeCsv(folder.resolve("a.csv"));
    Table.of(type, rows).writeParquet(folder.resolve("a.parquet"));
    assertThat(Table.csv(folder.resolve("a.csv"), type).rows()).isEqualTo(rows);
    assertThat(Table.parquet(folder.resolve("a.parquet"), type).rows()).isEqualTo(rows);
  }

  private Path write(String text) throws IOException {
    return TestFiles.text(folder.resolve("v.csv"), text);
  }

  @Test
  void aReplacementCharacterIsTextInASoundFile() throws IOException {
    record Note(String note, int id) {}
    Path file = folder.resolve("notes.csv");
    for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE")) {
      for (String header : List.of("note,id\n", "note, id\n", "note,id\r")) {
        Files.write(file, ("\uFEFF" + header + "a\uFFFD,1\n").getBytes(charset));
        assertThat(Table.csv(file, Note.class).rows()).containsExactly(new Note("a\uFFFD", 1));
      }
    }
  }

  @Test
  void aRowOfNullsIsReadBack() {
    record One(Double price) {}
    record Two(String note, LocalDate day) {}
    List<One> ones = List.of(new One(null), new One(1.5), new One(null));
    List<Two> twos =
        List.of(new Two(null, null), new Two("", null), new Two("a", LocalDate.of(2024, 3, 4)));
    Path file = folder.resolve("nulls.csv");

    Table.of(One.class, ones).writeCsv(file);
    assertThat(Table.csv(file, One.class).rows()).isEqualTo(ones);
    Table.of(Two.class, twos).writeCsv(file);
    assertThat(Table.csv(file, Two.class).rows()).isEqualTo(twos);
    Table.of(Two.class, twos).writeCsvForSpreadsheet(file);
    assertThat(Table.csv(file, Two.class).count()).isEqualTo(3);
  }

  @Test
  void aBlankRowCountsOnlyWithEmptyQuotesAndARecordThatCanHoldIt() throws IOException {
    record Boxed(Integer a, Integer b) {}
    record Primitive(Integer a, int b) {}
    Path file = folder.resolve("blanks.csv");
    for (String header : List.of("a,b\n", "a, b\n", "")) {
      Files.writeString(file, header + "\"\",\n,\n1,2\n\n,\"\"\n,\n");
      CsvFormat format = header.isEmpty() ? CsvFormat.STANDARD.withoutHeader() : CsvFormat.STANDARD;
      assertThat(Table.csv(file, Boxed.class, format).rows())
          .containsExactly(new Boxed(null, null), new Boxed(1, 2), new Boxed(null, null))
          .inOrder();
      assertThat(Table.csv(file, Primitive.class, format).rows())
          .containsExactly(new Primitive(1, 2));
    }
  }
}
