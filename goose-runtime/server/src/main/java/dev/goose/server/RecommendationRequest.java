package dev.goose.server;

import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.optimise.Recommender;
import dev.goose.optimise.Effort;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import java.io.IOException;

/** A request for workers, whose cluster gives the kinds to choose from and the most of each. */
record RecommendationRequest(PlanningInput input, Recommender recommender) {
  static RecommendationRequest read(JsonCursor in, Limits limits) throws IOException {
    in.object("a request");
    PlanningInput input = new PlanningInput(limits.graphElements());
    double deadline = Double.POSITIVE_INFINITY;
    double budget = Double.POSITIVE_INFINITY;
    for (String field = in.field(); field != null; field = in.field()) {
      switch (field) {
        case "deadline" -> deadline = in.amount();
        case "budget" -> budget = in.amount();
        default -> input.read(field, in, "deadline and budget");
      }
    }
    Optimiser optimiser = Optimiser.standard(Objective.MAKESPAN, Effort.SURVEY);
    return new RecommendationRequest(input, new Recommender(optimiser, deadline, budget));
  }
}
