package dev.goose.internal.run;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import dev.goose.history.History;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.storage.Leases;
import dev.goose.internal.storage.MachineLimits;
import dev.goose.plan.WorkerSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What outlives a run: the settings, and the runs that are open. */
public final class Engine {
  static final System.Logger LOG = System.getLogger("dev.goose");

  /** What reports call this machine. */
  public static final String WORKER = "local";

  public final Settings settings;

  /** What requested outputs hold. */
  final Leases outputs = new Leases();

  /** The warnings that have been given, each of which is given once. */
  final Set<String> warned = ConcurrentHashMap.newKeySet();

  private final MachineLimits limits;
  private final Set<PipelineRun> open = new HashSet<>();

  /** Ends runs and saves history on Ctrl-C, or if a program exits without closing its Goose. */
  private final Thread onExit = new Thread(this::shutDown, "goose-exit");

  private boolean closed;

  public Engine(Settings settings, WorkerSpec machine) {
    this.settings = settings;
    limits = MachineLimits.ofGoose(machine.cores(), machine.memory());
    try {
      Runtime.getRuntime().addShutdownHook(onExit);
    } catch (IllegalStateException e) {
      // The JVM is already exiting, and the caller is one of its hooks.
    }
  }

  /** Makes the next run compute the tasks of some outputs again; with none, every task. */
  public void refresh(Blueprint<?> blueprint, List<? extends Output<?, ?>> outputs) {
    Program program = CompiledPipeline.of(blueprint, List.of()).program;
    List<Port> ports = outputs.stream().map(blueprint::find).map(program::result).toList();
    CachedPasses.refresh(program, ports, settings);
  }

  synchronized void opened(PipelineRun run) {
    if (closed) {
      throw new IllegalStateException("This Goose is closed");
    }
    open.add(run);
  }

  synchronized void closed(PipelineRun run) {
    open.remove(run);
  }

  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException e) {
      // The JVM is exiting, and shutting down twice does no harm.
    }
    shutDown();
  }

  private void shutDown() {
    List<PipelineRun> runs;
    boolean first;
    synchronized (this) {
      first = !closed;
      closed = true;
      runs = List.copyOf(open);
    }
    runs.forEach(PipelineRun::cancel);
    RuntimeException failure = null;
    for (PipelineRun run : runs) {
      try {
        run.close();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    // The executor may be anyone's, and its failure must not lose the history.
    History history = settings.history();
    try (history;
        outputs) {
      if (first) {
        settings.backend().close();
      }
    } finally {
      limits.close();
    }
    if (failure != null) {
      throw failure;
    }
  }
}
