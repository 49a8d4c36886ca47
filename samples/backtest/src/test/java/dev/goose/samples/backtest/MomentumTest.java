package dev.goose.samples.backtest;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Goose;
import dev.goose.TaskFailedException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MomentumTest {
  /**
   * A is held from its third day and returns 0, 0.1 and -0.5. B lists a day later and falls, so it
   * is never held. The portfolio's returns are 0, 0.05 and -0.25.
   */
  private static final String PRICES =
      """
      date,A,B
      2020-01-13,10,
      2020-01-14,20,8
      2020-01-15,22,4
      2020-01-16,11,2
      """;

  private static final double SHARPE =
      -0.2 / 3 / Math.sqrt((0.065 - 0.04 / 3) / 2) * Math.sqrt(252);

  @TempDir Path folder;

  static List<UnaryOperator<String>> asPeopleSaveIt() {
    return List.of(
        text -> text,
        text -> "\uFEFF" + text.replace("\n", "\r\n"),
        text -> text.replace(',', ';').replace("date;A;B", "\"Date\";\"A\";\"B\""),
        text -> "Closing prices\n\n" + text.replace(",", "\t") + "\t\t\n",
        text -> text.replaceAll("2020-01-(..)", "$1/01/2020"),
        text -> text.replaceAll("2020-01-(..)", "1/$1/2020 0:00"),
        text -> text.replace("10,\n", "10,NA\n"),
        text -> text.replace("\n", ",checked\n"),
        text -> text.replace(',', ';').replace(";22;", ";22,00;"),
        text -> text.replaceAll(",([12]\\d),", ",\"$1,000.0\","),
        text -> text.replace(',', ';').replaceAll(";([12]\\d);", ";$1.000,0;"),
        text -> text.replace(',', ';').replace(";22;", ";22.000;").replace(";11;", ";11.0;"),
        text -> text.replaceAll(",([12]\\d),", ",$1\u00A0000,"),
        text -> text.replace("A,B", "LOW,OPEN"),
        text -> text.replace("A,B", "A Adj Close,B Adj Close"),
        text -> "\"Closing\" prices\n\"in\nMay\",,\n" + text,
        text -> text.replace("2020-01-13,10,\n", "") + "2020-01-13,10\n");
  }

  @ParameterizedTest
  @MethodSource("asPeopleSaveIt")
  void givesTheSharpeRatioWorkedOutByHand(UnaryOperator<String> save) throws IOException {
    Momentum.Result result = run(save.apply(PRICES));

    assertThat(result.sharpe()).isWithin(1e-12).of(SHARPE);
    assertThat(result.equity().size()).isEqualTo(3);
    assertThat(result.equity().value(2)).isWithin(1e-12).of(1.05 * 0.75);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ,22,       | ,2x,       | line 4: A is '2x'
          ,22,       | ,0,        | line 4: A is '0'
          ,22,       | ,"2,200",  | line 4: A is '2,200'
          ,22,4      | ,22,4,5    | line 4: it has 4 cells
          2020-01-15 | 2020-01-14 | line 4: 2020-01-14 is also the date of line 3
          2020-01-15 | Total      | line 4: 'Total' is not a date
          A,B        | A,A        | two columns named 'A'
          A,B        | Close,Volume | has a quote's fields (close, volume)
          A,B        | A.Open,A.Close | has a quote's fields (open, close)
          A,B        | Close,Adj Close | has a quote's fields (close, adj close)
          date       | day        | no header with a 'date' column
          """)
  void namesThePlaceAndCauseOfAFault(String good, String bad, String message) {
    assertThat(assertThrows(TaskFailedException.class, () -> run(PRICES.replace(good, bad))))
        .hasMessageThat()
        .contains(message);
  }

  @Test
  void refusesToGuessBetweenDayAndMonth() {
    String ambiguous = PRICES.replaceAll("2020-01-1(.)", "0$1/01/2020");

    assertThat(assertThrows(TaskFailedException.class, () -> run(ambiguous)))
        .hasMessageThat()
        .contains("the day or the month first");
  }

  @ParameterizedTest
  @ValueSource(strings = {";", "\t", "|"})
  void refusesToGuessBetweenThousandsAndDecimals(String separator) {
    String ambiguous = PRICES.replace(",22,", ",1.234,").replace(",", separator);

    assertThat(assertThrows(TaskFailedException.class, () -> run(ambiguous)))
        .hasMessageThat()
        .containsMatch("line 4: A is '1.234'.*may be for thousands");
  }

  @Test
  void refusesASymbolThatIsNotUtf8() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("prices.csv"),
            PRICES.replace("A", "Nestlé"),
            StandardCharsets.ISO_8859_1);

    assertThat(assertThrows(TaskFailedException.class, () -> run(file)))
        .hasMessageThat()
        .contains("line 1: it is not UTF-8 text");
  }

  private Momentum.Result run(String prices) throws IOException {
    return run(Files.writeString(folder.resolve("prices.csv"), prices));
  }

  private static Momentum.Result run(Path file) {
    try (Goose goose = Goose.builder().withoutHistory().build()) {
      return goose.run(
          MomentumGraph.of(new Momentum.Inputs(file, 12, 26)), MomentumGraph.PORTFOLIO);
    }
  }
}
