package dev.goose.internal.tables.query;

import dev.goose.internal.storage.DeferredTime;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.Term;
import dev.goose.tables.TableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Lets one scan serve all of a table's readers, if they run at once and each only aggregates it.
 * The first to ask waits a little for the rest, and the last computes all their groups in one
 * query. If one is late, asks for anything else, or the query fails, each runs its own query.
 * Thread-safe.
 */
public final class SharedScan {
  /** Each aggregate is computed for every reader's groups, so it must be a cheap one. */
  private static final Set<Operator> CHEAP =
      Set.of(
          Operator.COUNT_ROWS,
          Operator.COUNT,
          Operator.SUM,
          Operator.MEAN,
          Operator.MIN,
          Operator.MAX,
          Operator.VARIANCE,
          Operator.DEVIATION);

  private static final Term.Field SET = new Term.Field("grouping set", ColumnType.LONG, false);

  private final Plan plan;
  private final int readers;
  private final BiFunction<Plan, List<Term.Field>, StoredRows> store;
  private final CountDownLatch decided = new CountDownLatch(1);
  private final CountDownLatch finished = new CountDownLatch(1);

  // Guarded by this until it is decided, and then no longer changed.
  private final List<Plan.Group> groups = new ArrayList<>();
  private final Map<Term, Term.Field> results = new LinkedHashMap<>();

  private volatile @Nullable StoredRows rows;

  /** Takes what computes and stores some columns of a plan. */
  public SharedScan(Plan plan, int readers, BiFunction<Plan, List<Term.Field>, StoredRows> store) {
    this.plan = plan;
    this.readers = readers;
    this.store = store;
  }

  /** Returns a plan that reads a group's result, unless its reader must compute that itself. */
  public Optional<Plan> join(Plan.Group group, long timeoutNanos) {
    boolean last;
    synchronized (this) {
      if (decided.getCount() == 0 || !isCheap(group)) {
        abandon();
        return Optional.empty();
      }
      add(group);
      last = groups.size() == readers;
      if (last) {
        decided.countDown();
      }
    }
    if (last) {
      compute();
    } else {
      await(timeoutNanos);
    }
    return Optional.ofNullable(rows).map(stored -> resultOf(group, stored));
  }

  /** Has the waiting readers compute their own groups, unless all readers have arrived. */
  synchronized void abandon() {
    if (decided.getCount() > 0) {
      decided.countDown();
      finished.countDown();
    }
  }

  private void add(Plan.Group group) {
    groups.add(group);
    for (Term aggregate : group.aggregates().values()) {
      String name = aggregate + " #" + results.size();
      results.putIfAbsent(aggregate, new Term.Field(name, aggregate.type(), true));
    }
  }

  private void await(long timeoutNanos) {
    long start = System.nanoTime();
    try {
      if (!decided.await(timeoutNanos, TimeUnit.NANOSECONDS)) {
        abandon();
      }
      finished.await();
    } catch (InterruptedException e) {
      abandon();
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted while waiting for a table's other readers");
    } finally {
      DeferredTime.add(System.nanoTime() - start);
    }
  }

  private void compute() {
    Map<String, Term> aggregates = new LinkedHashMap<>();
    results.forEach((aggregate, result) -> aggregates.put(result.name(), aggregate));
    var all = new Plan.GroupingSets(plan, sets(), aggregates, SET.name());
    List<Term.Field> fields = new ArrayList<>(all.keys());
    fields.addAll(results.values());
    fields.add(SET);
    try {
      rows = store.apply(all, fields);
    } catch (TableException e) {
      // It may be the fault of one reader alone, which will meet it again by itself.
    } finally {
      finished.countDown();
    }
  }

  /** Grouping the rows of a set again changes none, and puts them in the reader's own order. */
  private Plan resultOf(Plan.Group group, StoredRows stored) {
    Term number = new Term.Literal(ColumnType.LONG, sets().indexOf(keysOf(group)));
    Term isOwn = Term.Call.of(Operator.EQUAL, ColumnType.BOOLEAN, List.of(SET, number));
    Map<String, Term> aggregates = new HashMap<>(group.aggregates());
    aggregates.replaceAll(
        (name, it) ->
            Term.Call.of(
                Operator.MIN, it.type(), List.of(Objects.requireNonNull(results.get(it)))));
    return new Plan.Group(new Plan.Filter(stored.scan(), List.of(isOwn)), group.keys(), aggregates);
  }

  private List<Set<Term.Field>> sets() {
    return groups.stream().map(SharedScan::keysOf).distinct().toList();
  }

  /** Readers' views may differ in whether a key is boxed. */
  private static Set<Term.Field> keysOf(Plan.Group group) {
    Set<Term.Field> keys = new LinkedHashSet<>();
    group.keys().forEach(key -> keys.add(new Term.Field(key.name(), key.type(), true)));
    return keys;
  }

  private static boolean isCheap(Plan.Group group) {
    return group.aggregates().values().stream()
        .allMatch(aggregate -> CHEAP.contains(((Term.Call) aggregate).operator()));
  }
}
