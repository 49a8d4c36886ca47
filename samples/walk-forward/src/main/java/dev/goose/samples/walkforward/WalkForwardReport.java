package dev.goose.samples.walkforward;

import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.Results;
import dev.goose.samples.backtest.SyntheticPrices;
import java.io.IOException;
import java.nio.file.Path;
import java.time.YearMonth;
import java.time.format.DateTimeParseException;

/** Runs {@link WalkForward} on the file of prices given, up to the month given. */
public final class WalkForwardReport {
  private WalkForwardReport() {}

  public static void main(String[] args) throws IOException {
    Path prices = args.length == 0 ? SyntheticPrices.temporaryFile() : Path.of(args[0]);
    try (Goose goose = Goose.local()) {
      YearMonth last = args.length < 2 ? YearMonth.of(9999, 1) : YearMonth.parse(args[1]);
      Results<WalkForward> results =
          goose.run(WalkForwardGraph.of(new WalkForward.Inputs(prices, last)));
      System.out.printf(
          "%s%n%n%s%n", results.get(WalkForwardGraph.SUMMARY), results.report().profile());
    } catch (GooseException | DateTimeParseException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }
}
