package dev.goose.server;

import dev.goose.cost.CostAnnotator;
import dev.goose.history.Store;
import dev.goose.optimise.json.Catalogue;
import io.javalin.Javalin;
import io.javalin.util.JavalinException;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * TESS, GEOS or both, listening on one port.
 *
 * <pre>{@code
 * try (Store store = Store.open(StoreUrl.byDefault());
 *     Services services = Services.builder().tess(store).geos(store).start(Listener.loopback(0))) {
 *   URI url = services.url();
 * }
 * }</pre>
 */
public final class Services implements AutoCloseable {
  private final List<Service> services;
  private final Listener listener;
  private final PrometheusMeterRegistry meters;
  private final Routes routes;
  private final Javalin http;

  private Services(
      List<Service> services, Listener listener, Limits limits, PrometheusMeterRegistry meters) {
    this.services = services;
    this.listener = listener;
    this.meters = meters;
    routes = new Routes(services, listener, limits, meters);
    http =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              routes.addTo(config);
            });
  }

  /** Returns a builder that has neither service yet. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns where the services listen. */
  public URI url() {
    return URI.create("http://" + listener.authority(http.port()));
  }

  /** Answers the requests that were accepted, refuses others, and stops. It closes no store. */
  @Override
  public void close() {
    try {
      routes.drain();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      http.stop();
      services.forEach(Service::close);
      meters.close();
    }
  }

  /** Chooses the services. */
  public static final class Builder {
    private @Nullable Store store;
    private boolean geos;
    private @Nullable CostAnnotator history;
    private Catalogue catalogue = Catalogue.installed();
    private Limits limits = Limits.DEFAULT;

    private Builder() {}

    /** Serves TESS from a store. */
    public Builder tess(Store store) {
      this.store = store;
      return this;
    }

    /** Serves GEOS, with only the costs that requests bring. */
    public Builder geos() {
      geos = true;
      return this;
    }

    /** Serves GEOS, which looks up costs in a store, a TESS or any other source. */
    public Builder geos(CostAnnotator history) {
      this.history = history;
      return geos();
    }

    /** Sets the passes that requests may name, in place of those that are installed. */
    public Builder catalogue(Catalogue catalogue) {
      this.catalogue = catalogue;
      return this;
    }

    /** Sets limits other than {@link Limits#DEFAULT}. */
    public Builder limits(Limits limits) {
      this.limits = limits;
      return this;
    }

    /** Starts the services, and returns once they listen. */
    public Services start(Listener listener) throws IOException {
      if (store == null && !geos) {
        throw new IllegalStateException("choose TESS, GEOS or both");
      }
      PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
      new JvmMemoryMetrics().bindTo(meters);
      new JvmThreadMetrics().bindTo(meters);
      List<Service> chosen = new ArrayList<>();
      if (store != null) {
        chosen.add(new Tess(store, meters));
      }
      if (geos) {
        chosen.add(
            new Geos(catalogue, new TimedHistory(history, limits.history(), meters), limits));
      }
      Services started = new Services(chosen, listener, limits, meters);
      try {
        started.http.start(listener.address().getHostAddress(), listener.port());
        return started;
      } catch (JavalinException e) {
        started.close();
        throw new IOException("cannot listen on " + listener + ": " + e.getMessage(), e);
      }
    }
  }
}
