package dev.goose.optimise.json;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.optimise.Explanation;
import dev.goose.optimise.ParallelOptimiser;
import dev.goose.optimise.Passes;
import dev.goose.optimise.PipelineTrace;
import dev.goose.plan.Cluster;
import dev.goose.plan.Sketch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelinesJsonTest {
  @Test
  void composesBuiltInAndRegisteredNames() throws IOException {
    Catalogue catalogue =
        Catalogue.builtIn()
            .pass("hurry", options -> Passes.criticalPathOrder(options.number("by", 1)))
            .strategy("alternate", (weights, groups) -> new int[] {0, 1, 0, 1})
            .comparator("slowest", (a, b) -> Double.compare(b.makespan(), a.makespan()));
    String json =
        """
        {"version": 1, "comparator": "slowest", "pipelines": [
          "standard",
          {"name": "mine", "passes": [
            {"pass": "branch-fusion", "strategy": "alternate", "groups": 2},
            {"pass": "hurry", "by": 9}]}]}
        """;
    Explanation result =
        read(json, catalogue).explain(Sketch.plan("a:1 b:5 c:1 d:5"), Cluster.local(2, 0));
    assertThat(result.pipelines().stream().map(PipelineTrace::name).toList())
        .containsExactly("standard", "mine", "unchanged");
    assertThat(Sketch.jobs(result.plan())).isEqualTo("b d | a c");
  }

  @Test
  void everyBuiltInPassRunsWithItsDefaults() throws IOException {
    String passes = String.join("\", \"", Catalogue.builtIn().passes().keySet());
    String json = "{\"version\": 1, \"pipelines\": [{\"passes\": [\"" + passes + "\"]}]}";
    assertThat(
            Sketch.jobs(
                read(json, Catalogue.builtIn())
                    .optimise(Sketch.plan("a:1 b:1<a"), Cluster.local(2, 1))))
        .isEqualTo("a b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"pipelines": ["standard"]}                                 | :1: pipelines need the field "version"
          {"version": 2}                                              | the version is 2
          {"version": 1, "pipelines": []}                             | must list from 1 to 100
          {"version": 1, "pipelines": [~"java.lang.Thread"]}          | :2: there is no pass 'java.lang.Thread'
          {"version": 1, "pipelines": [{"passes": [{}]}]}             | needs the field 'pass'
          {"version": 1, "pipelines": [{"pass": "batching", "x": 1}]} | 'x' is not a field here
          {"version": 1, "pipelines": [~{"pass": "degree-decomposer", "degree": 1}]} | :2: a hub's degree
          {"version": 1, "pipelines": [{"pass": "storage-search", "steps": 1e18}]} | from 0 to 1000000000
          {"version": 1, "comparator": 3}                             | 'comparator' must be a string
          {"version": 1, "pipelines": [                               | the text ends before the document does
          [[[[                                                        | must be a JSON object
          {"a": DEEP                                                  | nesting depth
          """)
  void namesThePlaceAndTheFault(String json, String message) {
    assertThat(
            assertThrows(
                IllegalArgumentException.class,
                () ->
                    read(
                        json.replace('~', '\n').replace("DEEP", "[".repeat(100_000)),
                        Catalogue.builtIn())))
        .hasMessageThat()
        .contains(message);
  }

  private static ParallelOptimiser read(String json, Catalogue catalogue) throws IOException {
    return PipelinesJson.read(new ByteArrayInputStream(json.getBytes(UTF_8)), "p.json", catalogue);
  }
}
