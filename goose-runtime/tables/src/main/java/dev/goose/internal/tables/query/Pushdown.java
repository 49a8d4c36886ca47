package dev.goose.internal.tables.query;

import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.expression.Window;
import dev.goose.internal.tables.usersql.SqlOperation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Rewrites a plan so that each operation gives only the columns that are needed above it, and each
 * filter lies as near its scan as it can. The result has no {@link Plan.Shared}.
 */
public final class Pushdown {
  /** Gives the plans of results that are stored. By default there are none. */
  interface Storage {
    /** Returns a plan for some columns of a shared table. */
    default Optional<Plan> read(SharedTable share, Set<String> columns) {
      return Optional.empty();
    }

    /** Returns a plan for the result of grouping a shared table. */
    default Optional<Plan> readGroups(SharedTable share, Plan.Group group) {
      return Optional.empty();
    }
  }

  private final Storage storage;

  Pushdown(Storage storage) {
    this.storage = storage;
  }

  /** Rewrites a plan as if nothing were kept, and so does no work. */
  public static Plan ignoringShares(Plan plan, Set<String> needed) {
    return new Pushdown(new Storage() {}).of(plan, needed);
  }

  /** Returns an equal plan that has at least the needed columns. */
  Plan of(Plan plan, Set<String> needed) {
    return push(plan, needed, List.of());
  }

  private Plan push(Plan top, Set<String> needed, List<Term> above) {
    Deque<Term> conditions = new ArrayDeque<>(above);
    Set<String> read = union(needed, above);
    Plan plan = top;
    // A loop, since these operations vanish and there may be any number of them in a row.
    while (true) {
      if (plan instanceof Plan.Filter filter) {
        for (int i = filter.conditions().size() - 1; i >= 0; i--) {
          addConjuncts(filter.conditions().get(i), conditions);
        }
        read.addAll(Term.columns(filter.conditions()));
        plan = filter.input();
      } else if (plan instanceof Plan.Project project && read.stream().allMatch(project::copies)) {
        plan = project.input();
      } else if (plan instanceof Plan.Windows windows
          && Collections.disjoint(read, windows.outputs().keySet())) {
        plan = windows.input();
      } else if (plan instanceof Plan.Shared shared) {
        plan = storage.read(shared.share(), read).orElse(shared.input());
      } else {
        Plan equal = plan instanceof Plan.Group group ? storedGroups(group).orElse(plan) : plan;
        return into(equal, needed, List.copyOf(conditions));
      }
    }
  }

  private Optional<Plan> storedGroups(Plan.Group group) {
    Plan input = group.input();
    while (input instanceof Plan.Project project && project.onlyCopies()) {
      input = project.input();
    }
    return input instanceof Plan.Shared shared
        ? storage.readGroups(shared.share(), group)
        : Optional.empty();
  }

  private Plan into(Plan plan, Set<String> needed, List<Term> conditions) {
    List<Term> passing = conditions.stream().filter(term -> passes(term, plan)).toList();
    List<Term> staying = conditions.stream().filter(term -> !passes(term, plan)).toList();
    Plan rewritten = rewrite(plan, union(needed, staying), passing);
    return staying.isEmpty() ? rewritten : new Plan.Filter(rewritten, staying);
  }

  private static boolean passes(Term condition, Plan plan) {
    Set<String> columns = Term.columns(List.of(condition));
    if (plan instanceof Plan.Project project) {
      return columns.stream().allMatch(project::copies);
    } else if (plan instanceof Plan.Group group) {
      return !group.keys().isEmpty() && exactKeys(group.keys()).containsAll(columns);
    } else if (plan instanceof Plan.Windows windows) {
      return exactKeys(windows.partition()).containsAll(columns);
    } else if (plan instanceof Plan.Distinct distinct) {
      return exactKeys(distinct.columns()).containsAll(columns);
    } else if (plan instanceof Plan.Unpivot unpivot) {
      return unpivot.carried().containsAll(columns);
    } else if (plan instanceof Plan.Join join) {
      return (!join.kind().keepsRight() && join.fromLeft().containsAll(columns))
          || (join.kind() == Plan.Join.Kind.INNER
              && join.fromRight().keySet().containsAll(columns));
    }
    return plan instanceof Plan.Sort || plan instanceof Plan.Concat;
  }

  /**
   * Returns the keys on which a condition keeps or drops whole groups. A floating-point key is not
   * one, since 0.0 and -0.0 are one group and yet a division tells them apart.
   */
  private static Set<String> exactKeys(List<? extends Term> keys) {
    return Term.columns(
        keys.stream()
            .filter(key -> key instanceof Term.Field && !key.type().isFloating())
            .toList());
  }

