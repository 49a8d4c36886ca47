package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.ignite.Messages.PassId;
import dev.goose.ignite.Messages.Request;
import dev.goose.internal.execute.Pass;
import dev.goose.internal.execute.WorkerPass;
import dev.goose.internal.storage.LruCache;
import dev.goose.internal.storage.MachineLimits;
import dev.goose.internal.storage.RunFolder;
import dev.goose.internal.storage.StorageOptions;
import dev.goose.plan.WorkerSpec;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs for any driver in its cluster, and holds their results until told to free them. It is
 * what {@code goose worker} starts.
 */
public final class Worker implements AutoCloseable {
  private static final int MOST_PASSES_REMEMBERED = 1_000;

  /**
   * What a worker offers, and where it keeps files.
   *
   * @param spec its name in reports, and its slots, memory, GPUs and labels
   * @param scratch the folder for its files and the drivers' jars
   * @param storageBudget the bytes that its files should stay under, or {@link Long#MAX_VALUE}
   */
  public record Options(WorkerSpec spec, Path scratch, long storageBudget) {}

  private final Options options;
  private final boolean trial;
  private final Semaphore slots;
  private final MachineLimits allowance;
  private final RunFolder jarFolder;
  private final JarCache jars;
  private final CompletableFuture<Node> node = new CompletableFuture<>();

  /** Held while a pass is opened, which may run the user's static initialisers. */
  private final Object opening = new Object();

  private final CountDownLatch stopped = new CountDownLatch(1);

  /** It is added to and taken from under this object's monitor. */
  private final Map<UUID, WorkerRun> runs = new ConcurrentHashMap<>();

  /** The passes that have ended, as the end of one can overtake the work that would open it. */
  private final LruCache<PassId, PassId> over = new LruCache<>(MOST_PASSES_REMEMBERED);

  Worker(Network network, Options options, boolean trial) {
    this.options = options;
    this.trial = trial;
    slots = new Semaphore(options.spec().cores(), true);
    jarFolder = Node.folderIn(options.scratch());
    jars = new JarCache(jarFolder.path(), trial);
    allowance = MachineLimits.ofWorker(options.spec().cores(), options.spec().memory());
    var offer =
        new Messages.Offer(
            options.spec(),
            options.storageBudget(),
            trial,
            Path.of("").toAbsolutePath().toString(),
            Charset.defaultCharset().name());
    try {
      var settings = new NodeSettings(network, options.scratch(), offer, trial, Duration.ZERO);
      Node joined = new Node(settings, this::handle);
      joined.watch((id, other) -> {}, this::forget);
      var unused = joined.dropped.thenRun(stopped::countDown);
      node.complete(joined);
    } catch (RuntimeException e) {
      node.completeExceptionally(e);
      jarFolder.delete();
      allowance.close();
      throw e;
    }
  }

  /**
   * Joins a cluster. It waits for the network's peers for as long as it takes, unless it is one of
   * them or there are none, when it may start the cluster itself.
   *
   * @throws GooseException if it cannot listen, or is refused
   */
  public static Worker start(Network network, Options options) {
    return new Worker(network, options, false);
  }

  /**
   * Waits until this is closed.
   *
   * @throws GooseException if the cluster drops it first
   */
  public void awaitStop() throws InterruptedException {
    stopped.await();
    if (node.join().dropped.isDone()) {
      throw new GooseException("The cluster dropped this worker, which had been silent too long");
    }
  }

  /** Leaves the cluster, whose drivers compute again what they need of its values. */
  @Override
  public void close() {
    node.join().close();
    abandon(take(run -> true));
    jarFolder.delete();
    allowance.close();
    stopped.countDown();
  }

  private Object handle(Request<?> request) {
    if (request instanceof Messages.Work work) {
      return work(work);
    } else if (request instanceof Messages.Reclaim reclaim) {
      WorkerRun run = runs.get(reclaim.run());
      Shift shift = run == null ? null : run.shifts.get(reclaim.work());
      return shift == null ? new Messages.Declined(List.of()) : shift.reclaim();
    } else if (request instanceof Messages.End end) {
      return end(end);
    } else if (request instanceof Messages.Download<?> download) {
      WorkerRun run = runs.get(download.run());
      return Depot.serve(run == null ? null : run.depot, download);
    } else if (request instanceof Messages.Free free) {
      WorkerRun run = runs.get(free.run());
      if (run != null) {
        run.depot.free(free.ids());
      }
      return diskBytes();
    } else if (request instanceof Messages.Install install) {
      return jars.install(install);
    } else if (request instanceof Messages.JarChunk chunk) {
      jars.receive(chunk);
    } else if (request instanceof Messages.Halt halt) {
      WorkerRun run = noteOver(halt.pass(), false);
      if (run != null) {
        run.halt(halt.pass());
      }
    }
    return new Messages.Nothing();
  }

