package dev.goose.internal.optimise.json;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.http.Messages;
import dev.goose.internal.json.JsonOutput;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ClusterJsonTest {
  @Test
  void aClusterIsReadAsItWasWritten() {
    WorkerSpec gpu = new WorkerSpec("gpu", 8, 1L << 40, 2, List.of("cuda"), 1.5, 2.4, false);
    Cluster mixed = new Cluster(List.of(new Cluster.Pool(gpu, 3)), 0.25, 1e9, true);

    for (Cluster cluster : List.of(mixed, Cluster.local(4, 0))) {
      byte[] json = JsonOutput.toBytes(Map.of("cluster", ClusterJson.of(cluster)));
      assertThat(Messages.read(json, Messages.field("cluster", ClusterJson::read)))
          .isEqualTo(cluster);
    }
  }

  @Test
  void whatIsUnlimitedIsLeftOut() {
    assertThat(new String(JsonOutput.toBytes(ClusterJson.of(Cluster.local(4, 0))), UTF_8))
        .doesNotContainMatch("bandwidth|memory");
  }

  /** A ~ ends a line. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          3                                       | ``                  | 1: a cluster must be a JSON object, but is a number
          {~"locality": true}                     | ``                  | 1: a cluster needs the field 'workers'
          {~"workers": null}                      | /workers            | 2: 'workers' must be a whole number, but is null
          {~"size": {~},~"workers": 1}            | /size               | 2: 'size' is not a field of a cluster; those are bandwidth, locality, overhead, workers
          {~"overhead": -1}                       | /overhead           | 2: 'overhead' must be from 0 to 1e30, but is -1
          {~"locality": 1}                        | /locality           | 2: 'locality' must be true or false, but is 1
          {"workers": [~{"cores": "2"}]}          | /workers/0/cores    | 2: 'cores' must be a whole number, but is a string
          {"workers": [~{"cores": 2.5}]}          | /workers/0/cores    | 2: 'cores' must be a whole number, but is 2.5
          {"workers": [~{"memory": null}]}        | /workers/0/memory   | 2: 'memory' must be a whole number, but is null
          {"workers": [~{"labels": ["a", 1]}]}    | /workers/0/labels/1 | 2: an item of the array must be a string, but is 1
          {"workers": [~{"cores": 0},~{}]}        | /workers/0          | 2: Worker 'worker': cores must be at least 1, but is 0
          {"workers": 1,~"workers": 2}            | /workers            | 2: malformed JSON: Duplicate field 'workers'
          {"workers": [~{"cores": 2               | /workers/0/cores    | 2: the text ends before the message does
          """)
  void aFaultNamesItsPlaceAndCause(String json, String pointer, String message) {
    byte[] bytes = json.replace('~', '\n').getBytes(UTF_8);
    JsonCursor.Fault fault =
        assertThrows(JsonCursor.Fault.class, () -> Messages.read(bytes, ClusterJson::read));
    assertThat(fault.in("c")).isEqualTo("c:" + message);
    assertThat(fault.pointer()).isEqualTo(pointer);
  }
}
