package dev.goose.server;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Locale;

/** A client that holds every reply, and every request that succeeds, to the OpenAPI document. */
final class Api {
  static final ObjectMapper JSON = new ObjectMapper();
  static final HttpClient CLIENT = HttpClient.newHttpClient();

  /** Two chains of a second a task, which join. Single quotes stand for double ones. */
  static final String GRAPH =
      """
      {'version': 1, 'id': 'g', 'nodes': [
        {'id': 'a', 'outputs': ['v'], 'cost': {'time': 1}},
        {'id': 'b', 'inputs': ['v'], 'outputs': ['v'], 'cost': {'time': 1}},
        {'id': 'c', 'outputs': ['v'], 'cost': {'time': 1}},
        {'id': 'd', 'inputs': ['v'], 'outputs': ['v'], 'cost': {'time': 1}},
        {'id': 'e', 'inputs': ['b', 'd'], 'cost': {'time': 1}}],
       'edges': [{'from': 'a', 'to': 'b'}, {'from': 'c', 'to': 'd'}, {'from': 'b', 'to': 'e'},
        {'from': 'd', 'to': 'e', 'input': 1}]}
      """
          .replace('\n', ' ');

  private static final String DOCUMENT = "classpath:dev/goose/server/openapi.json";
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          registry ->
              registry.schemaIdResolvers(
                  ids ->
                      ids.mapPrefix(
                          "classpath:dev/goose/server/graph",
                          "classpath:dev/goose/graph/format/graph")));

  record Reply(int status, JsonNode body, HttpResponse<String> raw) {
    String text(String pointer) {
      return body.at(pointer).asText();
    }

    double number(String pointer) {
      return body.requiredAt(pointer).asDouble();
    }
  }

  private final URI url;

  Api(Services services) {
    url = services.url();
  }

  static JsonNode document() throws IOException {
    return JSON.readTree(Services.class.getResourceAsStream("openapi.json"));
  }

  /** Returns a request to plan {@link #GRAPH} on two workers, with some more fields. */
  static String planning(String more) {
    return "{'graph': " + GRAPH + ", 'cluster': {'workers': 2, 'overhead': 0.5}" + more + "}";
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(url.resolve(path));
  }

  Reply get(String path) throws IOException, InterruptedException {
    return send(request(path));
  }

  Reply post(String path, String quoted) throws IOException, InterruptedException {
    String json = quoted.replace('\'', '"');
    Reply reply =
        send(
            request(path)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(json)));
    if (reply.status() == 200) {
      String operation = "/paths/" + escape(path) + "/post";
      check(operation + "/requestBody/content/application~1json/schema", JSON.readTree(json));
    }
    return reply;
  }

  Reply send(HttpRequest.Builder builder) throws IOException, InterruptedException {
    HttpRequest request = builder.build();
    HttpResponse<String> raw = CLIENT.send(request, BodyHandlers.ofString());
    String type = raw.headers().firstValue("Content-Type").orElseThrow().split(";", -1)[0];
    JsonNode body =
        type.endsWith("json") ? JSON.readTree(raw.body()) : JSON.valueToTree(raw.body());
    String response =
        "/paths/%s/%s/responses/%s"
            .formatted(
                escape(request.uri().getPath()),
                request.method().toLowerCase(Locale.ROOT),
                raw.statusCode());
    boolean problem = raw.statusCode() >= 400 && document().at(response).isMissingNode();
    check(
        (problem ? "/components/responses/Problem" : response)
            + "/content/"
            + escape(type)
            + "/schema",
        body);
    return new Reply(raw.statusCode(), body, raw);
  }

  private static void check(String pointer, JsonNode value) throws IOException {
    assertWithMessage(pointer).that(document().at(pointer).isObject()).isTrue();
    assertThat(SCHEMAS.getSchema(SchemaLocation.of(DOCUMENT + "#" + pointer)).validate(value))
        .isEmpty();
  }

  private static String escape(String name) {
    return name.replace("/", "~1");
  }
}
