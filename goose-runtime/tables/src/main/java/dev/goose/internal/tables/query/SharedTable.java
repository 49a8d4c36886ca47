package dev.goose.internal.tables.query;

import dev.goose.internal.storage.DeferredTime;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.MachineLimits;
import dev.goose.internal.storage.WorkLog;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that a task has returned, and the lease on it. With one reader to come it is transparent.
 * With several, they may share a {@link SharedScan}. Otherwise the first to run a query has the
 * rows stored, with the columns that {@link ColumnUse} predicts, unless {@link StoreOrRecompute}
 * finds reading again cheaper. A requested table is stored at once.
 *
 * <p>Stored rows only save work: a reader that needs other columns, or comes after the lease is
 * freed, computes them from the plan. So the files that the plan reads are held to the end, but the
 * stored tables that it reads only until its own rows are stored.
 */
public final class SharedTable extends Lease {
  /** Smaller files are read too soon for one reader to wait for another. */
  public static final long LEAST_BYTES_TO_WAIT = 8_000_000;

  /** A reader waits for the others for a small part of the time that a scan would take. */
  private static final double NANOS_OF_WAIT_A_BYTE = 0.03;

  private static final long SHORTEST_WAIT = TimeUnit.MILLISECONDS.toNanos(3);
  private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(1);

  private final Plan plan;
  private final List<Term.Field> visible;
  private final Demand demand;
  private final boolean mayKeep;
  private final WorkLog log;
  private final List<Lease> files;
  private final SharedScan sharedScan;
  private final AtomicReference<@Nullable Lease> upstream = new AtomicReference<>();
  private final Queue<StoredRows> held = new ConcurrentLinkedQueue<>();
  private final ReentrantLock storing = new ReentrantLock();
  private volatile @Nullable StoreOrRecompute decision;
  private volatile @Nullable StoredRows stored;
  private volatile boolean freed;

  /** Whether a reader has needed a column that was not stored. It is guarded by the lock. */
  private boolean missedColumn;

  private SharedTable(
      Plan plan,
      Schema schema,
      Demand demand,
      boolean mayKeep,
      WorkLog log,
      List<Lease> files,
      List<Lease> parts) {
    super(parts);
    this.plan = plan;
    this.demand = demand;
    this.mayKeep = mayKeep;
    this.log = log;
    this.files = files;
    Set<String> view = Objects.requireNonNullElse(demand.view(), schema.names());
    visible = schema.fields().stream().filter(field -> view.contains(field.name())).toList();
    sharedScan = new SharedScan(plan, demand.readers(), this::storeGroups);
  }

  public static SharedTable of(
      Plan plan, Schema schema, Demand demand, List<Lease> sources, WorkLog log) {
    if (demand.requested()) {
      SharedTable share = new SharedTable(plan, schema, demand, true, log, List.of(), List.of());
      share.store(share.visible);
      log.freeWithOwner(share);
      return share;
    }
    List<Lease> files = sources.stream().filter(lease -> !(lease instanceof SharedTable)).toList();
    // An earlier run's output is stored already.
    if (demand.readers() < 2 || (plan instanceof Plan.Shared whole && whole.share().isOutput())) {
      return new SharedTable(plan, schema, demand, false, log, files, sources);
    }
    SharedTable share = new SharedTable(plan, schema, demand, true, log, files, files);
    share.upstream.set(Lease.over(sources));
    log.freeWithRun(share);
    return share;
  }

  WorkLog log() {
    return log;
  }

  boolean isOutput() {
    return demand.requested();
  }

  boolean mayKeep() {
    return mayKeep;
  }

  /** Returns the leases that a table built on this one must hold. */
  public List<Lease> leases() {
    return freed ? List.of() : Stream.concat(Stream.of(this), files.stream()).toList();
  }

  /** Returns how to get the result of grouping this table, if one scan served all its readers. */
  Optional<Plan> readGroups(Plan.Group group) {
    if (!mayKeep
        || demand.requested()
        || !demand.together()
        || decision != null
        || freed
        || demand.readers() > MachineLimits.mostThreads()) {
      return Optional.empty();
    }
    double bytes = plan.inputBytes();
    long timeout = Math.min(LONGEST_WAIT, SHORTEST_WAIT + (long) (bytes * NANOS_OF_WAIT_A_BYTE));
    return bytes < LEAST_BYTES_TO_WAIT ? Optional.empty() : sharedScan.join(group, timeout);
  }

