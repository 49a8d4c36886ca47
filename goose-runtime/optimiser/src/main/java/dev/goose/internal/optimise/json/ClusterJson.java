package dev.goose.internal.optimise.json;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.internal.json.CursorDeserialiser;
import dev.goose.internal.json.CursorDeserialiser.Amount;
import dev.goose.internal.json.JsonInput;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cluster's fields in another document. One that is written and read back is equal. */
public final class ClusterJson {
  @JsonDeserialize(using = Amount.class)
  double overhead = 0.01;

  double bandwidth = Double.POSITIVE_INFINITY;
  boolean locality;

  @JsonDeserialize(using = Workers.class)
  @Nullable List<PoolJson> workers;

  private ClusterJson() {}

  /** Returns a cluster's fields, to be written. */
  public static ClusterJson of(Cluster cluster) {
    ClusterJson json = new ClusterJson();
    json.overhead = cluster.overheadSeconds();
    json.bandwidth = cluster.bytesPerSecond();
    json.locality = cluster.locality();
    json.workers = cluster.pools().stream().map(PoolJson::new).toList();
    return json;
  }

  /** Reads a cluster, whose workers may be just a number of those that each run any one job. */
  public static Cluster read(JsonCursor in) throws IOException {
    int line = in.line();
    ClusterJson json = JsonInput.read(in, "a cluster", ClusterJson.class);
    List<PoolJson> pools = JsonCursor.required(json.workers, line, "a cluster", "workers");
    return new Cluster(
        pools.stream().map(PoolJson::toPool).toList(),
        json.overhead,
        json.bandwidth,
        json.locality);
  }

  private static final class PoolJson {
    String name = "worker";
    int count = 1;
    int cores = 1;

    /** Null if it is unlimited. */
    @Nullable Long memory;

    int gpus;
    String[] labels = {};

    @JsonDeserialize(using = Amount.class)
    double speed = 1;

    @JsonDeserialize(using = Amount.class)
    double price = 1;

    boolean universal;

    @SuppressWarnings("UnusedMethod") // Databind calls it.
    PoolJson() {}

    PoolJson(Cluster.Pool pool) {
      WorkerSpec spec = pool.spec();
      name = spec.name();
      count = pool.count();
      cores = spec.cores();
      memory = spec.memory() == Long.MAX_VALUE ? null : spec.memory();
      gpus = spec.gpus();
      labels = spec.labels().toArray(String[]::new);
      speed = spec.speed();
      price = spec.price();
      universal = spec.universal();
    }

    Cluster.Pool toPool() {
      long bytes = memory == null ? Long.MAX_VALUE : memory;
      return new Cluster.Pool(
          new WorkerSpec(name, cores, bytes, gpus, List.of(labels), speed, price, universal),
          count);
    }
  }

  private static final class Workers extends CursorDeserialiser<List<PoolJson>> {
    Workers() {
      super(in -> pools(in).stream().map(PoolJson::new).toList());
    }

    /** Makes each pool as soon as it is read, so that a refusal names its line. */
    private static List<Cluster.Pool> pools(JsonCursor in) throws IOException {
      return in.parser().hasToken(JsonToken.START_ARRAY)
          ? in.list(
              () -> JsonInput.read(in, "a kind of worker", PoolJson.class).toPool(),
              Cluster.MAX_POOLS)
          : List.of(new Cluster.Pool(WorkerSpec.universal(1), in.count()));
    }
  }
}
