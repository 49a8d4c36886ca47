package dev.goose.benchmarks.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.benchmarks.planning.Shape;
import dev.goose.history.Store;
import dev.goose.history.TaskStatistics;
import dev.goose.internal.json.JsonOutput;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Keeps both services busy, and checks their answers, their memory and their counts. */
public final class Load {
  private static final int CLIENTS = 32;
  private static final int SECONDS = 60;
  private static final int SECONDS_BETWEEN_HEAPS = 10;
  private static final int MOST_ROUNDS = 2_000;
  private static final int BATCH = 20;
  private static final int TASKS = 50;
  private static final int OK = 200;
  private static final int BROKEN = 0;
  private static final Set<Integer> CLEAR = Set.of(OK, 429, 503);

  private final URI url;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final byte[] planning =
      JsonOutput.toBytes(Overheads.planning(Shape.MAP_REDUCE.graph(201, true)));
  private final Map<Integer, Long> statuses = new ConcurrentHashMap<>();
  private final LongAdder acknowledged = new LongAdder();
  private volatile boolean over;

  /** Prepares a load for services in this JVM, whose heap is the one that is measured. */
  public Load(URI url) {
    this.url = url;
  }

  /** Runs the load, prints its figures, and throws if a request failed or a count is wrong. */
  public void run(Store store) throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    List<Future<Integer>> clients =
        IntStream.range(0, CLIENTS)
            .mapToObj(client -> threads.submit(() -> rounds(client)))
            .toList();
    threads.shutdown();
    List<Long> heaps = new ArrayList<>();
    while (heaps.size() < SECONDS / SECONDS_BETWEEN_HEAPS) {
      TimeUnit.SECONDS.sleep(SECONDS_BETWEEN_HEAPS);
      System.gc();
      heaps.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
    }
    over = true;
    int rounds = 0;
    for (Future<Integer> client : clients) {
      rounds += client.get();
    }
    store.rollUp();
    long counted = store.statistics().values().stream().mapToLong(TaskStatistics::calls).sum();
    System.out.printf(
        "%d clients, %d s, %d rounds; replies by status: %s (target: only 200, 429 and 503)%n",
        CLIENTS, SECONDS, rounds, new TreeMap<>(statuses));
    System.out.printf(
        "Heap in MiB after a collection, every %d s: %s (target: steady)%n",
        SECONDS_BETWEEN_HEAPS, heaps);
    System.out.printf(
        "Executions: %d acknowledged, %d counted (target: equal)%n", acknowledged.sum(), counted);
    if (!CLEAR.containsAll(statuses.keySet()) || counted != acknowledged.sum()) {
      throw new IllegalStateException("the services missed a target");
    }
  }

  /** Each round sends a batch twice, as after a lost reply, and makes one look-up of each kind. */
  private int rounds(int client) throws InterruptedException {
    int round = 0;
    for (; round < MOST_ROUNDS && !over; round++) {
      String task = "task" + (client + round) % TASKS;
      String row = "{\"id\": \"%s-%s-%s\", \"task\": \"%s\", \"inputBytes\": %s, \"seconds\": %s}";
      List<String> rows = new ArrayList<>();
      for (int i = 1; i <= BATCH; i++) {
        rows.add(row.formatted(client, round, i, task, i * 1000, i));
      }
      byte[] batch = ("{\"executions\": " + rows + "}").getBytes(UTF_8);
      boolean first = post("/v1/executions", batch);
      if (post("/v1/executions", batch) || first) {
        acknowledged.add(BATCH);
      }
      post("/v1/statistics", "{}".getBytes(UTF_8));
      post("/v1/estimates", ("{\"calls\": [{\"task\": \"" + task + "\"}]}").getBytes(UTF_8));
      post("/v1/plans", planning);
    }
    return round;
  }

  private boolean post(String path, byte[] body) throws InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(url.resolve(path))
            .timeout(Duration.ofSeconds(20))
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofByteArray(body))
            .build();
    int status;
    try {
      status = http.send(request, BodyHandlers.discarding()).statusCode();
    } catch (IOException e) {
      status = BROKEN;
    }
    statuses.merge(status, 1L, Long::sum);
    return status == OK;
  }
}
