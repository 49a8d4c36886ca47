package dev.goose.internal.remote.worker;

import dev.goose.internal.codec.Codec;
import dev.goose.internal.events.RunClock;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.execute.FinishedEffects;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.execute.Timeouts;
import dev.goose.internal.program.Program;
import dev.goose.internal.remote.protocol.DriverEnvironment;
import dev.goose.internal.remote.protocol.JobMessages.Stored;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Messages.PassId;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.internal.remote.protocol.ValueFetcher;
import dev.goose.internal.remote.protocol.ValueSender;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.storage.StorageOptions;
import dev.goose.internal.store.ValueKind;
import dev.goose.internal.store.ValueStore;
import dev.goose.report.StorageReport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One run as a worker sees it: its code, its resources, its files and its values. Thread-safe. */
final class WorkerRun {
  /** The most events that lazy values can add in one pass. */
  private static final int MOST_EVENTS = 100_000;

  /** What a run takes from its worker. */
  record Host(
      String name,
      Peers peers,
      Semaphore slots,
      Timeouts timeouts,
      LongSupplier diskBytes,
      Function<Messages.JobId, Mailbox> mailboxes,
      boolean sharesDisk) {}

  final String driver;
  final Host host;
  final Program program;
  final Codec codec;
  final RunContext context;
  final ValueStore values;
  final ValueSender sender;
  final OutputSender output;

  /** What its latest pass took for granted of this JVM. */
  volatile DriverEnvironment environment;

  final UUID id;
  private final ProgramCache.Installed installed;
  private final AtomicLong ids;
  private final List<RunEvent> unsentEvents = new ArrayList<>();
  private final Map<Long, CompletableFuture<Void>> arriving = new ConcurrentHashMap<>();
  private final Set<Long> abandonedAttempts = ConcurrentHashMap.newKeySet();

  /** The passes that are open: one, unless the end of another has been slow to come. */
  private final Map<PassId, WorkerPass> passes = new ConcurrentHashMap<>();

  /** Opens a run, which takes over a hold on its program. */
  WorkerRun(
      UUID id,
      Messages.OpenPass open,
      Host host,
      StorageOptions storage,
      ProgramCache.Installed installed) {
    this.id = id;
    this.host = host;
    this.installed = installed;
    driver = open.driver();
    environment = open.environment();
    program = installed.program();
    codec = installed.code().codec;
    ids = new AtomicLong(open.firstId());
    RunClock clock = new RunClock();
    // Nothing here outlives the run, since the driver has its own copy of each output.
    values = new ValueStore(new ScratchSpace(storage, host.name(), clock::seconds), null);
    sender = new ValueSender(codec, values);
    output = new OutputSender(host.name(), host.peers(), driver);
    context =
        new RunContext(
            open.pass().options(),
            values,
            clock,
            this::addEvent,
            installed.code().loader,
            new FinishedEffects(false),
            null);
  }

  /** Returns a pass, which this starts if it is new. */
  WorkerPass open(PassId pass, Messages.@Nullable OpenPass open) {
    return passes.computeIfAbsent(
        pass,
        unused -> {
          context.clock().resumeAt(Objects.requireNonNull(open).seconds());
          return new WorkerPass(program, context, codec, open.pass());
        });
  }

  @Nullable WorkerPass find(PassId pass) {
    return passes.get(pass);
  }

  Collection<WorkerPass> passes() {
    return passes.values();
  }

  WorkerStatics statics() {
    return installed.code().statics;
  }

  /** Ends a pass, and returns what was measured if it was open here. */
  List<RunEvent> end(PassId passId) {
    WorkerPass pass = passes.remove(passId);
    if (pass == null) {
      return List.of();
    }
    pass.end();
    output.flush();
    pass.context.publishMeasurements();
    StorageReport storage = values.usage(context.clock().seconds());
    synchronized (unsentEvents) {
      List<RunEvent> events = new ArrayList<>(unsentEvents);
      events.add(new RunEvent.StorageUsed(host.peers().address(), storage));
      unsentEvents.clear();
      return events;
    }
  }

  /** Closes the resources and deletes the files, and returns what went wrong, if anything did. */
  @Nullable String close() {
    try {
      TaskOutput.capture(this, () -> null, this::closeContext);
    } catch (IllegalStateException e) {
      return e.getMessage() + ", on " + host.name();
    } finally {
      installed.release();
    }
    return null;
  }

  long nextId() {
    return ids.getAndIncrement();
  }

  /** Returns the id by which the driver can ask whether an attempt is still running. */
  long watch(CompletableFuture<?> attempt) {
    long attemptId = nextId();
    abandonedAttempts.add(attemptId);
    var unused = attempt.whenComplete((result, fault) -> abandonedAttempts.remove(attemptId));
    return attemptId;
  }

  boolean isRunning(long attempt) {
    return abandonedAttempts.contains(attempt);
  }

  /**
   * Brings into the store those values that are to be had, once however many threads ask, and
   * returns the bytes that came.
   */
  long fetch(List<Stored> wanted, List<Messages.PackedValue> attached, BooleanSupplier cancelled) {
    CompletableFuture<Void> own = new CompletableFuture<>();
    List<CompletableFuture<Void>> others = new ArrayList<>();
    List<Stored> claimed = new ArrayList<>();
    for (Stored stored : wanted) {
      if (!values.has(stored.id())) {
        CompletableFuture<Void> other = arriving.putIfAbsent(stored.id(), own);
        if (other == null) {
          claimed.add(stored);
        } else {
          others.add(other);
        }
      }
    }
    ValueFetcher fetcher =
        new ValueFetcher(
            host.peers(),
            id,
            codec,
            values.scratch(),
            cancelled,
            (valueId, name, value, files) ->
                values.put(
                    valueId,
                    values.adopt(values.handleOf(value, files, false), ValueKind.neededSoon(name)),
                    name));
    try {
      fetcher.fetch(claimed, attached);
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
    return fetcher.bytes() + fetch(rest, List.of(), cancelled);
  }

  private void closeContext() {
    try (context) {
      passes.values().forEach(WorkerPass::end);
      sender.close();
    }
  }

  private void addEvent(RunEvent event) {
    synchronized (unsentEvents) {
      if (unsentEvents.size() < MOST_EVENTS || event instanceof RunEvent.AttemptsMeasured) {
        unsentEvents.add(event);
      }
    }
  }
}
