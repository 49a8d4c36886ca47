package dev.goose.cli;

import dev.goose.graph.format.GraphFiles;
import dev.goose.graph.format.GraphText;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "optimise", description = "Fuses and orders a graph for some workers.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class OptimiseCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE")
  Path file;

  @Override
  public Integer call() throws IOException {
    Plan plan = Plan.of(GraphFiles.read(file));
    plan = Optimiser.standard(Objective.MAKESPAN).optimise(plan, Cluster.uniform(16, 1, 125e6));
    spec.commandLine().getOut().print(GraphText.render(plan.toGraph()));
    return 0;
  }
}
