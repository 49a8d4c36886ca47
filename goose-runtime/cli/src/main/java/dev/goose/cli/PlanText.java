package dev.goose.cli;

import dev.goose.internal.graph.format.Quantities;
import dev.goose.optimise.Explanation;
import dev.goose.optimise.PipelineTrace;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Prediction;
import dev.goose.plan.Simulator;
import java.util.HashMap;
import java.util.Map;

/** What an optimiser achieved, in words. */
final class PlanText {
  private PlanText() {}

  /** Returns one line that sets the chosen plan beside the input. */
  static String summary(Explanation result) {
    Plan plan = result.plan();
    Plan input = result.pipelines().get(result.chosen()).steps().get(0).plan();
    String line =
        "%s: %s (was %s)"
            .formatted(
                count(plan.graph().tasks(), "task"),
                figures(plan, result.cluster()),
                figures(input, result.cluster()));
    for (int task = 0; task < plan.graph().tasks(); task++) {
      if (Double.isNaN(plan.graph().seconds(task))) {
        return "%s; the time of '%s' is unknown, so give --store or --assume for a better plan"
            .formatted(line, Main.oneLine(plan.graph().id(task)));
      }
    }
    return line;
  }

  /** Returns a line for each step of each pipeline. */
  static String steps(Explanation result) {
    Map<Plan, String> figures = new HashMap<>();
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < result.pipelines().size(); i++) {
      PipelineTrace trace = result.pipelines().get(i);
      text.append(Main.oneLine(trace.name())).append(i == result.chosen() ? " (chosen)\n" : "\n");
      for (PipelineTrace.PassResult step : trace.steps()) {
        String after =
            figures.computeIfAbsent(step.plan(), plan -> figures(plan, result.cluster()));
        text.append("  %-20s %s\n".formatted(step.pass(), after));
      }
    }
    return text.toString();
  }

  private static String figures(Plan plan, Cluster cluster) {
    Prediction prediction = Simulator.predict(plan, cluster);
    StringBuilder text = new StringBuilder(count(plan.jobs(), "job"));
    if (!Double.isNaN(prediction.makespan())) {
      text.append(", ").append(Quantities.formatSeconds(prediction.makespan()));
    }
    if (!Double.isNaN(prediction.peakBytes())) {
      text.append(", peak ").append(Quantities.formatBytes(prediction.peakBytes()));
    }
    return text.toString();
  }

  private static String count(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
