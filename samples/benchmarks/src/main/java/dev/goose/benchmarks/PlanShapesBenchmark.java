package dev.goose.benchmarks;

import dev.goose.benchmarks.history.Timings;
import dev.goose.benchmarks.planning.Shape;
import dev.goose.graph.Graph;
import dev.goose.graph.format.GraphDot;
import dev.goose.graph.format.GraphFiles;
import dev.goose.graph.format.GraphJson;
import dev.goose.graph.format.GraphMermaid;
import dev.goose.graph.format.GraphText;
import dev.goose.internal.optimise.Recommender;
import dev.goose.internal.optimise.json.PlanJson;
import dev.goose.optimise.Effort;
import dev.goose.optimise.Explanation;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Times each step of the Java API, warm, on shapes that the optimisers were not developed on. For
 * each step it prints the slowest shape's time at each size, and the steepest growth of any shape.
 */
public final class PlanShapesBenchmark {
  private static final int[] SIZES = {100, 10_000, 100_000};
  private static final Cluster CLUSTER = Cluster.uniform(16, 1, 125e6);
  private static final OutputStream NOWHERE = OutputStream.nullOutputStream();

  private PlanShapesBenchmark() {}

  public static void main(String[] args) throws Exception {
    for (Timings.Work warmUp : steps(Shape.LAYERED, SIZES[1]).values()) {
      warmUp.run();
    }
    Map<String, Map<Shape, double[]>> seconds = new LinkedHashMap<>();
    for (Shape shape : Shape.UNTUNED) {
      for (int size = 0; size < SIZES.length; size++) {
        for (Map.Entry<String, Timings.Work> step : steps(shape, SIZES[size]).entrySet()) {
          double best =
              Math.min(Timings.seconds(step.getValue()), Timings.seconds(step.getValue()));
          seconds.computeIfAbsent(step.getKey(), name -> new EnumMap<>(Shape.class))
                  .computeIfAbsent(shape, unused -> new double[SIZES.length])[size] =
              best;
        }
      }
    }
    System.out.println(
        "step, in ms            100    10,000   100,000  slowest    steepest (target 15x)");
    seconds.forEach(PlanShapesBenchmark::print);
  }

  private static Map<String, Timings.Work> steps(Shape shape, int size) throws IOException {
    Graph graph = shape.graph(size, true);
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    GraphJson.write(graph, json);
    Plan plan = Plan.of(graph);
    Optimiser quick = Optimiser.standard(Objective.MAKESPAN, Effort.THOROUGH);
    Optimiser small = Optimiser.standard(Objective.STORAGE, Effort.THOROUGH);
    double none = Double.POSITIVE_INFINITY;
    Recommender recommender =
        new Recommender(Optimiser.standard(Objective.MAKESPAN, Effort.SURVEY), none, none);
    Explanation result = quick.explain(plan, CLUSTER);

    Map<String, Timings.Work> steps = new LinkedHashMap<>();
    steps.put(
        "read",
        () -> Plan.of(GraphFiles.read(new ByteArrayInputStream(json.toByteArray()), "graph")));
    steps.put("makespan", () -> quick.optimise(plan, CLUSTER));
    steps.put("storage", () -> small.optimise(plan, CLUSTER));
    steps.put("recommend", () -> recommender.recommend(plan, Cluster.uniform(256, 1, 125e6)));
    steps.put("write jobs", () -> PlanJson.write(result.plan(), CLUSTER, NOWHERE));
    steps.put("write graph", () -> GraphJson.write(result.plan().toGraph(), NOWHERE));
    steps.put("write explanation", () -> PlanJson.write(result, NOWHERE));
    steps.put("write text", () -> GraphText.render(result.plan().toGraph()));
    steps.put("write dot", () -> GraphDot.render(result.plan().toGraph()));
    steps.put("write mermaid", () -> GraphMermaid.render(result.plan().toGraph()));
    return steps;
  }

  private static void print(String step, Map<Shape, double[]> byShape) {
    System.out.printf("%-17s", step);
    for (int size = 0; size < SIZES.length; size++) {
      int column = size;
      System.out.printf("%10.1f", 1e3 * worst(byShape, times -> times[column]).getValue()[column]);
    }
    Map.Entry<Shape, double[]> steepest = worst(byShape, times -> times[2] / times[1]);
    System.out.printf(
        "  %-10s %s %.1fx%n",
        worst(byShape, times -> times[2]).getKey(),
        steepest.getKey(),
        steepest.getValue()[2] / steepest.getValue()[1]);
  }

  private static Map.Entry<Shape, double[]> worst(
      Map<Shape, double[]> byShape, ToDoubleFunction<double[]> measure) {
    return Collections.max(
        byShape.entrySet(), Map.Entry.comparingByValue(Comparator.comparingDouble(measure)));
  }
}
