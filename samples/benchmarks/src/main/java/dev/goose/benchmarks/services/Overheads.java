package dev.goose.benchmarks.services;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.goose.benchmarks.history.Timings;
import dev.goose.benchmarks.planning.Shape;
import dev.goose.cost.Call;
import dev.goose.graph.Graph;
import dev.goose.history.Execution;
import dev.goose.history.Store;
import dev.goose.history.StoreUrl;
import dev.goose.internal.graph.format.GraphReader;
import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.store.TessReplies;
import dev.goose.internal.history.store.TessRequests;
import dev.goose.internal.http.Messages;
import dev.goose.internal.http.ServiceClient;
import dev.goose.internal.json.JsonOutput;
import dev.goose.internal.optimise.json.ClusterJson;
import dev.goose.internal.optimise.json.PlanJson;
import dev.goose.optimise.Effort;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Times a call in process, the writing and reading of its two messages, and the call over HTTP. */
public final class Overheads {
  private static final int NAMES = 1_000;
  private static final int NODES = 10_000;
  private static final Cluster CLUSTER = Cluster.uniform(16, 0.1, 125e6);

  private Overheads() {}

  /** Prints the times to look up the statistics of 1,000 tasks. */
  public static void ofLookUp(Store store, URI url) throws Exception {
    List<String> names = IntStream.range(0, NAMES).mapToObj(i -> "Pipeline.task" + i).toList();
    store.add(IntStream.range(0, 10 * NAMES).mapToObj(i -> row(i, names.get(i % NAMES))).toList());
    store.rollUp();
    Object request = Map.of("tasks", names);
    var found = store.statistics(names);
    try (Store tess = Store.open(StoreUrl.of(url.toString()))) {
      compare(
          "1,000-name look-up",
          200,
          () -> store.statistics(names),
          () -> {
            Messages.read(JsonOutput.toBytes(request), TessRequests::readTasks);
            Messages.read(
                JsonOutput.toBytes(TessReplies.statistics(found)), Overheads::sumOfNumbers);
          },
          () -> tess.statistics(names));
    }
  }

  /** Prints the times to give costs to a graph of 10,000 nodes, and to plan it. */
  public static void ofPlan(Store store, URI url) throws Exception {
    Graph graph = Shape.LAYERED.graph(NODES, true);
    Optimiser optimiser = Optimiser.standard(Objective.MAKESPAN, Effort.THOROUGH);
    Graph optimised = optimiser.optimise(graph, CLUSTER);
    Plan plan = Plan.of(optimised);
    Object request = planning(graph);
    record Reply(@JsonUnwrapped Object plan, Graph optimised) {}
    ServiceClient geos = new ServiceClient(url.toString(), Duration.ofSeconds(30));
    compare(
        "10,000-node plan",
        15,
        () -> optimiser.optimise(store.annotate(graph), CLUSTER),
        () -> {
          Messages.read(JsonOutput.toBytes(request), graphIn("graph"));
          Messages.read(
              JsonOutput.toBytes(new Reply(PlanJson.fields(plan, CLUSTER), optimised)),
              graphIn("optimised"));
        },
        () -> geos.post("/v1/plans", request, graphIn("optimised")));
  }

  /** Prints the first and the third call's times, for graphs that GEOS was not tuned to. */
  public static void ofShapes(URI url) throws Exception {
    ServiceClient geos = new ServiceClient(url.toString(), Duration.ofSeconds(30));
    for (int size : new int[] {100, NODES, 10 * NODES}) {
      for (Shape shape : List.of(Shape.STENCIL, Shape.HUBS, Shape.NESTED)) {
        Object request = planning(shape.graph(size, true));
        Timings.Work call = () -> geos.post("/v1/plans", request, graphIn("optimised"));
        double first = Timings.seconds(call);
        double third = Timings.medians(1, 1, () -> Timings.seconds(call))[0];
        System.out.printf(
            "%s of %,d over HTTP: %.0f ms at first, then %.0f ms%n",
            shape, size, 1e3 * first, 1e3 * third);
      }
    }
  }

  static Object planning(Graph graph) {
    return Map.of("graph", graph, "cluster", ClusterJson.of(CLUSTER));
  }

  private static JsonCursor.Reader<Graph> graphIn(String field) {
    return Messages.field(field, GraphReader::read);
  }

  private static ExecutionRow row(int number, String task) {
    double size = 1 + number % 7;
    Execution.Builder execution = Execution.builder(Call.of(task, size * 1e6));
    execution.seconds(size / 3).cpuSeconds(size / 7).allocatedBytes(size * 3e6).outputBytes(size);
    return new ExecutionRow("row" + number, null, number, execution.build());
  }

  /** The least that any reader of the reply must do. */
  private static double sumOfNumbers(JsonCursor in) throws IOException {
    double sum = 0;
    while (!in.parser().getParsingContext().inRoot()) {
      sum += in.parser().nextToken().isNumeric() ? in.number() : 0;
    }
    return sum;
  }

  private static void compare(
      String what, int rounds, Timings.Work local, Timings.Work json, Timings.Work http)
      throws Exception {
    double[] seconds =
        Timings.medians(
            rounds,
            rounds,
            () -> Timings.seconds(local),
            () -> Timings.seconds(json),
            () -> Timings.seconds(http));
    System.out.printf(
        "%s: %.1f ms in process, %.1f ms of JSON, %.1f ms over HTTP; less JSON, %.2fx (target: at most 2x)%n",
        what,
        seconds[0] * 1e3,
        seconds[1] * 1e3,
        seconds[2] * 1e3,
        (seconds[2] - seconds[1]) / seconds[0]);
  }
}
