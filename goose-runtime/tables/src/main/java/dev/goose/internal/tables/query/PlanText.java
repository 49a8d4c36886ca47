package dev.goose.internal.tables.query;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.tables.expression.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * Writes a plan as text, an operation to a line in running order, with a join's inputs indented.
 */
public final class PlanText {
  private static final int MOST_LINES = 60;
  private static final int LONGEST_LINE = 200;

  private final List<String> lines = new ArrayList<>();

  private PlanText() {}

  public static String of(Plan before, Plan after) {
    PlanText text = new PlanText();
    text.section("Before optimisation:", before);
    text.section("After optimisation:", after);
    return String.join(System.lineSeparator(), text.lines);
  }

  private void section(String title, Plan plan) {
    lines.add("  " + title);
    int end = lines.size() + MOST_LINES;
    add(plan, "    ");
    if (lines.size() > end) {
      int more = lines.size() - end;
      lines.subList(end, lines.size()).clear();
      lines.add("    ... and " + more + " more");
    }
  }

  private void add(Plan top, String indent) {
    Deque<Plan> chain = new ArrayDeque<>(List.of(top));
    while (chain.getFirst() instanceof Plan.Unary unary) {
      chain.addFirst(unary.input());
    }
    for (Plan plan : chain) {
      String line = line(plan);
      lines.add(
          indent + (line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line));
      if (!(plan instanceof Plan.Unary)) {
        plan.inputs().forEach(input -> add(input, indent + "  "));
      }
    }
  }

  private static String line(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return "read " + scan.source() + " " + scan.fields();
    } else if (plan instanceof Plan.Filter filter) {
      return "filter " + list(filter.conditions());
    } else if (plan instanceof Plan.Project project) {
      return (project.onlyCopies() ? "select " : "derive ") + outputs(project.outputs());
    } else if (plan instanceof Plan.Group group) {
      return (group.keys().isEmpty() ? "aggregate " : "group by " + list(group.keys()) + ": ")
          + outputs(group.aggregates());
    } else if (plan instanceof Plan.GroupingSets groups) {
      return "group by each of "
          + list(groups.sets())
          + ": "
          + list(List.copyOf(groups.aggregates().values()));
    } else if (plan instanceof Plan.Sort sort) {
      return "sort by " + list(sort.keys());
    } else if (plan instanceof Plan.Limit limit) {
      return "limit " + limit.rows();
    } else if (plan instanceof Plan.Join join) {
      return join.kind().text + " on " + list(join.keys());
    } else if (plan instanceof Plan.Windows windows) {
      return "window " + list(List.copyOf(windows.outputs().keySet()));
    } else if (plan instanceof Plan.Distinct) {
      return "distinct";
    } else if (plan instanceof Plan.Unpivot unpivot) {
      return "unpivot " + list(List.copyOf(unpivot.cells().keySet()));
    } else if (plan instanceof Plan.UserSql user) {
      return "sql " + user.operation();
    } else if (plan instanceof Plan.Shared shared) {
      return "= " + shared.share();
    }
    return "concatenate";
  }

  private static String outputs(Map<String, Term> outputs) {
    return list(
        outputs.entrySet().stream()
            .map(
                output ->
                    output.getKey().equals(output.getValue().toString())
                        ? output.getKey()
                        : output.getKey() + " = " + output.getValue())
            .toList());
  }

  private static String list(List<?> items) {
    return items.stream().map(Object::toString).collect(joining(", "));
  }
}