  private Messages.Reply work(Messages.Work work) {
    Messages.Open open = work.open();
    if (open != null && !open(work.pass(), open)) {
      return new Messages.NotInstalled();
    }
    WorkerRun run;
    WorkerPass outpost;
    synchronized (this) {
      run = runs.get(work.pass().run());
      if (run == null) {
        throw new GooseException("Worker '" + options.spec().name() + "' has closed this run");
      }
      outpost = over.find(work.pass()) == null ? run.outpostFor(work.pass(), open) : null;
    }
    run.depot.free(work.free());
    return outpost == null ? new Messages.Declined(List.of()) : new Shift(run, outpost).run(work);
  }

  /**
   * Makes this JVM as a pass's tasks expect it, and opens its run. It needs the program for that.
   */
  private boolean open(PassId pass, Messages.Open open) {
    String name = options.spec().name();
    synchronized (opening) {
      if (over.find(pass) != null) {
        return true;
      }
      WorkerRun run = runs.get(pass.run());
      List<WorkerRun> others = runs.values().stream().filter(other -> other != run).toList();
      WorkerState.adopt(
          open.state(), others.stream().flatMap(other -> other.states().stream()).toList(), name);
      Predicate<WorkerStatics> inUse =
          own -> others.stream().anyMatch(other -> other.statics() == own);
      if (run != null) {
        var changed = open.state().staticsChangedSince(run.state);
        WorkerState.refuseStatic(run.statics().adopt(changed, inUse.test(run.statics())), name);
        run.state = open.state();
        return true;
      }
      JarCache.Installed installed = jars.take(open.program());
      if (installed == null) {
        return false;
      }
      WorkerStatics statics = installed.code().statics;
      String differing = statics.adopt(open.state().statics(), inUse.test(statics));
      if (differing != null) {
        installed = jars.reload(installed); // Earlier runs may have left it so.
        differing = installed.code().statics.adopt(open.state().statics(), false);
      }
      if (differing != null || !admit(pass, open, installed)) {
        installed.release();
      }
      WorkerState.refuseStatic(differing, name);
      return true;
    }
  }

  /** Opens a run, unless it or its driver has meanwhile ended. */
  private synchronized boolean admit(
      PassId pass, Messages.Open open, JarCache.Installed installed) {
    boolean live = over.find(pass) == null && node.join().sees(open.driver());
    if (live) {
      runs.put(pass.run(), new WorkerRun(pass.run(), open, siteFor(open), installed));
    }
    return live;
  }

  private Messages.Ended end(Messages.End end) {
    WorkerRun run = noteOver(end.pass(), end.closing());
    Messages.Measures measures = null;
    String fault = null;
    if (run != null) {
      run.depot.free(end.free());
      measures = run.end(end.pass());
      fault = end.closing() ? run.close() : null;
    }
    return new Messages.Ended(measures, diskBytes(), fault);
  }

  private synchronized @Nullable WorkerRun noteOver(PassId pass, boolean closing) {
    over.get(pass, same -> same);
    return closing ? runs.remove(pass.run()) : runs.get(pass.run());
  }

  private WorkerRun.Site siteFor(Messages.Open open) {
    Path scratch = trial ? Path.of(open.scratch()) : options.scratch().toAbsolutePath().normalize();
    long budget = Math.min(options.storageBudget(), open.brief().storageBudget());
    var storage = new StorageOptions(scratch, scratch, budget, open.brief().pruning(), true);
    return new WorkerRun.Site(options.spec().name(), node.join(), slots, storage, this::diskBytes);
  }

  private long diskBytes() {
    return runs.values().stream().mapToLong(WorkerRun::diskBytes).sum();
  }

  /** Frees what a node that has gone left here, away from the thread that tracks membership. */
  private void forget(UUID gone) {
    Runnable forgetting =
        () -> {
          abandon(take(run -> run.driver.equals(gone)));
          jars.forget(gone);
        };
    new Thread(forgetting, "goose-forget").start();
  }

  private synchronized List<WorkerRun> take(Predicate<WorkerRun> which) {
    List<WorkerRun> taken = new ArrayList<>(runs.values());
    taken.removeIf(which.negate());
    runs.values().removeAll(taken);
    return taken;
  }

  /** Closes runs whose driver will not, after giving their tasks a moment to stop. */
  private static void abandon(List<WorkerRun> orphans) {
    orphans.forEach(WorkerRun::halt);
    Waiting.until(
        () -> orphans.stream().allMatch(WorkerRun::isIdle), Duration.ofMillis(Pass.GRACE_MILLIS));
    for (WorkerRun run : orphans) {
      String fault = run.close();
      if (fault != null) {
        Node.LOG.log(System.Logger.Level.WARNING, fault);
      }
    }
  }
}
