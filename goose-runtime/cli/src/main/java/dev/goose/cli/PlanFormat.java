package dev.goose.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.graph.format.GraphDot;
import dev.goose.graph.format.GraphJson;
import dev.goose.graph.format.GraphMermaid;
import dev.goose.graph.format.GraphText;
import dev.goose.internal.optimise.json.PlanJson;
import dev.goose.optimise.Explanation;
import dev.goose.plan.Plan;
import java.io.IOException;
import java.io.OutputStream;

/** The forms in which {@code optimise} writes its result. */
enum PlanFormat {
  GRAPH,
  JOBS,
  EXPLANATION,
  TEXT,
  DOT,
  MERMAID;

  /** Returns the name of the result for an input. JSON keeps the input's own. */
  String fileName(String input) {
    String stem = input.replaceFirst("(?i)\\.json$", "");
    return switch (this) {
      case GRAPH, JOBS, EXPLANATION -> input;
      case TEXT -> stem + ".txt";
      case DOT -> stem + ".dot";
      case MERMAID -> stem + ".mmd";
    };
  }

  void write(Explanation result, OutputStream out) throws IOException {
    Plan plan = result.plan();
    switch (this) {
      case GRAPH -> GraphJson.write(plan.toGraph(), out);
      case JOBS -> PlanJson.write(plan, result.cluster(), out);
      case EXPLANATION -> PlanJson.write(result, out);
      case TEXT -> print(GraphText.render(plan.toGraph()) + PlanText.summary(result) + "\n", out);
      case DOT -> print(GraphDot.render(plan.toGraph()), out);
      case MERMAID -> print(GraphMermaid.render(plan.toGraph()), out);
    }
  }

  private static void print(String text, OutputStream out) throws IOException {
    out.write(text.getBytes(UTF_8));
  }
}
