package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.Fixtures.range;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.graph.format.GraphFiles;
import dev.goose.graph.format.GraphText;
import dev.goose.plan.Plan;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The graph of the jobs that a run handed to its executor. */
class RunPlanTest {
  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("P");
  private final Output<Object, List<Integer>> keys = pipeline.input("keys");

  @Test
  void nestsCallsAsTheyWereFusedWithEdgesAcrossStages() {
    pipeline.task("load").each(keys).returns(in -> 1);
    pipeline.task("fit").each("load").returns(in -> 2);
    pipeline.task("report").reads("fit").returns(in -> 3);
    try (Goose goose = Fixtures.builder(folder).threads(2).build()) {
      Graph plan = goose.run(flow(2)).plan();
      assertThat(jobs(plan))
          .containsExactly(
              List.of("load[0]", "fit[0]"), List.of("load[1]", "fit[1]"), List.of("report"))
          .inOrder();
      assertThat(calls(plan))
          .containsExactly(
              "load[0] <- keys",
              "fit[0] <- load[0]",
              "load[1] <- keys",
              "fit[1] <- load[1]",
              "report <- fit[0], fit[1]");
    }
  }

  @Test
  void isEmptyBeforeARequestAndThenGrowsWithEachPass() {
    pipeline.task("rows").reads(keys).returns(in -> 1);
    Output<Object, Integer> byX = pipeline.task("byX").reads("rows").returns(in -> 2);
    Output<Object, Integer> byY = pipeline.task("byY").reads("rows").returns(in -> 3);
    Output<Object, Integer> byZ = pipeline.task("byZ").reads("rows").returns(in -> 4);
    try (Goose goose = Fixtures.builder(folder).build();
        Run<Object> run = goose.open(flow(1), byX, byY)) {
      assertThat(run.plan().nodes()).isEmpty();
      run.get(byX);
      var early = run.report();
      run.get(byY);
      run.get(byZ);
      assertThat(calls(early.plan())).containsExactly("rows <- keys", "byX <- rows");
      assertThat(calls(run.plan()))
          .containsExactly(
              "rows <- keys", "byX <- rows", "byY <- rows", "rows#2 <- keys", "byZ <- rows#2");
    }
  }

  @Test
  void marksHitsAndLeavesOutWhatTheyMadeNeedless() {
    pipeline.task("load").each(keys).returns(in -> in.get(0));
    pipeline.task("fit").each("load").cache().returns(in -> in.get(0));
    pipeline.task("report").reads("fit").returns(in -> 3);
    Blueprint<Object> blueprint = pipeline.build();
    try (Goose goose = Fixtures.builder(folder).build()) {
      goose.run(blueprint.bind(range(1)));
      Graph plan = goose.run(blueprint.bind(range(2))).plan();
      assertThat(calls(plan))
          .containsExactly(
              "fit[0]", "load[1] <- keys", "fit[1] <- load[1]", "report <- fit[0], fit[1]");
      assertThat(
              flat(plan).nodes().stream()
                  .filter(node -> "hit".equals(node.attributes().get("cache")))
                  .map(Node::id)
                  .toList())
          .containsExactly("fit[0]");
    }
  }

  @Test
  void countsTheCallsOfAWideRunThatItLeavesOut() throws IOException {
    pipeline.task("each").each(keys).returns(in -> 1);
    pipeline.task("sum").reduces("each").returns(in -> 2);
    try (Goose goose = Fixtures.builder(folder).build()) {
      Results<Object> results = goose.run(flow(150_000));
      Graph plan = results.plan();
      int shown = flat(plan).nodes().size();
      assertThat(shown).isAtMost(200_000);
      assertThat(shown).isAtLeast(100_000);
      assertThat(plan.attributes()).containsEntry("omitted", "" + (299_999 - shown));
      assertThat(json(results).has("plan")).isFalse();
    }
  }

  @Test
  void theReportHoldsASmallPlan() throws IOException {
    pipeline.task("each").each(keys).returns(in -> 1);
    pipeline.task("sum").reduces("each").returns(in -> 2);
    try (Goose goose = Fixtures.builder(folder).build()) {
      Results<Object> results = goose.run(flow(5));
      byte[] plan = new ObjectMapper().writeValueAsBytes(json(results).get("plan"));
      assertThat(GraphFiles.read(new ByteArrayInputStream(plan), "plan")).isEqualTo(results.plan());
      assertThat(calls(results.plan()))
          .containsAtLeast("sum[0..3] <- sum[0..1], sum[2..3]", "sum <- sum[0..3], each[4]");
    }
  }

  private Flow<Object> flow(int width) {
    return pipeline.build().bind(range(width));
  }

  private JsonNode json(Results<Object> results) throws IOException {
    Path file = folder.resolve("report.json");
    results.report().writeJson(file);
    return new ObjectMapper().readTree(file.toFile());
  }

  private static Graph flat(Graph plan) {
    return Plan.unfused(Plan.of(plan).graph()).toGraph();
  }

  private static List<String> calls(Graph plan) {
    return GraphText.render(flat(plan))
        .lines()
        .skip(1)
        .map(line -> line.strip().replaceFirst("  \\[.*", ""))
        .toList();
  }

  private static List<List<String>> jobs(Graph plan) {
    return plan.nodes().stream()
        .map(job -> job instanceof Graph fused ? fused.nodes() : List.of(job))
        .map(calls -> calls.stream().map(Node::id).toList())
        .toList();
  }
}
