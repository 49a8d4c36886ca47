package dev.goose.benchmarks;

import dev.goose.benchmarks.services.Load;
import dev.goose.benchmarks.services.Overheads;
import dev.goose.history.Store;
import dev.goose.history.StoreUrl;
import dev.goose.server.Listener;
import dev.goose.server.Services;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Starts TESS and GEOS on loopback, over SQLite in a temporary folder. It times calls over HTTP
 * beside the same work in process or, given {@code load}, keeps 32 clients busy for a minute.
 */
public final class ServicesBenchmark {
  private ServicesBenchmark() {}

  public static void main(String[] args) throws Exception {
    if (args.length > 0 && !List.of(args).equals(List.of("load"))) {
      throw new IllegalArgumentException("usage: Services [load]");
    }
    Path folder = Files.createTempDirectory("goose-services");
    Path file = folder.resolve("history.db");
    try (Store store = Store.open(StoreUrl.of("jdbc:sqlite:" + file));
        Services services =
            Services.builder().tess(store).geos(store).start(Listener.loopback(0))) {
      if (args.length > 0) {
        new Load(services.url()).run(store);
      } else {
        Overheads.ofShapes(services.url());
        Overheads.ofLookUp(store, services.url());
        Overheads.ofPlan(store, services.url());
      }
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }
}
