package dev.goose.graph.format;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.goose.graph.format.SampleGraphs.parse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import dev.goose.internal.graph.format.GraphReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphJsonTest {
  private static final String TWO_NODES =
      """
      {`version`:1,`id`:`g`,`nodes`:[
      {`id`:`a`,`inputs`:[`x`],`outputs`:[`y`],`cost`:{`time`:1.5,`memory`:5000000000}},
      {`id`:`b`,`inputs`:[`x`],`outputs`:[`y`]}],`edges`:[
      {`from`:`a`,`to`:`b`}]}
      """;

  @TempDir Path directory;

  @Test
  void nestedGraphsRoundTripAndMeetTheSchema() throws IOException {
    Schema schema;
    try (InputStream in = GraphJson.class.getResourceAsStream("graph.schema.json")) {
      schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(in);
    }
    Path file = directory.resolve("graph.json");
    for (int seed = 0; seed < 200; seed++) {
      Graph graph = SampleGraphs.random(seed);
      GraphJson.write(graph, file);
      assertWithMessage("seed %s", seed).that(GraphFiles.read(file)).isEqualTo(graph);
      assertThat(schema.validate(Files.readString(file), InputFormat.JSON)).isEmpty();
    }
    String misspelt = TWO_NODES.replace("time", "tiem").replace('`', '"');
    assertThat(schema.validate(misspelt, InputFormat.JSON)).hasSize(1);
  }

  @Test
  void writesALineForEachElementAndNoDefaults() throws IOException {
    assertThat(json(parse(TWO_NODES))).isEqualTo(TWO_NODES.replace('`', '"'));
  }

  @Test
  void readsFieldsInAnyOrderAfterAByteOrderMark() throws IOException {
    String reordered =
        """
        \uFEFF{`edges`:[{`to`:`b`,`input`:0.0,`from`:`a`}],`id`:`g`,`nodes`:[\r
        {`cost`:{`memory`:5e9,`time`:1.5},`outputs`:[{`name`:`y`}],`inputs`:[`x`],`id`:`a`},\r
        {`id`:`b`,`inputs`:[`x`],`outputs`:[`y`]}],`version`:1}
        """;
    assertThat(parse(reordered)).isEqualTo(parse(TWO_NODES));
  }

  @Test
  void givesThePathWhereADocumentIsOneLineAndNoneOfJacksonsSettings() {
    assertThat(refusal(TWO_NODES.replace("\n", "").replace("1.5", "`NA`")))
        .isEqualTo("g.json:1: 'time' must be a number, but is a string (at /nodes/0/cost/time)");
    assertThat(refusal("// prices\n" + TWO_NODES)).endsWith("maybe a (non-standard) comment?");
    assertThat(refusal(TWO_NODES.replace("1.5", "+1"))).doesNotContain("Feature");
    assertThat(refusal(TWO_NODES.replace("1.5", "1".repeat(2000)))).endsWith("allowed (1000)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          `b`}]}       | `b`},~{`from`:`b`,`to`:`a`}]} | 5: In graph 'g', there is a cycle: a -> b -> a
          `b`}]}       | `b`},~{`from`:`a`,`to`:`b`}]} | 5: In graph 'g', input 0 of 'b' has two sources
          `to`:`b`     | `to`:`c`             | 4: no node of this graph has the id 'c'
          `to`:`b`     | `to`:`b`,`input`:1   | 4: In graph 'g', 'b' has no input 1
          `to`:`b`     | `to`:`b`,`input`:0.5 | 4: 'input' must be a whole number, but is 0.5
          `to`:`b`     | `too`:`b`            | 4: 'too' is not a field of an edge
          ,`to`:`b`    | ""                   | 4: an edge needs the field 'to'
          `id`:`b`     | `id`:`a`             | 3: two nodes have the id 'a'
          `id`:`b`     | `id`:2               | 3: 'id' must be a string, but is 2
          `id`:`b`     | `id`:`b`,`id`:`c`    | 3: malformed JSON: Duplicate field 'id'
          `id`:`b`     | `id`:`b`,`colour`:1  | 3: 'colour' is not a field of a node or graph
          `id`:`b`     | `id`:`b`,`needs`:{`cpus`:-1} | 3: cpus must be at least 0
          `id`:`b`     | `id`:`b`,`kind`:`fused`     | 3: a graph needs the field 'nodes'
          1.5          | -1.5                 | 2: 'time' must be from 0 to 1e30, but is -1.5
          1.5          | 1e999                | 2: 'time' must be a finite number, but is 1e999
          1.5          | NaN                  | 2: 'time' must be a finite number, but is NaN
          1.5          | 1e308                | 2: 'time' must be from 0 to 1e30
          1.5          | null                 | 2: 'time' must be a number, but is null
          `version`:1  | `version`:2          | 1: the graph format's version is 2
          `version`:1, | ""                   | 1: a graph needs the field
          `b`}]}       | `b`}]}{}             | 4: there is more after the end of the graph
          `b`}]}       | `b`}                 | 5: the text ends before the graph does
          """)
  void namesTheFileLineAndCause(String right, String wrong, String message) {
    assertThat(refusal(TWO_NODES.replace(right, wrong.replace('~', '\n'))))
        .startsWith("g.json:" + message);
  }

  @Test
  void refusesWhatIsNoGraph() {
    assertThat(refusal("")).contains("a graph must be a JSON object, but is missing");
    assertThat(refusal("[]")).contains("a graph must be a JSON object, but is an array");
    assertThat(refusal("a,b\n1,2")).startsWith("g.json:1: malformed JSON");
    assertThat(refusal("\0\0\0{\0\u007f\0\0")).startsWith("g.json");
  }

  @Test
  void nestsToTheLimitAndNoFurther() throws IOException {
    Graph graph = Graph.of("g", List.of(Node.builder("a").build()), List.of());
    for (int depth = 1; depth < GraphReader.MAX_DEPTH; depth++) {
      graph = Graph.of("g", List.of(graph), List.of());
    }
    assertThat(parse(json(graph))).isEqualTo(graph);
    Graph deeper = Graph.of("g", List.of(graph), List.of());
    assertThrows(InvalidGraphException.class, () -> json(deeper));
    assertThat(refusal("{`nodes`:[".repeat(100_000))).contains("at most 100 deep");
  }

  @Test
  void roundTripsALongChain() throws IOException {
    List<Endpoint> one = List.of(Endpoint.named("v"));
    Graph chain =
        Graph.of(
            "chain",
            IntStream.range(0, 100_000)
                .mapToObj(n -> Node.builder("n" + n).inputs(one).outputs(one).build())
                .toList(),
            IntStream.range(1, 100_000)
                .mapToObj(n -> new DirectedEdge(n, 0, n - 1, 0, Cost.unknown()))
                .toList());
    assertThat(parse(json(chain))).isEqualTo(chain);
  }

  private static String refusal(String json) {
    return assertThrows(InvalidGraphException.class, () -> parse(json)).getMessage();
  }

  private static String json(Graph graph) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    GraphJson.write(graph, out);
    return out.toString(UTF_8);
  }
}
