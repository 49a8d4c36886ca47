package golden;

import dev.goose.annotations.*;
import java.nio.file.Path;
import java.util.*;

/** Uses fan-outs, sub-pipelines, resources and options. */
@Pipeline
public interface Momentum {
  record Inputs(Path prices, String url, List<Integer> spans) {}

  @Pipeline
  interface Smooth {
    record Inputs(double[] series, List<Integer> windows) {}

    @Task static double mean(@Each("windows") int window, double[] series) { return 0; }
    @Reduce("mean") static double highest(double a, double b) { return Math.max(a, b); }
  }

  record Smoothed(@From("mean") Map<Integer, Double> means, double highest) {}
  record Result<T>(T equity, double sharpe) {}

  @Resource static StringBuilder db(String url) { return new StringBuilder(url); }
  @Task static List<String> symbols(Path prices) { return List.of(); }

  @Task(retries = 2, timeout = "30s", cpus = 2, memory = "3GB", gpus = 1, requires = "ssd", maxConcurrent = 4)
  static double[] close(@Each("symbols") String symbol, TaskContext context, StringBuilder db) { return null; }

  @Use(Smooth.class) @Outputs
  Smoothed smoothed(@Each("close") double[] series, @From("spans") List<Integer> windows);

  @Task(cross = true) static double score(@Each double highest, @Each("spans") int span) { return 0; }
  @Task @Outputs static Result<double[]> portfolio(Map<String, Map<Integer, Outcome<Double>>> score) { return null; }
  @Task static DataFile chart(Scratch scratch, double[] equity) { return scratch.create("chart.png"); }
  @Task(after = "chart") static void publish(@From("sharpe") double ratio) {}
}
