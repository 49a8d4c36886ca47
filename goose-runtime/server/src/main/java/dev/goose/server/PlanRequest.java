package dev.goose.server;

import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.optimise.CostComparator;
import dev.goose.optimise.Effort;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.optimise.ParallelOptimiser;
import dev.goose.optimise.PipelineOptimiser;
import dev.goose.optimise.json.Catalogue;
import dev.goose.optimise.json.PipelinesJson;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/**
 * A request for a plan.
 *
 * @param passes how many passes its own pipelines have in all
 * @param verbose whether the reply holds every step of every pipeline
 */
record PlanRequest(PlanningInput input, Optimiser optimiser, int passes, boolean verbose) {
  static PlanRequest read(JsonCursor in, Catalogue catalogue, Limits limits) throws IOException {
    in.object("a request");
    PlanningInput input = new PlanningInput(limits.graphElements());
    Objective objective = null;
    CostComparator comparator = null;
    List<PipelineOptimiser> pipelines = List.of();
    boolean verbose = false;
    for (String field = in.field(); field != null; field = in.field()) {
      switch (field) {
        case "objective" -> objective = PipelinesJson.readObjective(in);
        case "comparator" -> comparator = PipelinesJson.readComparator(in, catalogue);
        case "pipelines" -> pipelines = PipelinesJson.readPipelines(in, catalogue);
        case "verbose" -> verbose = in.flag();
        default -> input.read(field, in, "objective, pipelines, comparator and verbose");
      }
      if (objective != null && (comparator != null || !pipelines.isEmpty())) {
        throw in.fault("give either 'objective', or 'pipelines' and 'comparator'");
      }
    }
    Optimiser optimiser =
        comparator == null && pipelines.isEmpty()
            ? standard(Objects.requireNonNullElse(objective, Objective.MAKESPAN))
            : new ParallelOptimiser(
                pipelines.isEmpty() ? everyStandard() : List.copyOf(pipelines),
                Objects.requireNonNullElse(comparator, CostComparator.MAKESPAN));
    int passes = pipelines.stream().mapToInt(pipeline -> pipeline.passes().size()).sum();
    return new PlanRequest(input, optimiser, passes, verbose);
  }

  private static Optimiser standard(Objective objective) {
    return Optimiser.standard(objective, Effort.THOROUGH);
  }

  private static List<Optimiser> everyStandard() {
    return List.of(
        PipelineOptimiser.of("for makespan", standard(Objective.MAKESPAN)),
        PipelineOptimiser.of("for storage", standard(Objective.STORAGE)));
  }
}
