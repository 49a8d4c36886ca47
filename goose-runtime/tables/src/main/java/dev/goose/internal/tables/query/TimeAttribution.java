package dev.goose.internal.tables.query;

import dev.goose.internal.storage.DeferredTime;
import dev.goose.internal.tables.duckdb.Timings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Charges a query's time to the tasks that defined its operations. An operation was defined by the
 * task whose table is the nearest above it, or else by the reader. DuckDB's profile tells which
 * source a scan read, but of the rest only the kind, so operations of one kind share equally.
 */
final class TimeAttribution {
  private record Visit(Plan plan, Optional<SharedTable> definer) {}

  private final Optional<SharedTable> outermost;

  /** By a source, or by the name of a kind of operation. */
  private final Map<Object, List<Optional<SharedTable>>> definers = new HashMap<>();

  /**
   * Takes a plan as it was written.
   *
   * @param outermost the table that the query stores, if it does
   * @param computed whether the query computed a table, rather than read its stored rows
   */
  TimeAttribution(Plan plan, Optional<SharedTable> outermost, Predicate<SharedTable> computed) {
    this.outermost = outermost;
    Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Visit> visits = new ArrayDeque<>(List.of(new Visit(plan, outermost)));
    while (!visits.isEmpty()) {
      Visit visit = visits.pop();
      if (!seen.add(visit.plan)) {
        continue;
      }
      if (visit.plan instanceof Plan.GroupingSets) {
        definers.put(
            Timings.GROUP, new ArrayList<>(List.of(Optional.empty()))); // Charged to the readers.
        visits.add(new Visit(visit.plan.inputs().get(0), visit.definer));
      } else if (!(visit.plan instanceof Plan.Shared shared)) {
        for (Object kind : kinds(visit.plan)) {
          definers.computeIfAbsent(kind, unused -> new ArrayList<>()).add(visit.definer);
        }
        visit.plan.inputs().forEach(input -> visits.add(new Visit(input, visit.definer)));
      } else if (computed.test(shared.share())) {
        visits.add(new Visit(shared.input(), Optional.of(shared.share())));
      }
    }
  }

  /** Divides the time that the calling thread waited in proportion to the operations' times. */
  void charge(Timings timings, long nanos) {
    double total = timings.seconds();
    Map<SharedTable, Double> parts = new HashMap<>();
    for (Timings.Operation operation :
        total > 0 ? timings.operations() : List.<Timings.Operation>of()) {
      Object kind = operation.source() == null ? operation.name() : operation.source();
      List<Optional<SharedTable>> all = definers.getOrDefault(kind, List.of(outermost));
      double each = operation.seconds() / total / all.size();
      all.forEach(definer -> definer.ifPresent(share -> parts.merge(share, each, Double::sum)));
    }
    parts.forEach(
        (share, part) -> {
          if (share.chargeDefiner(part * nanos / 1e9)) {
            DeferredTime.add((long) (part * nanos));
          }
        });
  }

  /** Returns what a profile may show an operation as. Keeping the rows in order takes a sort. */
  private static List<Object> kinds(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return List.of(
          scan.source(), scan.source() instanceof ListSource ? Timings.LOAD : Timings.READ);
    } else if (plan instanceof Plan.Filter) {
      return List.of(Timings.FILTER);
    } else if (plan instanceof Plan.Project project) {
      return project.onlyCopies() ? List.of() : List.of(Timings.COMPUTE);
    } else if (plan instanceof Plan.Group || plan instanceof Plan.Distinct) {
      return List.of(Timings.GROUP, Timings.SORT);
    } else if (plan instanceof Plan.Sort) {
      return List.of(Timings.SORT, Timings.COMPUTE);
    } else if (plan instanceof Plan.Windows) {
      return List.of(Timings.WINDOW, Timings.SORT, Timings.COMPUTE);
    } else if (plan instanceof Plan.Join) {
      return List.of(Timings.JOIN, Timings.SORT, Timings.COMPUTE);
    } else if (plan instanceof Plan.UserSql) {
      return List.of(
          Timings.FILTER,
          Timings.GROUP,
          Timings.JOIN,
          Timings.WINDOW,
          Timings.SORT,
          Timings.COMPUTE);
    }
    return plan instanceof Plan.Unpivot ? List.of(Timings.COMPUTE) : List.of();
  }
}
