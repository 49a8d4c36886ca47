package dev.goose;

import dev.goose.cost.CostAnnotator;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.history.History;
import dev.goose.internal.dispatch.Backend;
import dev.goose.internal.dispatch.LocalBackend;
import dev.goose.internal.dispatch.ThreadExecutor;
import dev.goose.internal.events.ListenerAdapter;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.remote.driver.RemoteBackend;
import dev.goose.internal.run.Engine;
import dev.goose.internal.run.PipelineRun;
import dev.goose.internal.run.ProgressBar;
import dev.goose.internal.run.Settings;
import dev.goose.internal.stage.Window;
import dev.goose.internal.storage.StorageOptions;
import dev.goose.optimise.Objective;
import dev.goose.optimise.Optimiser;
import dev.goose.optimise.Passes;
import dev.goose.optimise.PlanOptimiser;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import dev.goose.report.RunListener;
import dev.goose.spi.Executor;
import dev.goose.spi.LocalExecutor;
import dev.goose.spi.RemoteExecutor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs flows. One instance serves any number of runs, from any threads, and they share its cores.
 *
 * <pre>{@code
 * try (Goose goose = Goose.local()) {
 *   var flow = MomentumGraph.of(new Momentum.Inputs(file, 12, 26));
 *   String report = goose.run(flow, MomentumGraph.REPORT);
 * }
 * }</pre>
 *
 * <p>A run throws {@link TaskFailedException} if a task that it needs fails, and {@link
 * java.util.concurrent.CancellationException} if it is cancelled or its thread is interrupted.
 */
public final class Goose implements AutoCloseable {
  private final Engine engine;

  private Goose(Engine engine) {
    this.engine = engine;
  }

  /** Returns one that uses every core of this machine, and the default history. */
  public static Goose local() {
    return builder().build();
  }

  /** Returns one that runs on an executor such as a cluster, which it closes when it does. */
  public static Goose on(Executor executor) {
    return builder().executor(executor).build();
  }

  /** Returns the folder of cached results that is used unless the builder names another. */
  public static Path defaultCache() {
    String named = System.getenv("GOOSE_CACHE");
    return named == null || named.isBlank() ? Path.of(".goose", "cache") : Path.of(named);
  }

  /** Starts from the settings of {@link #local()}. */
  public static Builder builder() {
    return new Builder();
  }

  /** Runs exactly what one output needs, and returns it. */
  public <P, T> T run(Flow<P> flow, Output<P, T> output) {
    return runOnce(flow, List.of(output)).get(output);
  }

  /** Runs what several outputs need in one pass; with none, runs everything. */
  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only copied.
  public final <P> Results<P> run(Flow<P> flow, Output<P, ?>... outputs) {
    return runOnce(flow, List.of(outputs));
  }

  /**
   * Opens a lazy run, and runs nothing yet.
   *
   * @param expected the outputs that will be asked for; with none, every final output
   */
  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only copied.
  public final <P> Run<P> open(Flow<P> flow, Output<P, ?>... expected) {
    return new Run<>(new PipelineRun(engine, flow, List.of(expected), true));
  }

  /**
   * Makes the next run compute some tasks again, and whatever rests on their results, though it is
   * cached. Use it when they read something that has changed, and that GOOSE cannot see.
   *
   * @param outputs those of the tasks; with none, every task of the flow
   * @throws java.io.UncheckedIOException if the cache cannot be written
   */
  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only copied.
  public final <P> void refresh(Flow<P> flow, Output<P, ?>... outputs) {
    engine.refresh(flow.blueprint(), List.of(outputs));
  }

  /** Returns the workers that runs are planned for, with the overhead as measured so far. */
  public Cluster cluster() {
    return engine.settings.backend().cluster();
  }

  /** Cancels and closes the runs that are still open, and writes what is left of the history. */
  @Override
  public void close() {
    engine.close();
  }

  private <P> Results<P> runOnce(Flow<P> flow, List<Output<P, ?>> outputs) {
    PipelineRun run = new PipelineRun(engine, flow, outputs, false);
    try (run) {
      run.computeExpected();
      return new Results<>(run);
    }
  }

