package dev.goose.server;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.goose.graph.Graph;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.http.Messages;
import dev.goose.internal.json.JsonOutput;
import dev.goose.internal.optimise.Recommender;
import dev.goose.internal.optimise.json.ClusterJson;
import dev.goose.internal.optimise.json.PlanJson;
import dev.goose.internal.prepare.PreparedGraph;
import dev.goose.optimise.Explanation;
import dev.goose.optimise.json.Catalogue;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.TimeLimit;
import io.javalin.http.HttpStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The optimiser service. It keeps nothing between requests. */
final class Geos implements Service {
  /** Each pass leaves a plan in memory, of about twelve bytes for each task. */
  private static final long MOST_PLANNED = 20_000_000;

  /** Each plan of a verbose reply lists every task, in some thirty bytes. */
  private static final long MOST_LISTED = 5_000_000;

  private final Catalogue catalogue;
  private final TimedHistory history;
  private final Limits limits;

  Geos(Catalogue catalogue, TimedHistory history, Limits limits) {
    this.catalogue = catalogue;
    this.history = history;
    this.limits = limits;
  }

  /** Plans a graph that has its costs, and returns the maker of the fields that are the result. */
  private interface Planning {
    Supplier<Object> on(PreparedGraph graph, Cluster cluster);
  }

  private record Reply(
      @JsonUnwrapped Object result, TimedHistory.Use history, List<String> notes) {}

  /** The steps come first, by which {@code goose view} knows a verbose reply. */
  private record Planned(
      @JsonUnwrapped @Nullable Object steps,
      @JsonUnwrapped Object plan,
      String pipeline,
      Graph optimised) {
    static Planned of(Explanation result, boolean verbose) {
      return new Planned(
          verbose ? PlanJson.steps(result) : null,
          PlanJson.fields(result.plan(), result.cluster()),
          result.pipelines().get(result.chosen()).name(),
          result.plan().toGraph());
    }
  }

  private record Recommended(List<Choice> choices, @Nullable Choice pick) {
    static Recommended of(Recommender.Recommendation result) {
      return new Recommended(
          result.choices().stream().map(Choice::of).toList(),
          result.pick().map(Choice::of).orElse(null));
    }
  }

  private record Choice(ClusterJson cluster, double seconds, double cost) {
    static Choice of(Recommender.Choice choice) {
      return new Choice(ClusterJson.of(choice.cluster()), choice.seconds(), choice.cost());
    }
  }

  @Override
  public String name() {
    return "GEOS";
  }

  @Override
  public int concurrency() {
    return Math.max(2, Runtime.getRuntime().availableProcessors());
  }

  @Override
  public Map<String, Function<byte[], byte[]>> operations() {
    return Map.of("/v1/plans", this::plan, "/v1/recommendations", this::recommend);
  }

  private byte[] plan(byte[] body) {
    PlanRequest request = Messages.read(body, in -> PlanRequest.read(in, catalogue, limits));
    return answer(
        request.input(),
        (graph, cluster) -> {
          Plan plan = graph.plan();
          checkProduct(plan, request.passes(), "passes", MOST_PLANNED, "/pipelines");
          Explanation result = graph.byStage(request.optimiser()).explain(plan, cluster);
          if (request.verbose()) {
            checkProduct(plan, result.plans().size(), "plans to list", MOST_LISTED, "/verbose");
          }
          return () -> Planned.of(result, request.verbose());
        });
  }

  private byte[] recommend(byte[] body) {
    var request = Messages.read(body, in -> RecommendationRequest.read(in, limits));
    return answer(
        request.input(),
        (graph, market) -> {
          Recommender.Recommendation result = graph.recommend(request.recommender(), market);
          return () -> Recommended.of(result);
        });
  }

  private byte[] answer(PlanningInput input, Planning planning) {
    Cluster cluster = input.cluster();
    TimedHistory.RequestLookUp visit = history.visit();
    List<String> notes = new ArrayList<>();
    try {
      PreparedGraph graph = TimeLimit.within(limits.planning(), () -> input.prepare(visit, notes));
      Supplier<Object> result =
          TimeLimit.within(limits.planning(), () -> planning.on(graph, cluster));
      // Writing a plan simulates it, which may be the first time that it is found not to fit.
      return JsonOutput.toBytes(new Reply(result.get(), visit.use(), notes));
    } catch (IllegalArgumentException e) {
      // The request was well formed, but its graph does not suit its workers or its other fields.
      throw new HttpProblem(HttpStatus.UNPROCESSABLE_CONTENT, e.getMessage(), "/graph");
    } catch (TimeLimit.ExceededException e) {
      throw new HttpProblem(
          HttpStatus.UNPROCESSABLE_CONTENT,
          "planning was stopped at its limit of %s; ask for fewer pipelines, steps or workers"
              .formatted(Quantities.formatSeconds(limits.planning().toNanos() / 1e9)));
    }
  }

  private static void checkProduct(Plan plan, int count, String of, long most, String pointer) {
    int tasks = plan.graph().tasks();
    if ((long) tasks * count > most) {
      throw new HttpProblem(
          HttpStatus.UNPROCESSABLE_CONTENT,
          "%s tasks times %s %s is more than %s".formatted(tasks, count, of, most),
          pointer);
    }
  }

  /** GEOS plans with or without TESS. */
  @Override
  public boolean isUp() {
    return true;
  }

  @Override
  public void close() {
    history.close();
  }
}
