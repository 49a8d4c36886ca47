package dev.goose.server;

import dev.goose.cost.Call;
import dev.goose.history.Store;
import dev.goose.internal.history.store.TessReplies;
import dev.goose.internal.history.store.TessRequests;
import dev.goose.internal.http.Messages;
import dev.goose.internal.json.JsonOutput;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The statistics service. An execution is committed before it is acknowledged, and reaches look-ups
 * with the next roll-up.
 */
final class Tess implements Service {
  /** As many as a store has connections. */
  private static final int CONCURRENCY = 8;

  private static final long ROLL_UP_SECONDS = 1;
  private static final long CLOSE_SECONDS = 10;
  private static final System.Logger LOG = System.getLogger(Tess.class.getName());

  private final Store store;
  private final Counter added;
  private final Counter repeated;
  private final ScheduledExecutorService background =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "goose-roll-up"));
  private volatile boolean up = true;

  Tess(Store store, MeterRegistry meters) {
    this.store = store;
    added = meters.counter("goose.executions", "outcome", "added");
    repeated = meters.counter("goose.executions", "outcome", "repeated");
    Future<?> unused =
        background.scheduleWithFixedDelay(
            this::rollUpPeriodically, 0, ROLL_UP_SECONDS, TimeUnit.SECONDS);
  }

  @Override
  public String name() {
    return "TESS";
  }

  @Override
  public int concurrency() {
    return CONCURRENCY;
  }

  @Override
  public Map<String, Function<byte[], byte[]>> operations() {
    return Map.of(
        "/v1/executions", this::executions,
        "/v1/roll-ups", this::rollUp,
        "/v1/statistics", this::statistics,
        "/v1/estimates", this::estimates,
        "/v1/samples", this::samples);
  }

  private byte[] executions(byte[] body) {
    TessRequests.AddRequest request = Messages.read(body, TessRequests.AddRequest::read);
    int fresh = request.imported() ? store.importRows(request.rows()) : store.add(request.rows());
    int known = request.rows().size() - fresh;
    added.increment(fresh);
    repeated.increment(known);
    record Receipt(int added, int repeated) {}
    return JsonOutput.toBytes(new Receipt(fresh, known));
  }

  private byte[] rollUp(byte[] ignored) {
    store.rollUp();
    return JsonOutput.toBytes(Map.of());
  }

  private byte[] statistics(byte[] body) {
    Optional<List<String>> tasks = Messages.read(body, TessRequests::readTasks);
    return JsonOutput.toBytes(
        TessReplies.statistics(tasks.map(store::statistics).orElseGet(store::statistics)));
  }

  private byte[] estimates(byte[] body) {
    List<Call> calls = Messages.read(body, TessRequests::readCalls);
    Set<String> tasks = calls.stream().map(Call::task).collect(Collectors.toSet());
    return JsonOutput.toBytes(TessReplies.estimates(calls, store.lookUp(tasks)));
  }

  private byte[] samples(byte[] body) {
    return JsonOutput.toBytes(
        TessReplies.samples(store.samples(Messages.read(body, TessRequests::readSampledTasks))));
  }

  /** Rolls up, which also shows whether the database can be used. Only changes are logged. */
  private void rollUpPeriodically() {
    try {
      store.rollUp();
      if (!up) {
        LOG.log(System.Logger.Level.INFO, "the history can be used again");
      }
      up = true;
    } catch (RuntimeException e) {
      if (up) {
        LOG.log(System.Logger.Level.WARNING, "the roll-up failed: " + e.getMessage());
      }
      up = false;
    }
  }

  @Override
  public boolean isUp() {
    return up;
  }

  /** Rows that are not yet rolled up are safe in the store, for whoever opens it next. */
  @Override
  public void close() {
    background.shutdown();
    try {
      background.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