  /** Chooses how flows are run. It refuses a bad setting at once. */
  public static final class Builder {
    private int threads = Runtime.getRuntime().availableProcessors();
    private long memory = Runtime.getRuntime().maxMemory();
    private int gpus;
    private List<String> labels = List.of();
    private Function<WorkerSpec, Backend> backend =
        machine -> LocalBackend.on(new ThreadExecutor(machine));
    private @Nullable Supplier<History> history = History::openDefault;
    private @Nullable CostAnnotator costs;
    private Optimiser optimiser = Optimiser.standard(Objective.MAKESPAN);
    private final List<RunListener> listeners = new ArrayList<>();
    private int mostCallsInAStage = Window.mostCallsIn(Runtime.getRuntime().maxMemory());
    private long mostHeldBytes = Runtime.getRuntime().maxMemory() / 16;
    private boolean progressBar = true;
    private Duration backOff = Duration.ofMillis(100);
    private boolean keepGoing;
    private Path scratch = Path.of(".goose", "scratch");
    private Path outputs = Path.of("goose-outputs");
    private long storageBudget = StorageOptions.UNLIMITED;
    private boolean caching = true;
    private @Nullable Path cache;
    private long cacheLimit = 10_000_000_000L;
    private boolean pruning = true;
    private boolean ordering = true;
    private double spillChance;

    private Builder() {}

    /** Runs this many tasks at once, and gives tables as many threads. The default is the cores. */
    public Builder threads(int threads) {
      require(threads >= 1, "threads must be at least 1", threads);
      this.threads = threads;
      return this;
    }

    /** Runs every task on the thread that asks, for a debugger. Timeouts are then off. */
    public Builder onCallingThread() {
      backend = LocalBackend::onCallingThread;
      return this;
    }

    /** Runs tasks on an executor such as a cluster, not this machine. The Goose will close it. */
    public Builder executor(Executor executor) {
      backend =
          machine ->
              executor instanceof LocalExecutor local
                  ? LocalBackend.on(local)
                  : new RemoteBackend((RemoteExecutor) executor);
      return this;
    }

    /**
     * Shares this many bytes among tasks that declare memory. The default is the heap's limit. If
     * it is set, tables also use no more than this outside the heap.
     */
    public Builder memory(long bytes) {
      require(bytes >= 0, "memory must not be negative", bytes);
      memory = bytes;
      return this;
    }

    /** Shares this many GPUs among tasks that declare them. The default is none. */
    public Builder gpus(int gpus) {
      require(gpus >= 0, "gpus must not be negative", gpus);
      this.gpus = gpus;
      return this;
    }

    /** Gives this machine the labels that tasks may require. */
    public Builder labels(String... labels) {
      this.labels = List.of(labels);
      return this;
    }

    /**
     * Keeps history at a JDBC URL or a TESS's, instead of {@code GOOSE_STORE} or {@code .goose/}.
     */
    public Builder store(String url) {
      history = () -> History.open(url);
      return this;
    }

    /** Neither reads nor writes history. */
    public Builder withoutHistory() {
      history = null;
      return this;
    }

    /** Takes from this source the costs that history does not know. */
    public Builder costs(CostAnnotator fallback) {
      costs = fallback;
      return this;
    }

    /** Plans for the least time, as by default, or for the least storage. */
    public Builder objective(Objective objective) {
      return optimiser(Optimiser.standard(objective));
    }

    /** Plans with an optimiser of the caller's own. */
    public Builder optimiser(Optimiser optimiser) {
      this.optimiser = optimiser;
      return this;
    }

    /** Tells a listener about every run, besides any given before. */
    public Builder listener(RunListener listener) {
      listeners.add(listener);
      return this;
    }

    /** Draws no progress bar, even on a terminal. */
    public Builder withoutProgressBar() {
      progressBar = false;
      return this;
    }

