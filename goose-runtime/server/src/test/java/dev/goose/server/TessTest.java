package dev.goose.server;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import dev.goose.Goose;
import dev.goose.cost.Call;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import dev.goose.history.Execution;
import dev.goose.history.Measure;
import dev.goose.history.Store;
import dev.goose.history.StoreException;
import dev.goose.history.StoreUrl;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.store.JdbcStore;
import dev.goose.internal.history.store.TessRequests;
import dev.goose.optimise.remote.RemoteOptimiser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TessTest {
  @TempDir static Path folder;
  private static Store database;
  private static Services services;
  private static Api api;

  @BeforeAll
  static void start() throws IOException {
    database = Store.open(StoreUrl.of("jdbc:sqlite:" + folder.resolve("history.db")));
    services = Services.builder().tess(database).geos(database).start(Listener.loopback(0));
    api = new Api(services);
  }

  @AfterAll
  static void stop() {
    services.close();
    database.close();
  }

  @Test
  void anExecutionThatIsSentTwiceCountsOnceAndIsRolledUpUnasked() throws Exception {
    String batch =
        """
        {'executions': [{'id': 'p1', 'task': 'parse', 'seconds': 2, 'peakMemoryBytes': 100},
         {'id': 'p2', 'task': 'parse', 'seconds': 4}, {'id': 'p3', 'task': 'parse', 'failed': true}]}
        """;
    assertThat(api.post("/v1/executions", batch).number("/added")).isEqualTo(3);
    assertThat(api.post("/v1/executions", batch).number("/repeated")).isEqualTo(3);

    for (int wait = 0; wait < 500 && database.statistics(List.of("parse")).isEmpty(); wait++) {
      Thread.sleep(20);
    }
    Api.Reply reply = api.post("/v1/statistics", "{'tasks': ['parse', 'unheard of']}");
    assertThat(reply.body().get("statistics")).hasSize(1);
    assertThat(reply.number("/statistics/parse/calls")).isEqualTo(2);
    assertThat(reply.number("/statistics/parse/failures")).isEqualTo(1);
    assertThat(reply.number("/statistics/parse/meanSeconds")).isEqualTo(3);
    assertThat(api.post("/v1/samples", "{'tasks': ['parse']}").text("/samples/parse")).isNotEmpty();
  }

  @Test
  void estimatesFollowTheInputAndLeaveOutWhatIsUnknown() throws Exception {
    String rows =
        IntStream.rangeClosed(1, 20)
            .mapToObj(
                i ->
                    "{'id': 's%s', 'task': 'sort', 'inputBytes': %s000, 'seconds': %s}"
                        .formatted(i, i, i))
            .collect(Collectors.joining(","));
    api.post("/v1/executions", "{'executions': [" + rows + "]}");
    api.post("/v1/roll-ups", "{}");

    Api.Reply reply =
        api.post(
            "/v1/estimates", "{'calls': [{'task': 'new'}, {'task': 'sort', 'inputBytes': 15500}]}");
    assertThat(reply.body().at("/estimates/0").toString()).isEqualTo("{\"task\":\"new\"}");
    assertThat(reply.number("/estimates/1/seconds")).isWithin(0.2).of(15.5);
  }

  @Test
  void geosTakesCostsFromHistoryUnlessTheGraphIsPreferred() throws Exception {
    api.post("/v1/executions", "{'executions': [{'id': 'e1', 'task': 'e', 'seconds': 100}]}");
    api.post("/v1/roll-ups", "{}");

    Api.Reply reply = api.post("/v1/plans", Api.planning(""));
    assertThat(reply.text("/history/status")).isEqualTo("consulted");
    assertThat(reply.number("/prediction/makespan")).isWithin(0.01).of(103);
    assertThat(
            api.post("/v1/plans", Api.planning(", 'prefer': 'graph'"))
                .number("/prediction/makespan"))
        .isEqualTo(4);
  }

  @Test
  void aStoreByUrlGivesWhatItsDatabaseDoes() {
    Call call = new Call("été/x", 5, OptionalLong.of(Long.MIN_VALUE + 1), Map.of("span", 1.5));
    Execution.Builder execution = Execution.builder(call).count(3);
    Arrays.stream(Measure.values())
        .forEach(measure -> execution.amount(measure, measure.name().length()));
    List<ExecutionRow> rows =
        IntStream.range(0, TessRequests.MAX_ITEMS + 1)
            .mapToObj(i -> new ExecutionRow("many" + i, "run", i, execution.build()))
            .toList();
    List<String> names = new ArrayList<>(IntStream.range(0, 1500).mapToObj(i -> "no" + i).toList());
    Collections.addAll(names, "", call.task());

    try (Store remote = Store.open(StoreUrl.of(services.url() + "/"))) {
      assertThat(remote.importRows(rows)).isEqualTo(rows.size());
      assertThat(remote.add(rows.subList(0, 5))).isEqualTo(0);
      remote.rollUp();
      assertThat(remote.statistics(names)).isEqualTo(database.statistics(names));
      assertThat(remote.statistics().get(call.task()).calls()).isEqualTo(3L * rows.size());
      assertThat(remote.lookUp(names).estimate(call))
          .isEqualTo(database.lookUp(names).estimate(call));
    }
    List<ExecutionRow> kept = new ArrayList<>();
    ((JdbcStore) database).export(kept::add);
    assertThat(kept).contains(rows.get(7));
  }

  @Test
  void aRunKeepsItsHistoryInTessAndIsPlannedByGeos() throws Exception {
    Blueprint.Builder<Object> builder = Blueprint.builder("Squares");
    Output<Object, List<Integer>> numbers = builder.input("numbers");
    Output<Object, ?> square =
        builder.task("square").each(numbers).returns(in -> in.<Integer>get(0) * in.<Integer>get(0));
    Output<Object, ?> negate =
        builder.task("negate").each(square).returns(in -> -in.<Integer>get(0));
    String url = services.url().toString();
    long before = plansServed();

    Goose.Builder settings = Goose.builder().store(url).optimiser(RemoteOptimiser.at(url));
    try (Goose goose = settings.scratch(folder.resolve("scratch")).build()) {
      assertThat((Object) goose.run(builder.build().bind(List.of(1, 2, 3)), negate))
          .isEqualTo(Map.of(1, -1, 2, -4, 3, -9));
    }
    assertThat(database.statistics().get("Squares.square").calls()).isEqualTo(3);
    assertThat(plansServed()).isGreaterThan(before);
  }

  private static long plansServed() throws Exception {
    Matcher count =
        Pattern.compile("goose_requests_seconds_count\\{path=\"/v1/plans\",status=\"200\"} (\\d+)")
            .matcher(api.get("/metrics").text(""));
    return count.find() ? Long.parseLong(count.group(1)) : 0;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'task': 'bad'}                               | /executions/1         | needs the field 'id'
          {'id': 'x', 'task': ''}                       | /executions/1/task    | 1 to 500 characters
          {'id': 'x', 'task': 'bad', 'seconds': -1}     | /executions/1/seconds | 'seconds' must be from 0
          {'id': 'x', 'task': 'bad', 'seconds': '1'}    | /executions/1/seconds | must be a number
          {'id': 'x', 'task': 'bad', 'secs': 1}         | /executions/1/secs    | 'secs' is not a field
          {'id': 'x', 'task': 'bad', 'count': 0}        | /executions/1         | stands for 1 to
          {'id': 'x', 'task': 'bad', 'id': 'y'}         | /executions/1/id      | Duplicate field
          """)
  void aBadExecutionIsNamedAndItsBatchIsNotKept(String row, String pointer, String detail)
      throws Exception {
    Api.Reply reply =
        api.post("/v1/executions", "{'executions': [{'id': 'ok', 'task': 'bad'}, " + row + "]}");

    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.text("/pointer")).isEqualTo(pointer);
    assertThat(reply.text("/detail")).contains(detail);
    database.rollUp();
    assertThat(database.statistics(List.of("bad"))).isEmpty();
  }

  @Test
  void tooManyNamesAreRefused() throws Exception {
    Api.Reply reply = api.post("/v1/statistics", "{'tasks': [" + "'a',".repeat(10_000) + "'a']}");
    assertThat(reply.text("/detail")).contains("at most 10000 items");
  }

  @Test
  void aUrlThatHoldsASecretIsRefusedAndNotQuoted() {
    StoreUrl url = StoreUrl.of("http://me:s3cret@" + services.url().getAuthority());
    String message = assertThrows(StoreException.class, () -> Store.open(url)).getMessage();
    assertThat(message).contains("GOOSE_TOKEN");
    assertThat(message).doesNotContain("s3cret");
  }

  @Test
  void everyDocumentedPathIsServed() throws Exception {
    assertThat(api.get("/openapi.json").body()).isEqualTo(Api.document());
    for (Map.Entry<String, JsonNode> path : Api.document().get("paths").properties()) {
      Api.Reply reply =
          path.getValue().has("get") ? api.get(path.getKey()) : api.post(path.getKey(), "{}");
      assertWithMessage(path.getKey()).that(reply.status()).isAnyOf(200, 400);
    }
    assertThat(api.get("/health").body().toString()).isEqualTo("{\"tess\":\"up\",\"geos\":\"up\"}");
  }
}
