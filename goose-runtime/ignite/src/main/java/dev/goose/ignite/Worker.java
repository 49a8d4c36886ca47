package dev.goose.ignite;

import dev.goose.execute.Pass;
import dev.goose.ignite.Messages.Request;
import dev.goose.plan.WorkerSpec;
import dev.goose.program.Program;
import dev.goose.storage.RunFolder;
import dev.goose.storage.StorageOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Runs jobs for any driver in its cluster, and holds their results until told to free them. */
public final class Worker implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger("dev.goose");
  private static final int MOST_PROGRAMS = 16;

  /**
   * What a worker offers, and where it keeps files.
   *
   * @param spec its name in reports, and its slots, memory, GPUs and labels
   * @param storageBudget the bytes that its files should stay under, or {@link Long#MAX_VALUE}
   */
  public record Options(WorkerSpec spec, Path scratch, long storageBudget) {}

  private final Options options;
  private final Semaphore slots;
  private final RunFolder jarFolder;
  private final JarCache jars;
  private final Map<UUID, WorkerRun> runs = new ConcurrentHashMap<>();
  private final Map<UUID, Program> programs = new LinkedHashMap<>(16, 0.75f, true);
  private final CompletableFuture<Node> node = new CompletableFuture<>();

  private volatile boolean closed;

  private Worker(Options options) throws IOException {
    this.options = options;
    slots = new Semaphore(options.spec().cores(), true);
    jarFolder = RunFolder.create(options.scratch());
    jars = new JarCache(jarFolder.path());
  }

  /** Joins a cluster, or starts one for drivers and other workers to join. */
  public static Worker start(Network network, Options options) {
    Worker worker;
    try {
      worker = new Worker(options);
    } catch (IOException e) {
      throw new UncheckedIOException("Could not make a folder in " + options.scratch(), e);
    }
    try {
      var offer = new Messages.Offer(Messages.PROTOCOL, options.spec(), options.storageBudget());
      Node node = Node.start(network, options.scratch(), offer, worker::handle);
      node.watch((joined, unused) -> {}, worker::forget);
      worker.node.complete(node);
      return worker;
    } catch (RuntimeException e) {
      worker.node.completeExceptionally(e);
      worker.jarFolder.delete();
      throw e;
    }
  }

  /** Waits until this is closed, or is dropped by its cluster for having been silent too long. */
  public void awaitStop() throws InterruptedException {
    node.join().awaitStop();
  }

  /** Returns whether it stopped without having been closed. */
  public boolean wasDropped() {
    return !closed;
  }

  /** Leaves the cluster, whose drivers compute again what they need of its values. */
  @Override
  public void close() {
    closed = true;
    node.join().close();
    List.copyOf(runs.keySet()).forEach(this::closeQuietly);
    jarFolder.delete();
  }

  private Object handle(Request<?> request) {
    if (request instanceof Messages.Jars wanted) {
      return jars.lacking(wanted.hashes());
    } else if (request instanceof Messages.JarChunk chunk) {
      jars.receive(chunk);
    } else if (request instanceof Messages.Open open) {
      runs.computeIfAbsent(open.run(), unused -> newRun(open)).open(open);
    } else if (request instanceof Messages.Close close) {
      close(close.run());
    } else if (request instanceof Messages.RunRequest<?> about) {
      WorkerRun run = runs.get(about.run());
      if (run == null) {
        throw new IllegalStateException(
            "Worker '" + options.spec().name() + "' has closed this run");
      }
      return run.handle(about);
    }
    return new Messages.Nothing();
  }

  private WorkerRun newRun(Messages.Open open) {
    JarCache.Code code = jars.code(open.classPath());
    Pass.Brief brief = (Pass.Brief) Objects.requireNonNull(code.codec().decode(open.brief()));
    Path scratch = options.scratch().toAbsolutePath().normalize();
    long budget = Math.min(options.storageBudget(), brief.storageBudget());
    var storage = new StorageOptions(scratch, scratch, budget, brief.pruning(), true);
    var site =
        new WorkerRun.Site(options.spec().name(), node.join(), slots, storage, this::diskBytes);
    return new WorkerRun(open, site, code, program(open, code), brief);
  }

  private synchronized Program program(Messages.Open open, JarCache.Code code) {
    Program program =
        programs.computeIfAbsent(
            open.sourceId(),
            unused ->
                ((Pass.Source) Objects.requireNonNull(code.codec().decode(open.source())))
                    .compile());
    if (programs.size() > MOST_PROGRAMS) {
      programs.remove(programs.keySet().iterator().next());
    }
    return program;
  }

  private long diskBytes() {
    return runs.values().stream().mapToLong(WorkerRun::diskBytes).sum();
  }

  /** Frees the runs of a node that has gone, away from the thread that tracks membership. */
  private void forget(UUID gone) {
    runs.forEach(
        (id, run) -> {
          if (run.driver.equals(gone)) {
            new Thread(() -> closeQuietly(id), "goose-forget").start();
          }
        });
  }

  private void closeQuietly(UUID run) {
    try {
      close(run);
    } catch (IllegalStateException e) {
      LOG.log(System.Logger.Level.WARNING, e.getMessage());
    }
  }

  private void close(UUID id) {
    WorkerRun run = runs.remove(id);
    if (run != null) {
      run.close();
    }
  }
}
