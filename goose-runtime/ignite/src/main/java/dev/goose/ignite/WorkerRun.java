package dev.goose.ignite;

import dev.goose.ignite.Messages.PassId;
import dev.goose.ignite.Messages.Stored;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.execute.WorkerPass;
import dev.goose.internal.program.Program;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.storage.StorageOptions;
import dev.goose.internal.store.Handle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One run as a worker sees it: its code, its resources, its files and its values. Thread-safe. */
final class WorkerRun {
  /** What a run takes from its worker. */
  record Site(
      String name, Node node, Semaphore slots, StorageOptions storage, LongSupplier diskBytes) {}

  final UUID driver;
  final Site site;
  final Program program;
  final Codec codec;
  final Depot depot;

  /** The batches that are running, by the id of their work. */
  final Map<Long, Shift> shifts = new ConcurrentHashMap<>();

  private final UUID id;
  private final JarCache.Installed installed;
  private final ScratchSpace scratch;
  private final Notebook notebook = new Notebook();
  private final RunContext context;
  private final AtomicLong ids;
  private final Map<Long, CompletableFuture<Void>> arriving = new ConcurrentHashMap<>();

  /** The passes that are open: one, unless the end of another has been slow to come. */
  private final Map<PassId, WorkerPass> outposts = new ConcurrentHashMap<>();

  /** What its latest pass took for granted of this JVM. */
  volatile DriverState state;

  /** What {@link System#nanoTime} would have read when the run began, had it not paused. */
  private volatile long origin;

  /** Opens a run, which takes over a hold on its program. */
  WorkerRun(UUID id, Messages.Open open, Site site, JarCache.Installed installed) {
    this.id = id;
    this.site = site;
    this.installed = installed;
    driver = open.driver();
    state = open.state();
    program = installed.program();
    codec = installed.code().codec;
    ids = new AtomicLong(open.firstId());
    scratch = new ScratchSpace(site.storage(), site.name(), this::now);
    context =
        new RunContext(
            scratch,
            notebook,
            installed.code().loader,
            open.brief().backOff(),
            Path.of(open.brief().cacheFolder()),
            false);
    depot = new Depot(codec, scratch);
  }

  /** Returns a pass, which this starts if it is new. */
  WorkerPass outpostFor(PassId pass, Messages.@Nullable Open open) {
    return outposts.computeIfAbsent(
        pass,
        unused -> {
          origin = System.nanoTime() - (long) (Objects.requireNonNull(open).seconds() * 1e9);
          return new WorkerPass(program, context, open.brief(), site.slots());
        });
  }

  /** Returns what the run's tasks take for granted of this JVM, while it has a pass here. */
  List<DriverState> states() {
    return outposts.isEmpty() ? List.of() : List.of(state);
  }

  WorkerStatics statics() {
    return installed.code().statics;
  }

  void halt(PassId pass) {
    WorkerPass outpost = outposts.get(pass);
    if (outpost != null) {
      outpost.halt();
    }
  }

  void halt() {
    outposts.values().forEach(WorkerPass::halt);
  }

  boolean isIdle() {
    return outposts.values().stream().allMatch(WorkerPass::isIdle);
  }

  /** Ends a pass, and returns what it measured if it was open here. */
  Messages.@Nullable Measures end(PassId pass) {
    WorkerPass outpost = outposts.remove(pass);
    if (outpost == null) {
      return null;
    }
    outpost.end();
    Spans spans = Spans.of(outpost.spans(), origin);
    return new Messages.Measures(
        outpost.tallies(), spans, scratch.files(now()), scratch.passedBudget(), notebook.collect());
  }

  /** Closes the resources and deletes the files, and returns what went wrong, if anything did. */
  @Nullable String close() {
    try (context) {
      outposts.values().forEach(WorkerPass::end);
      notebook.close();
    } catch (IllegalStateException e) {
      return e.getMessage() + ", on " + site.name();
    } finally {
      installed.release();
    }
    return null;
  }

  long nextId() {
    return ids.getAndIncrement();
  }

  long diskBytes() {
    return scratch.bytes();
  }

  /**
   * Brings into the depot those values that are to be had, once however many threads ask, and
   * returns the bytes that came.
   */
  long bring(List<Stored> wanted, List<Messages.Parcel> enclosed, BooleanSupplier cancelled) {
    CompletableFuture<Void> own = new CompletableFuture<>();
    List<CompletableFuture<Void>> others = new ArrayList<>();
    List<Stored> claimed = new ArrayList<>();
    for (Stored stored : wanted) {
      if (!depot.has(stored.id())) {
        CompletableFuture<Void> other = arriving.putIfAbsent(stored.id(), own);
        if (other == null) {
          claimed.add(stored);
        } else {
          others.add(other);
        }
      }
    }
    Fetcher fetcher =
        new Fetcher(
            site.node(),
            id,
            codec,
            scratch,
            cancelled,
            (valueId, name, value, files) ->
                depot.put(
                    valueId,
                    Handle.of(value, files.isEmpty() ? null : scratch.claim(value, files, false)),
                    name));
    try {
      fetcher.fetch(claimed, enclosed);
    } finally {
      claimed.forEach(stored -> arriving.remove(stored.id()));
      own.complete(null);
    }
    if (others.isEmpty()) {
      return fetcher.bytes();
    }
    others.forEach(CompletableFuture::join);
    // The other thread may have given up, or known of fewer holders.
    List<Stored> rest = new ArrayList<>(wanted);
    rest.removeAll(new HashSet<>(claimed));
    return fetcher.bytes() + bring(rest, List.of(), cancelled);
  }

  private double now() {
    return (System.nanoTime() - origin) / 1e9;
  }
}
