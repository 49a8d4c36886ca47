package dev.goose.optimise.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.goose.graph.format.GraphJson;
import dev.goose.optimise.Explanation;
import dev.goose.optimise.Trail;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Prediction;
import dev.goose.plan.Simulation;
import dev.goose.plan.Simulator;
import dev.goose.plan.WorkerSpec;
import java.io.IOException;
import java.io.OutputStream;

/** Writes plans and explanations as JSON, in UTF-8. An unknown amount is left out. */
public final class PlanJson {
  /** The version of both documents. */
  public static final int VERSION = 1;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build();

  private final JsonGenerator out;
  private final Cluster cluster;

  private PlanJson(JsonGenerator out, Cluster cluster) {
    this.out = out;
    this.cluster = cluster;
  }

  /** Writes a plan's prediction, and its jobs by priority. Leaves the stream open. */
  public static void write(Plan plan, Cluster cluster, OutputStream stream) throws IOException {
    try (JsonGenerator out = JSON.createGenerator(stream)) {
      PlanJson json = new PlanJson(out, cluster);
      json.open();
      json.planFields(plan);
      json.close();
    }
  }

  /** Writes the flat graph once, and the plan after each step of each pipeline. */
  public static void write(Explanation explanation, OutputStream stream) throws IOException {
    try (JsonGenerator out = JSON.createGenerator(stream)) {
      PlanJson json = new PlanJson(out, explanation.cluster());
      json.open();
      out.writeNumberField("chosen", explanation.chosen());
      out.writeFieldName("graph");
      GraphJson.write(Plan.unfused(explanation.plan().graph()).toGraph(), out);
      out.writeArrayFieldStart("pipelines");
      for (Trail trail : explanation.pipelines()) {
        json.pipeline(trail);
      }
      out.writeEndArray();
      json.close();
    }
  }

  private void open() throws IOException {
    out.writeStartObject();
    out.writeNumberField("version", VERSION);
    out.writeObjectFieldStart("cluster");
    amount("overhead", cluster.overheadSeconds());
    amount("bandwidth", cluster.bytesPerSecond());
    out.writeBooleanField("locality", cluster.locality());
    out.writeArrayFieldStart("workers");
    for (Cluster.Pool pool : cluster.pools()) {
      WorkerSpec spec = pool.spec();
      out.writeStartObject();
      out.writeStringField("name", spec.name());
      out.writeNumberField("count", pool.count());
      out.writeNumberField("cores", spec.cores());
      amount("speed", spec.speed());
      amount("price", spec.price());
      out.writeEndObject();
    }
    out.writeEndArray();
    out.writeEndObject();
  }

  private void close() throws IOException {
    out.writeEndObject();
    out.writeRaw('\n');
  }

  private void pipeline(Trail trail) throws IOException {
    out.writeStartObject();
    out.writeStringField("name", trail.name());
    out.writeArrayFieldStart("steps");
    for (Trail.Step step : trail.steps()) {
      out.writeStartObject();
      out.writeStringField("pass", step.pass());
      planFields(step.plan());
      out.writeEndObject();
    }
    out.writeEndArray();
    out.writeEndObject();
  }

  private void planFields(Plan plan) throws IOException {
    Simulation schedule = Simulator.play(plan, cluster);
    Prediction prediction = Simulator.predict(schedule);
    out.writeObjectFieldStart("prediction");
    amount("makespan", prediction.makespan());
    amount("peakBytes", prediction.peakBytes());
    amount("workerSeconds", prediction.workerSeconds());
    amount("money", prediction.money());
    out.writeEndObject();
    out.writeArrayFieldStart("jobs");
    for (int job = 0; job < plan.jobs(); job++) {
      out.writeStartObject();
      out.writeArrayFieldStart("tasks");
      for (int position = plan.start(job); position < plan.end(job); position++) {
        out.writeString(plan.graph().id(plan.taskAt(position)));
      }
      out.writeEndArray();
      if (plan.region(job) != Plan.NO_REGION) {
        out.writeNumberField("region", plan.region(job));
      }
      if (cluster.pools().size() > 1) {
        out.writeStringField("worker", schedule.spec(job).name());
      }
      if (!Double.isNaN(prediction.makespan())) {
        amount("start", schedule.start(job));
        amount("end", schedule.end(job));
      }
      out.writeEndObject();
    }
    out.writeEndArray();
  }

  private void amount(String field, double amount) throws IOException {
    if (Double.isFinite(amount)) {
      out.writeNumberField(field, amount);
    }
  }
}
