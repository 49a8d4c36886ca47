package dev.goose.cli;

import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.optimise.Recommender;
import dev.goose.internal.optimise.Recommender.Choice;
import dev.goose.internal.optimise.Recommender.Recommendation;
import dev.goose.optimise.Effort;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.plan.Cluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "recommend",
    description = "Gives the time and cost on each number and kind of worker, and picks one.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RecommendCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "As for optimise.")
  Path file;

  @Option(
      names = "--deadline",
      paramLabel = "TIME",
      converter = Converters.Seconds.class,
      description = "Pick the cheapest workers that finish in this time.")
  double deadline = Double.POSITIVE_INFINITY;

  @Option(
      names = "--budget",
      paramLabel = "AMOUNT",
      description = "Pick the quickest workers that cost no more. An hour costs 1 by default.")
  double budget = Double.POSITIVE_INFINITY;

  @Option(
      names = "--workers",
      paramLabel = "N",
      defaultValue = "256",
      description = "The most workers to consider, of each kind (default: ${DEFAULT-VALUE}).")
  int workers;

  @Mixin ClusterOptions clusterOptions;
  @Mixin GraphOptions graphOptions;

  @Override
  public Integer call() throws IOException {
    Cluster market = clusterOptions.cluster(workers);
    Recommender recommender =
        new Recommender(Optimiser.standard(Objective.MAKESPAN, Effort.SURVEY), deadline, budget);
    try (GraphLoader loader = new GraphLoader(graphOptions)) {
      return print(
          loader.use(
              file, spec.commandLine().getErr(), graph -> graph.recommend(recommender, market)));
    }
  }

  private int print(Recommendation recommendation) {
    PrintWriter out = spec.commandLine().getOut();
    List<Choice> choices = recommendation.choices();
    int width = choices.stream().mapToInt(choice -> workers(choice).length()).max().orElse(0);
    String row = "%-" + Math.max(width, "workers".length()) + "s %10s %10s%s%n";
    out.printf(row, "workers", "time", "cost", "");
    for (Choice choice : choices) {
      boolean picked = recommendation.pick().filter(choice::equals).isPresent();
      out.printf(row, workers(choice), time(choice), cost(choice), picked ? "  <-" : "");
    }
    if (recommendation.pick().isPresent()) {
      out.println("Use " + describe(recommendation.pick().get()) + ", " + reason() + ".");
      return ExitCode.OK;
    }
    out.flush();
    return Main.fail(
        spec.commandLine().getErr(),
        "no choice meets the limits; the quickest is %s, and the cheapest is %s"
            .formatted(
                describe(Collections.min(choices, Comparator.comparingDouble(Choice::seconds))),
                describe(Collections.min(choices, Comparator.comparingDouble(Choice::cost)))));
  }

  private String reason() {
    if (Double.isFinite(deadline)) {
      return "the cheapest that meets the deadline";
    }
    return Double.isFinite(budget)
        ? "the quickest within the budget"
        : "the lowest product of time and cost";
  }

  private static String describe(Choice choice) {
    return "%s (%s, costing %s)".formatted(workers(choice), time(choice), cost(choice));
  }

  private static String workers(Choice choice) {
    return choice.cluster().pools().stream()
        .map(pool -> pool.count() + " x " + pool.spec().name())
        .collect(Collectors.joining(" + "));
  }

  private static String time(Choice choice) {
    return Quantities.formatSeconds(choice.seconds());
  }

  private static String cost(Choice choice) {
    return new BigDecimal(choice.cost(), new MathContext(4)).toPlainString();
  }
}
