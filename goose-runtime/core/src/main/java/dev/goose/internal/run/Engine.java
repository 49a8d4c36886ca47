package dev.goose.internal.run;

import dev.goose.Run;
import dev.goose.internal.storage.Leases;
import dev.goose.internal.storage.MachineLimits;
import dev.goose.plan.WorkerSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What outlives a run: the settings, and the runs that are open. */
public final class Engine {
  /** What reports call this machine. */
  public static final String WORKER = "local";

  public final Settings settings;

  /** What requested outputs hold. */
  public final Leases outputs = new Leases();

  /** The warnings that have been given, each of which is given once. */
  final Set<String> warned = ConcurrentHashMap.newKeySet();

  private final MachineLimits allowance;
  private final Set<Run<?>> open = new HashSet<>();

  /** Ends runs and saves history on Ctrl-C, or if a program exits without closing its Goose. */
  private final Thread onExit = new Thread(this::shutDown, "goose-exit");

  private boolean closed;

  public Engine(Settings settings, WorkerSpec machine) {
    this.settings = settings;
    allowance = MachineLimits.ofGoose(machine.cores(), machine.memory());
    try {
      Runtime.getRuntime().addShutdownHook(onExit);
    } catch (IllegalStateException e) {
      // The JVM is already exiting, and the caller is one of its hooks.
    }
  }

  /** Finds the logger only when there is something to say, as that slows a program's start. */
  static System.Logger log() {
    return System.getLogger("dev.goose");
  }

  public synchronized void opened(Run<?> run) {
    if (closed) {
      throw new IllegalStateException("This Goose is closed");
    }
    open.add(run);
  }

  public synchronized void closed(Run<?> run) {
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
    List<Run<?>> runs;
    synchronized (this) {
      closed = true;
      runs = List.copyOf(open);
    }
    runs.forEach(Run::cancel);
    RuntimeException failure = null;
    for (Run<?> run : runs) {
      try {
        run.close();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    settings.executor().close();
    outputs.close();
    allowance.close();
    if (settings.history() != null) {
      settings.history().close();
    }
    if (failure != null) {
      throw failure;
    }
  }
}