  /** Returns the stored rows with some columns, storing them if that is due, or else nothing. */
  Optional<Plan> read(Set<String> columns) {
    if (demand.requested()) {
      StoredRows rows = stored;
      if (rows == null) {
        throw new IllegalStateException(
            "The table '%s' was freed when its Goose closed. Read it before then, or write it to a file."
                .formatted(this));
      }
      return Optional.of(rows.scan());
    }
    if (!mayKeep || !Term.columns(visible).containsAll(columns)) {
      return Optional.empty();
    }
    sharedScan.abandon();
    lock();
    try {
      return freed ? Optional.empty() : kept(columns).map(StoredRows::scan);
    } finally {
      storing.unlock();
    }
  }

  /** Notes the time of a query that read this. */
  void noteQuery(double seconds) {
    StoreOrRecompute choice = decision;
    if (choice != null) {
      choice.charge(seconds);
    }
  }

  /** Charges time to the task that returned this, and returns false if its run may be over. */
  boolean chargeDefiner(double seconds) {
    boolean open = !freed;
    if (open) {
      log.charge(demand.task(), seconds);
    }
    return open;
  }

  @Override
  public String toString() {
    return demand.name();
  }

  @Override
  protected void free() {
    freed = true;
    StoreOrRecompute choice = decision;
    if (choice != null) {
      choice.remember();
    }
    dropRows();
    releaseUpstream();
  }

  private void lock() {
    long start = System.nanoTime();
    try {
      storing.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted while waiting for the table '" + this + "'");
    } finally {
      DeferredTime.add(System.nanoTime() - start);
    }
  }

  private Optional<StoredRows> kept(Set<String> columns) {
    StoreOrRecompute choice = decision;
    if (choice == null) {
      List<Term.Field> predicted = ColumnUse.among(visible, demand);
      List<Term.Field> fields =
          visible.stream()
              .filter(it -> predicted.contains(it) || columns.contains(it.name()))
              .toList();
      choice = new StoreOrRecompute(plan, fields, demand, log);
      decision = choice;
    }
    choice.read(columns);
    if (!choice.keeps()) {
      return Optional.empty();
    }
    StoredRows rows = stored;
    if (rows == null) {
      rows = store(choice.fields);
      choice.stored(rows.timings);
    }
    return rows.has(columns) ? Optional.of(rows) : afterMissedColumn(columns);
  }

  /** One query that lacks a column reads the source. A second has every column stored. */
  private Optional<StoredRows> afterMissedColumn(Set<String> columns) {
    String text =
        "Table %s is read again, for %s, which were not all kept".formatted(this, columns);
    log.explain(text, () -> text);
    if (missedColumn) {
      return Optional.of(store(visible));
    }
    missedColumn = true;
    return Optional.empty();
  }

  private StoredRows store(List<Term.Field> fields) {
    StoredRows rows = new StoredRows(new Query(plan, fields).onBehalfOf(this), demand.name());
    stored = rows;
    releaseUpstream();
    return hold(rows);
  }

  private StoredRows storeGroups(Plan groups, List<Term.Field> fields) {
    StoredRows rows =
        new StoredRows(new Query(groups, fields).onBehalfOf(this), "groups of " + this);
    String text = "Table %s is read once for the groups of all its readers".formatted(this);
    log.explain(text, () -> text);
    return hold(rows);
  }

  private StoredRows hold(StoredRows rows) {
    held.add(rows);
    // A cancelled run frees this without waiting for the query.
    if (freed) {
      dropRows();
    }
    return rows;
  }

  private void dropRows() {
    stored = null;
    for (StoredRows rows = held.poll(); rows != null; rows = held.poll()) {
      rows.close();
    }
  }

  private void releaseUpstream() {
    Lease lease = upstream.getAndSet(null);
    if (lease != null) {
      lease.release();
    }
  }
}
