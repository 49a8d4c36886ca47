package dev.goose.internal.history.store;

import dev.goose.history.Store;
import dev.goose.history.StoreUrl;
import dev.goose.history.TaskStatistics;
import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.history.ExecutionRow;
import dev.goose.internal.history.Sample;
import dev.goose.internal.http.Messages;
import dev.goose.internal.http.ServiceClient;
import dev.goose.internal.http.ServiceException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A store that a TESS keeps. More rows than one request may hold go in several, each all or none;
 * after a failure, sending them all again adds only those that are missing.
 */
public final class HttpStore implements Store {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private final StoreUrl url;
  private final ServiceClient tess;

  private HttpStore(StoreUrl url) {
    this.url = url;
    this.tess = new ServiceClient(url.address(), TIMEOUT);
  }

  public static HttpStore open(StoreUrl url) {
    try {
      return new HttpStore(url);
    } catch (IllegalArgumentException e) {
      throw url.failure(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public int add(List<ExecutionRow> rows) {
    return send(rows, false);
  }

  @Override
  public int importRows(List<ExecutionRow> rows) {
    return send(rows, true);
  }

  private int send(List<ExecutionRow> rows, boolean imported) {
    int added = 0;
    int sent = 0;
    for (List<ExecutionRow> batch : batches(rows, TessRequests.MAX_ITEMS)) {
      var request = new TessRequests.AddRequest(batch, imported);
      try {
        added +=
            tess.post(
                "/v1/executions", request.toJson(), Messages.field("added", JsonCursor::count));
      } catch (ServiceException e) {
        throw url.failure(
            sent == 0
                ? e.getMessage()
                : "%s. It has %d of the %d rows; send them all again, and each will count once"
                    .formatted(e.getMessage(), sent, rows.size()));
      }
      sent += batch.size();
    }
    return added;
  }

  @Override
  public void rollUp() {
    post("/v1/roll-ups", Map.of(), in -> in.parser().skipChildren());
  }

  @Override
  public Map<String, TaskStatistics> statistics() {
    return new TreeMap<>(post("/v1/statistics", Map.of(), TessReplies.STATISTICS));
  }

  @Override
  public Map<String, TaskStatistics> statistics(Collection<String> tasks) {
    return byTask("/v1/statistics", tasks, TessRequests.MAX_ITEMS, TessReplies.STATISTICS);
  }

  @Override
  public Map<String, Sample> samples(Collection<String> tasks) {
    return byTask("/v1/samples", tasks, TessRequests.MAX_SAMPLED, TessReplies.SAMPLES);
  }

  @Override
  public void close() {}

  private <T> Map<String, T> byTask(
      String path, Collection<String> tasks, int most, JsonCursor.Reader<Map<String, T>> reader) {
    Map<String, T> found = new HashMap<>();
    for (List<String> batch : batches(List.copyOf(tasks), most)) {
      found.putAll(post(path, TessRequests.naming(batch), reader));
    }
    return found;
  }

  private <T> T post(String path, Object message, JsonCursor.Reader<T> reader) {
    try {
      return tess.post(path, message, reader);
    } catch (ServiceException e) {
      throw url.failure(e.getMessage());
    }
  }

  private static <T> List<List<T>> batches(List<T> items, int most) {
    List<List<T>> batches = new ArrayList<>();
    for (int from = 0; from < items.size(); from += most) {
      batches.add(items.subList(from, Math.min(items.size(), from + most)));
    }
    return batches;
  }
}