  private Plan rewrite(Plan plan, Set<String> needed, List<Term> conditions) {
    if (plan instanceof Plan.Scan scan) {
      return new Plan.Scan(
          scan.source(),
          scan.fields().stream().filter(field -> needed.contains(field.name())).toList());
    } else if (plan instanceof Plan.Project project) {
      Map<String, Term> outputs = only(needed, project.outputs());
      return new Plan.Project(
          push(project.input(), Term.columns(outputs.values()), conditions), outputs);
    } else if (plan instanceof Plan.Group group) {
      // An aggregate that nothing reads stays if it is what makes one row of many.
      Map<String, Term> aggregates = only(needed, group.aggregates());
      if (aggregates.isEmpty() && group.keys().isEmpty()) {
        aggregates = group.aggregates();
      }
      Set<String> read = union(Term.columns(group.keys()), aggregates.values());
      return new Plan.Group(push(group.input(), read, conditions), group.keys(), aggregates);
    } else if (plan instanceof Plan.GroupingSets groups) {
      Plan input =
          of(groups.input(), union(Term.columns(groups.keys()), groups.aggregates().values()));
      return new Plan.GroupingSets(input, groups.sets(), groups.aggregates(), groups.number());
    } else if (plan instanceof Plan.Sort sort) {
      Set<String> read = union(needed, sort.keys().stream().map(SortKey::term).toList());
      return new Plan.Sort(push(sort.input(), read, conditions), sort.keys());
    } else if (plan instanceof Plan.Limit limit) {
      return new Plan.Limit(of(limit.input(), needed), limit.rows());
    } else if (plan instanceof Plan.Windows windows) {
      Map<String, Window> outputs = only(needed, windows.outputs());
      Set<String> carried = only(needed, windows.carried());
      Plan input = push(windows.input(), union(carried, outputs.values()), conditions);
      return new Plan.Windows(input, windows.partition(), outputs, carried);
    } else if (plan instanceof Plan.Distinct distinct) {
      Set<String> all = Term.columns(distinct.columns());
      return new Plan.Distinct(push(distinct.input(), all, conditions), distinct.columns());
    } else if (plan instanceof Plan.Unpivot unpivot) {
      Set<String> carried = only(needed, unpivot.carried());
      Plan input = push(unpivot.input(), union(carried, unpivot.cells().values()), conditions);
      return new Plan.Unpivot(input, unpivot.unpivoting(), unpivot.cells(), carried);
    } else if (plan instanceof Plan.Join join) {
      return join(join, needed, conditions);
    } else if (plan instanceof Plan.UserSql user) {
      List<Plan> inputs = new ArrayList<>();
      for (SqlOperation.Input input : user.operation().inputs) {
        inputs.add(of(user.inputs().get(inputs.size()), Term.columns(input.fields())));
      }
      return new Plan.UserSql(inputs, user.operation(), needed);
    }
    List<Plan> parts = plan.inputs().stream().map(part -> push(part, needed, conditions)).toList();
    return ListSource.merged(parts).orElseGet(() -> new Plan.Concat(parts, needed));
  }

  private Plan join(Plan.Join join, Set<String> needed, List<Term> conditions) {
    Set<String> left = only(needed, join.fromLeft());
    Map<String, Term.Field> right = only(needed, join.fromRight());
    Predicate<Term> isOfLeft = term -> join.fromLeft().containsAll(Term.columns(List.of(term)));
    return new Plan.Join(
        push(
            join.left(),
            union(left, join.keys().stream().map(Plan.JoinKey::left).toList()),
            conditions.stream().filter(isOfLeft).toList()),
        push(
            join.right(),
            union(
                Term.columns(right.values()),
                join.keys().stream().map(Plan.JoinKey::right).toList()),
            conditions.stream().filter(isOfLeft.negate()).toList()),
        join.kind(),
        join.keys(),
        left,
        right);
  }

  private static void addConjuncts(Term condition, Deque<Term> conditions) {
    if (condition instanceof Term.Call call && call.operator() == Operator.AND) {
      addConjuncts(call.operands().get(1), conditions);
      addConjuncts(call.operands().get(0), conditions);
    } else {
      conditions.addFirst(condition);
    }
  }

  private static Set<String> union(Set<String> names, Collection<? extends Term> terms) {
    Set<String> all = new LinkedHashSet<>(names);
    all.addAll(Term.columns(terms));
    return all;
  }

  private static Set<String> only(Set<String> names, Set<String> columns) {
    Set<String> kept = new LinkedHashSet<>(columns);
    kept.retainAll(names);
    return kept;
  }

  private static <T> Map<String, T> only(Set<String> names, Map<String, T> terms) {
    Map<String, T> kept = new LinkedHashMap<>(terms);
    kept.keySet().retainAll(names);
    return kept;
  }
}
