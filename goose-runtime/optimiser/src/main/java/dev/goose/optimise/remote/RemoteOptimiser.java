package dev.goose.optimise.remote;

import dev.goose.graph.Graph;
import dev.goose.internal.graph.format.GraphReader;
import dev.goose.internal.http.Messages;
import dev.goose.internal.http.ServiceClient;
import dev.goose.internal.http.ServiceException;
import dev.goose.internal.optimise.json.ClusterJson;
import dev.goose.internal.plan.simulate.Simulation;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Asks a GEOS for plans.
 *
 * <pre>{@code
 * Goose.builder().optimiser(RemoteOptimiser.at("http://127.0.0.1:7433")).build()
 * }</pre>
 *
 * <p>A plan is used only if it is the same computation, and the workers can run it. If not, or if
 * GEOS is down or slow, this warns through {@link System.Logger} and plans locally, and does not
 * ask again for half a minute. Thread-safe.
 */
public final class RemoteOptimiser implements PlanOptimiser {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration REST = Duration.ofSeconds(30);

  private final ServiceClient geos;
  private final Objective objective;
  private final AtomicBoolean failing = new AtomicBoolean();
  private volatile long restsUntil = System.nanoTime();

  private RemoteOptimiser(ServiceClient geos, Objective objective) {
    this.geos = geos;
    this.objective = objective;
  }

  /** Returns an optimiser for the least time, which waits five seconds at most for a plan. */
  public static RemoteOptimiser at(String url) {
    return at(url, Objective.MAKESPAN, DEFAULT_TIMEOUT);
  }

  /**
   * Returns an optimiser with another objective or patience.
   *
   * @throws IllegalArgumentException unless the URL is a plain one for HTTP or HTTPS
   */
  public static RemoteOptimiser at(String url, Objective objective, Duration timeout) {
    return new RemoteOptimiser(new ServiceClient(url, timeout), objective);
  }

  @Override
  public Plan optimise(Plan plan, Cluster cluster) {
    if (plan.graph().tasks() > 1 && System.nanoTime() - restsUntil >= 0) {
      try {
        Plan planned = ask(plan, cluster);
        failing.set(false);
        return planned;
      } catch (ServiceException | IllegalArgumentException e) {
        // An interrupt is the run's own, and says nothing of GEOS.
        if (!Thread.currentThread().isInterrupted()) {
          rest(e);
        }
      }
    }
    return Optimiser.standard(objective).optimise(plan, cluster);
  }

  @Override
  public String name() {
    return "GEOS at " + geos;
  }

  private record Request(Graph graph, ClusterJson cluster, String objective, String prefer) {}

  private Plan ask(Plan plan, Cluster cluster) throws ServiceException {
    // A run's estimates know each call's key and parameters, which TESS is not told.
    Request request =
        new Request(
            plan.toGraph(),
            ClusterJson.of(cluster),
            objective.name().toLowerCase(Locale.ROOT),
            /* prefer= */ "graph");
    Graph optimised =
        geos.post("/v1/plans", request, Messages.field("optimised", GraphReader::read));
    Plan checked = plan.rearrangedAs(optimised);
    Simulation.of(checked, cluster); // Refuses a job that no worker can run.
    return checked;
  }

  private void rest(Exception reason) {
    restsUntil = System.nanoTime() + REST.toNanos();
    if (!failing.getAndSet(true)) {
      System.getLogger(RemoteOptimiser.class.getName())
          .log(
              System.Logger.Level.WARNING,
              "cannot use " + name() + ": " + reason.getMessage() + ". Planning locally.");
    }
  }
}
