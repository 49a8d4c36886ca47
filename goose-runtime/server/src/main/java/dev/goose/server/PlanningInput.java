package dev.goose.server;

import dev.goose.cost.CostAnnotator;
import dev.goose.graph.Cost;
import dev.goose.graph.Graph;
import dev.goose.internal.graph.format.GraphReader;
import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.optimise.json.ClusterJson;
import dev.goose.internal.prepare.Preparation;
import dev.goose.internal.prepare.PreparedGraph;
import dev.goose.plan.Cluster;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What every request to GEOS has: a graph, the workers, and how the graph gets its costs. */
final class PlanningInput {
  private static final String FIELDS = "graph, cluster, prefer, assume, widths, only";
  private static final String REQUEST = "a request";

  private final int mostElements;
  private final Map<String, Integer> widths = new HashMap<>();
  private @Nullable Graph graph;
  private @Nullable Cluster cluster;
  private boolean graphFirst;
  private Cost assumed = Cost.unknown();
  private List<String> wanted = List.of();

  PlanningInput(int mostElements) {
    this.mostElements = mostElements;
  }

  /** Reads a field that is not among the request's own, which an error lists. */
  void read(String field, JsonCursor in, String ownFields) throws IOException {
    switch (field) {
      case "graph" -> graph = GraphReader.read(in, mostElements);
      case "cluster" -> cluster = ClusterJson.read(in);
      case "prefer" -> graphFirst = prefersGraph(in);
      case "assume" -> assumed = Cost.of(Cost.Dimension.TIME, in.amount());
      case "widths" -> readWidths(in);
      case "only" -> wanted = in.list(in::text, mostElements);
      default -> throw in.unknown(field, REQUEST, FIELDS + ", " + ownFields);
    }
  }

  Cluster cluster() {
    return required(cluster, "cluster");
  }

  /** Returns the graph ready to plan, and adds a note for each thing that had to be guessed. */
  PreparedGraph prepare(CostAnnotator history, List<String> notes) {
    CostAnnotator given = CostAnnotator.fromFile();
    CostAnnotator known = graphFirst ? given.orElse(history) : history.orElse(given);
    List<CostAnnotator> sources = List.of(known, CostAnnotator.constant(assumed));
    String guess = "took %s keys for '%s'; give the real number in 'widths'";
    PreparedGraph prepared =
        new Preparation(wanted, sources, widths, mostElements)
            .prepare(
                required(graph, "graph"),
                axis -> notes.add(guess.formatted(Preparation.DEFAULT_WIDTH, axis)));
    if (Double.isNaN(prepared.plan().graph().totalSeconds())) {
      notes.add("some tasks have no time; give each a cost, or give 'assume'");
    }
    return prepared;
  }

  private static <T> T required(@Nullable T value, String field) {
    if (value == null) {
      throw new HttpProblem(
          HttpStatus.BAD_REQUEST, REQUEST + " needs the field '" + field + "'", "/" + field);
    }
    return value;
  }

  private static boolean prefersGraph(JsonCursor in) throws IOException {
    return switch (in.text()) {
      case "graph" -> true;
      case "history" -> false;
      default -> throw in.fault("'prefer' is history or graph, not '" + in.text() + "'");
    };
  }

  private void readWidths(JsonCursor in) throws IOException {
    in.object("'widths'");
    for (String axis = in.field(); axis != null; axis = in.field()) {
      if (in.count() < 1 || in.count() > mostElements) {
        throw in.fault("a width is from 1 to " + mostElements + ", not " + in.count());
      }
      widths.put(axis, in.count());
    }
  }
}
