package dev.goose;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Value;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** What outlives a run: the settings, what has been compiled, and the runs that are open. */
final class Engine {
  /** What reports call this machine. */
  static final String WORKER = "local";

  final Settings settings;

  private final Map<Blueprint<?>, Map<List<Value>, SoftReference<Compiled>>> compiled =
      new WeakHashMap<>();
  private final Set<Run<?>> open = new HashSet<>();

  /** Ends runs and saves history on Ctrl-C, or if a program exits without closing its Goose. */
  private final Thread onExit = new Thread(this::shutDown, "goose-exit");

  private boolean closed;

  Engine(Settings settings) {
    this.settings = settings;
    try {
      Runtime.getRuntime().addShutdownHook(onExit);
    } catch (IllegalStateException e) {
      // The JVM is already exiting, and the caller is one of its hooks.
    }
  }

  Compiled compile(Blueprint<?> blueprint, List<Value> overridden) {
    synchronized (compiled) {
      var variants = compiled.computeIfAbsent(blueprint, unused -> new HashMap<>());
      SoftReference<Compiled> kept = variants.get(overridden);
      Compiled program = kept == null ? null : kept.get();
      if (program == null) {
        program = new Compiled(blueprint, overridden);
        variants.put(overridden, new SoftReference<>(program));
      }
      return program;
    }
  }

  synchronized void opened(Run<?> run) {
    if (closed) {
      throw new IllegalStateException("This Goose is closed");
    }
    open.add(run);
  }

  synchronized void closed(Run<?> run) {
    open.remove(run);
  }

  void close() {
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
    if (settings.history() != null) {
      settings.history().close();
    }
    if (failure != null) {
      throw failure;
    }
  }
}
