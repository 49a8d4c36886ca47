package dev.goose.internal.optimise.json;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.goose.graph.Graph;
import dev.goose.internal.json.JsonOutput;
import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.optimise.Explanation;
import dev.goose.optimise.PipelineTrace;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Prediction;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes plans and explanations as JSON, in UTF-8. An unknown amount is left out. */
public final class PlanJson {
  /** The version of both documents. */
  private static final int VERSION = 1;

  private record Heading(int version, ClusterJson cluster) {
    Heading(Cluster cluster) {
      this(VERSION, ClusterJson.of(cluster));
    }
  }

  private record PlanDocument(@JsonUnwrapped Heading heading, @JsonUnwrapped Jobs plan) {}

  private record ExplanationDocument(@JsonUnwrapped Heading heading, @JsonUnwrapped Object steps) {}

  private record Jobs(Prediction prediction, List<Job> jobs) {}

  private record Job(
      List<String> tasks,
      @Nullable Integer region,
      @Nullable String worker,
      double start,
      double end) {}

  private record Steps(int chosen, Graph graph, List<Jobs> plans, List<Pipeline> pipelines) {}

  private record Pipeline(String name, List<PassJson> steps) {}

  private record PassJson(String pass, int plan) {}

  private PlanJson() {}

  /** Writes a plan's prediction, and its jobs by priority. Leaves the stream open. */
  public static void write(Plan plan, Cluster cluster, OutputStream stream) throws IOException {
    JsonOutput.write(fields(plan, cluster), stream);
  }

  /** Writes the flat graph, each distinct plan, and which of those each step led to. */
  public static void write(Explanation explanation, OutputStream stream) throws IOException {
    JsonOutput.write(
        new ExplanationDocument(new Heading(explanation.cluster()), steps(explanation)), stream);
  }

  /** Returns the fields of a plan's document, for another to include. */
  public static Object fields(Plan plan, Cluster cluster) {
    return new PlanDocument(new Heading(cluster), jobs(plan, cluster, /* timetable= */ true));
  }

  /** Returns the fields that only an explanation has, for another document to include. */
  public static Object steps(Explanation explanation) {
    List<Plan> plans = explanation.plans();
    Map<Plan, Integer> positions = new HashMap<>();
    plans.forEach(plan -> positions.put(plan, positions.size()));
    return new Steps(
        explanation.chosen(),
        Plan.unfused(explanation.plan().graph()).toGraph(),
        JsonOutput.lazyList(
            plans.size(), i -> jobs(plans.get(i), explanation.cluster(), /* timetable= */ false)),
        explanation.pipelines().stream().map(trace -> pipeline(trace, positions)).toList());
  }

  private static Pipeline pipeline(PipelineTrace trace, Map<Plan, Integer> positions) {
    return new Pipeline(
        trace.name(),
        trace.steps().stream()
            .map(
                step ->
                    new PassJson(step.pass(), Objects.requireNonNull(positions.get(step.plan()))))
            .toList());
  }

  private static Jobs jobs(Plan plan, Cluster cluster, boolean timetable) {
    Simulation schedule = Simulation.of(plan, cluster);
    Prediction prediction = schedule.prediction();
    boolean timed = timetable && !Double.isNaN(prediction.makespan());
    return new Jobs(
        prediction,
        JsonOutput.lazyList(
            plan.jobs(),
            job ->
                new Job(
                    tasks(plan, job),
                    plan.region(job) == Plan.NO_REGION ? null : plan.region(job),
                    cluster.pools().size() > 1 ? schedule.spec(job).name() : null,
                    timed ? schedule.start(job) : Double.NaN,
                    timed ? schedule.end(job) : Double.NaN)));
  }

  private static List<String> tasks(Plan plan, int job) {
    int start = plan.start(job);
    return JsonOutput.lazyList(plan.end(job) - start, i -> plan.graph().id(plan.taskAt(start + i)));
  }
}
