package dev.goose.graph.format;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class RenderingTest {
  private static final String NESTED =
      """
      {`version`:1,`id`:`prices`,`inputs`:[`file`],`inputTargets`:[[{`node`:`load`}]],`nodes`:[
      {`id`:`load`,`inputs`:[`f`],`outputs`:[`rows`,`header`],`cost`:{`time`:1.2}},
      {`id`:`job`,`kind`:`fused`,`inputs`:[`in`],`outputs`:[`out`],
       `inputTargets`:[[{`node`:`clean`}]],`outputSources`:[{`node`:`clean`}],
       `nodes`:[{`id`:`clean`,`axes`:[`days`],`inputs`:[`r`],`outputs`:[`r`]}]},
      {`id`:`report`,`inputs`:[`r`]}],`edges`:[
      {`from`:`load`,`to`:`job`,`cost`:{`bytesMoved`:4000}},{`from`:`job`,`to`:`report`}]}
      """;
  private static final String CONTROLLED =
      """
      {`version`:1,`id`:`walk`,`nodes`:[
      {`id`:`seed`,`outputs`:[`seed`],`needs`:{`cpus`:0}},
      {`id`:`sound`,`outputs`:[`sound`]},
      {`id`:`fit`,`axes`:[`days`],`outputs`:[`fit`],
       `inputs`:[{`name`:`last`,`attributes`:{`reads`:`previous`,`previous`:`tuned`,`along`:`days`}}]},
      {`id`:`tuned`,`axes`:[`days`],`attributes`:{`feeds`:`guess`,`until`:`next`,`limit`:`9`},
       `inputs`:[`guess`,{`name`:`sound`,`attributes`:{`reads`:`when`}}],`outputs`:[`tuned`],
       `inputTargets`:[[{`node`:`next`}],[]],`outputSources`:[{`node`:`next`}],
       `nodes`:[{`id`:`next`,`inputs`:[`guess`],`outputs`:[`next`]}]},
      {`id`:`best`,`inputs`:[{`name`:`all`,`attributes`:{`reads`:`gather`,`along`:`days`,`optional`:`true`}}]}],
      `edges`:[{`from`:`seed`,`to`:`fit`},{`from`:`fit`,`to`:`tuned`},
      {`from`:`sound`,`to`:`tuned`,`input`:1},{`from`:`tuned`,`to`:`best`}]}
      """;
  private static final Graph AWKWARD =
      Graph.of("g", List.of(Node.builder("\"]; <b>&lt;\\N\n`end`").build()), List.of());

  @Test
  void text() throws IOException {
    assertThat(GraphText.render(SampleGraphs.parse(NESTED)))
        .isEqualTo(
            """
            prices <- file
              load <- file  [1.20 s]
              fused job <- load.rows
                clean for each of days <- load.rows
              report <- clean
            """);
  }

  @Test
  void dot() throws IOException {
    assertThat(GraphDot.render(SampleGraphs.parse(NESTED)))
        .isEqualTo(
            """
            digraph {
              label="prices";
              node [shape=box];
              n0 [label="load\\n1.20 s"];
              subgraph cluster_n1 { label="fused job"; style=solid;
                n2 [label="clean for each of days"];
              }
              n3 [label="report"];
              i0 [label="file", shape=oval];
              n0 -> n2 [label="4.00 kB moved"];
              n2 -> n3;
              i0 -> n0;
            }
            """);
  }

  @Test
  void mermaid() throws IOException {
    assertThat(GraphMermaid.render(SampleGraphs.parse(NESTED)))
        .isEqualTo(
            """
            flowchart TD
              n0["load<br>1.20 s"]
              subgraph n1["fused job"]
                n2["clean for each of days"]
              end
              n3["report"]
              i0(["file"])
              n0 -->|"4.00 kB moved"| n2
              n2 --> n3
              i0 --> n0
            """);
  }

  @Test
  void conditionsStatesLoopsAndAxesAreMarked() throws IOException {
    Graph graph = SampleGraphs.parse(CONTROLLED);
    assertThat(GraphText.render(graph))
        .isEqualTo(
            """
            walk
              seed  [waits]
              sound
              fit for each of days <- previous tuned along days (first seed)
              tuned for each of days <- fit, when sound  [loops until next, limit 9]
                next <- fit
              best <- optional tuned along days
            """);
    assertThat(GraphDot.render(graph))
        .endsWith(
            """
              n4 -> n4 [label="next round", style=bold, constraint=false];
              n0 -> n2 [label="first"];
              n2 -> n4;
              n1 -> n4 [label="when", style=dashed];
              n4 -> n5 [label="optional along days"];
              n4 -> n2 [label="previous along days", style=bold, constraint=false];
            }
            """);
    assertThat(GraphMermaid.render(graph).lines().map(String::strip).toList())
        .containsAtLeast(
            "subgraph n3[\"tuned for each of days<br>loops until next, limit 9\"]",
            "n1 -.->|\"when\"| n4",
            "n4 ==>|\"previous along days\"| n2");
  }

  @Test
  void anyNameStaysText() {
    assertThat(GraphText.render(AWKWARD).lines().count()).isEqualTo(2);
    assertThat(GraphDot.render(AWKWARD))
        .contains("n0 [label=\"\\\"]; <b>&amp;lt;\\\\N\\\\u000a`end`\"];");
    assertThat(GraphMermaid.render(AWKWARD))
        .contains("n0[\"#34;#93;#59; #60;b#62;#38;lt#59;#92;N#92;u000a#96;end#96;\"]");
  }
}
