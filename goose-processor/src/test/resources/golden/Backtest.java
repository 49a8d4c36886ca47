package golden;

import dev.goose.annotations.*;
import java.time.YearMonth;
import java.util.*;

/** Uses conditions, carried states, loops and gathers of one axis. */
@Pipeline
public interface Backtest {
  record Inputs(List<String> symbols, List<YearMonth> months, double seed, boolean dryRun) {}

  @Pipeline
  interface Refine {
    record Inputs(double guess, boolean sound) {}

    @Task static double next(double guess, boolean sound) { return guess / 2; }
    @Task static boolean settled(double next) { return next < 1; }
  }

  @Task static boolean sound(Map<String, Double> price) { return true; }
  @Task static boolean open() { return true; }

  @Task(cpus = 0, maxConcurrent = 50) static double quote(@Each("symbols") String symbol) { return 0; }
  @Task static double price(@Each Outcome<Double> quote) { return 0; }

  @Task(cross = true)
  static double fit(@Each double price, @Each("months") YearMonth month,
      @Previous(value = "tuned", first = "price", along = "months") double last) { return 0; }

  @Use(value = Refine.class, output = "next", feeds = "guess", until = "settled", limit = 200, when = "sound")
  double tuned(@Each("fit") double guess, @From("open") boolean sound);

  @Task static double drawdown(@Each Map<YearMonth, Outcome<Double>> tuned) { return 0; }
  @Reduce(value = "tuned", along = "symbols") static double total(double a, double b) { return a + b; }
  @Task static double equity(@Each Optional<Double> total, @Previous(first = "seed") Optional<Double> equity) { return 0; }

  @Task(when = "open", unless = "dryRun") static String published(Optional<Map<String, Double>> drawdown) { return ""; }
  @Task(unless = "sound", after = "published") static void alert() {}
}