    /**
     * Pauses this long before a first retry, and twice as long each time. The default is 100 ms.
     */
    public Builder backOff(Duration first) {
      require(!first.isNegative(), "the back-off must not be negative", first);
      backOff = first;
      return this;
    }

    /**
     * Lets all that does not rest on a failure finish, and be cached, before the run throws with
     * {@linkplain TaskFailedException#failures() every failure}.
     */
    public Builder keepGoing() {
      keepGoing = true;
      return this;
    }

    /** Makes intermediate files under this folder. The default is {@code .goose/scratch}. */
    public Builder scratch(Path folder) {
      scratch = folder;
      return this;
    }

    /** Moves the files of requested outputs under this folder, by default {@code goose-outputs}. */
    public Builder outputs(Path folder) {
      outputs = folder;
      return this;
    }

    /**
     * Holds back tasks that write files, to keep each run's scratch files under this many bytes.
     */
    public Builder storageBudget(long bytes) {
      require(bytes > 0, "the storage budget must be above 0", bytes);
      storageBudget = bytes;
      return this;
    }

    /**
     * Keeps cached results in this folder, instead of {@code GOOSE_CACHE} or {@code .goose/cache}.
     * The workers of a cluster must see it at the same path.
     */
    public Builder cache(Path folder) {
      cache = folder;
      return this;
    }

    /** Evicts the cached results used longest ago, past this many bytes. The default is 10 GB. */
    public Builder cacheLimit(long bytes) {
      require(bytes > 0, "the cache's limit must be above 0", bytes);
      cacheLimit = bytes;
      return this;
    }

    /** Neither reads nor writes cached results. */
    public Builder withoutCache() {
      caching = false;
      return this;
    }

    /** Keeps every file and large value until its run ends, to compare with or to look at. */
    public Builder withoutPruning() {
      pruning = false;
      return this;
    }

    /** Runs tasks unfused, first come, first served, to compare with. */
    public Builder withoutOrdering() {
      ordering = false;
      PlanOptimiser unchanged = (plan, cluster) -> plan;
      return optimiser(unchanged);
    }

    /** Makes a job of each task, in the usual order, to compare with. */
    public Builder withoutFusion() {
      return optimiser(Passes.depthFirstOrder());
    }

    /** Lets a test reach with a few keys what otherwise takes a hundred thousand. */
    Builder mostCallsInAStage(int calls) {
      mostCallsInAStage = calls;
      return this;
    }

    /** Lets a test spill values of any size, each time with some chance, though there is room. */
    Builder spillChance(double chance) {
      spillChance = chance;
      return this;
    }

    /** Lets a test stream small values that the cache's keys rest on. */
    Builder mostHeldBytes(long bytes) {
      mostHeldBytes = bytes;
      return this;
    }

    /** Returns a new instance, which the caller must close. */
    public Goose build() {
      var machine = new WorkerSpec(Engine.WORKER, threads, memory, gpus, labels, 1, 0, false);
      var storage =
          new StorageOptions(
              scratch.toAbsolutePath().normalize(),
              outputs.toAbsolutePath().normalize(),
              storageBudget,
              pruning,
              ordering,
              spillChance);
      List<RunListener> watchers = new ArrayList<>(listeners);
      if (progressBar && ProgressBar.hasTerminal()) {
        watchers.add(new ProgressBar(System.err));
      }
      Path cacheFolder = (cache == null ? defaultCache() : cache).toAbsolutePath().normalize();
      return new Goose(
          new Engine(
              new Settings(
                  history == null ? null : history.get(),
                  costs,
                  optimiser,
                  mostCallsInAStage,
                  backend.apply(machine),
                  storage,
                  caching,
                  cacheLimit,
                  mostHeldBytes,
                  new RunContext.Options(backOff, cacheFolder, !listeners.isEmpty(), keepGoing),
                  watchers.stream().map(ListenerAdapter::new).toList()),
              machine));
    }

    private static void require(boolean holds, String rule, Object found) {
      if (!holds) {
        throw new IllegalArgumentException("In Goose.builder(), " + rule + ", but is " + found);
      }
    }
  }
}
