package dev.goose.cli;

import dev.goose.history.Store;
import dev.goose.internal.http.ServiceClient;
import dev.goose.server.Limits;
import dev.goose.server.Listener;
import dev.goose.server.Services;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = "Serves TESS (statistics), GEOS (plans) or both over HTTP, until stopped.",
    footer = {
      "Without --store, TESS keeps $GOOSE_STORE or else .goose/history.db, and GEOS",
      "alone has no history. If $GOOSE_TOKEN is set, clients must send it."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServeCommand implements Callable<Integer> {
  enum Which {
    TESS,
    GEOS
  }

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "tess|geos", arity = "0..1", description = "Serve only this one.")
  @Nullable Which only;

  @Option(
      names = "--port",
      paramLabel = "N",
      defaultValue = "7433",
      description = "The port, or 0 for any that is free (default: ${DEFAULT-VALUE}).")
  int port;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      defaultValue = "127.0.0.1",
      description = "The address (default: ${DEFAULT-VALUE}). Any but loopback needs a token.")
  InetAddress host;

  @Mixin StoreOption storeOption;

  @Option(
      names = "--planning-limit",
      paramLabel = "TIME",
      converter = Converters.Seconds.class,
      description = "How long GEOS may plan for one request (default: 30s).")
  double planningSeconds = Limits.DEFAULT.planning().toSeconds();

  @Option(
      names = "--history-limit",
      paramLabel = "TIME",
      converter = Converters.Seconds.class,
      description = "How long GEOS waits for TESS (default: 2s).")
  double historySeconds = Limits.DEFAULT.history().toSeconds();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Listener listener = new Listener(host, port, ServiceClient.tokenFromEnvironment());
    Limits limits = Limits.DEFAULT.withTimes(duration(planningSeconds), duration(historySeconds));
    CountDownLatch asked = new CountDownLatch(1);
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    try (Store store = openStore();
        Services services = choose(store).limits(limits).start(listener)) {
      // The JVM ends when its hooks do, so this one waits for the resources above to close.
      Runnable stop =
          () -> {
            asked.countDown();
            stopped.join();
          };
      Runtime.getRuntime().addShutdownHook(new Thread(stop, "goose-stop"));
      PrintWriter out = spec.commandLine().getOut();
      out.printf("Serving %s at %s%n", only == null ? "TESS and GEOS" : only, services.url());
      out.flush();
      asked.await();
    } finally {
      stopped.complete(true);
    }
    return 0;
  }

  private @Nullable Store openStore() {
    if (only != Which.GEOS) {
      storeOption.requireDatabase();
    }
    return only == Which.GEOS && !storeOption.isGiven() ? null : storeOption.create();
  }

  private Services.Builder choose(@Nullable Store store) {
    Services.Builder services = Services.builder();
    if (store == null) {
      return services.geos();
    } else if (only == null) {
      return services.tess(store).geos(store);
    }
    return only == Which.TESS ? services.tess(store) : services.geos(store);
  }

  private static Duration duration(double seconds) {
    return Duration.ofNanos(Math.round(seconds * 1e9));
  }
}
