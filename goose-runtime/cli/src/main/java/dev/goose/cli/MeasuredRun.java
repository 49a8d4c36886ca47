package dev.goose.cli;

import dev.goose.cost.Call;
import dev.goose.cost.CostAnnotator;
import dev.goose.cost.Estimator;
import dev.goose.graph.Cost;
import dev.goose.graph.Cost.Dimension;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.internal.graph.format.GraphReader;
import dev.goose.internal.graph.format.JsonCursor;
import dev.goose.plan.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run's report, as something to plan: its calls, and a source of the times and widths that it
 * measured. A call takes the mean time of its task, and one that was not made takes none.
 */
final class MeasuredRun implements CostAnnotator, Estimator {
  private static final String FORMAT = "goose-run";
  private static final int VERSION = 1;

  /** A task's line in the profile. */
  private record Entry(String task, long calls, double seconds) {}

  private final Map<String, Entry> byName = new HashMap<>();
  private final Graph tasks;
  private final @Nullable Graph plan;

  private MeasuredRun(List<Entry> profile, Graph tasks, @Nullable Graph plan) {
    profile.forEach(entry -> byName.put(entry.task(), entry));
    this.tasks = tasks;
    this.plan = plan;
  }

  /** Returns whether a file that starts with some bytes is a report, rather than a graph. */
  static boolean isStartedBy(byte[] head) throws IOException {
    Set<String> telling = Set.of("format", "nodes", "edges", "schemaVersion", "workflow");
    return JsonCursor.firstField(head, telling).filter("format"::equals).isPresent();
  }

  /** Reads a report. A fault names the source and the line. */
  static MeasuredRun read(InputStream stream, String source) throws IOException {
    try {
      return JsonCursor.read(stream, "report", MeasuredRun::read);
    } catch (JsonCursor.Fault e) {
      throw new IllegalArgumentException(e.in(source), e);
    }
  }

  /**
   * Returns the calls that were made, unfused. If the report has too many to list, or if they are
   * to be changed, it returns the pipeline's tasks, with their fan-outs yet to be expanded.
   */
  Graph graph(boolean toChange) {
    return plan == null || toChange ? tasks : Plan.unfused(Plan.of(plan).graph()).toGraph();
  }

  @Override
  public Estimator lookUp(Collection<String> names) {
    return this;
  }

  @Override
  public Cost estimate(Call call) {
    Entry entry = entryOf(call.task());
    return Cost.of(Dimension.TIME, entry == null ? 0 : entry.seconds() / entry.calls());
  }

  @Override
  public Cost estimate(Node node, double inputBytes) {
    return "hit".equals(node.attributes().get("cache"))
        ? Cost.of(Dimension.TIME, 0)
        : estimate(Call.of(node.task()));
  }

  @Override
  public OptionalInt typicalWidth(String task) {
    Entry entry = entryOf(task);
    return entry == null
        ? OptionalInt.empty()
        : OptionalInt.of((int) Math.min(Integer.MAX_VALUE, entry.calls()));
  }

  /**
   * A profile names a task alone, or after its pipeline's simple name if that is a sub-pipeline.
   */
  private @Nullable Entry entryOf(String qualified) {
    String own = tasks.id() + ".";
    int lastDot = qualified.lastIndexOf('.');
    return byName.get(
        qualified.startsWith(own) && lastDot < own.length()
            ? qualified.substring(own.length())
            : qualified.substring(qualified.lastIndexOf('.', lastDot - 1) + 1));
  }

  private static MeasuredRun read(JsonCursor in) throws IOException {
    int line = in.object("a report");
    List<Entry> profile = null;
    Graph tasks = null;
    Graph plan = null;
    for (String field = in.field(); field != null; field = in.field()) {
      switch (field) {
        case "format" -> {
          if (!in.text().equals(FORMAT)) {
            throw in.fault("the format is '" + in.text() + "', but a run's is '" + FORMAT + "'");
          }
        }
        case "version" -> {
          if (in.whole() != VERSION) {
            throw in.fault("the version is " + in.whole() + ", but only " + VERSION + " is read");
          }
        }
        case "profile" -> profile = in.list(() -> entry(in));
        case "graph" -> tasks = GraphReader.read(in);
        case "plan" -> plan = GraphReader.read(in);
        default -> in.parser().skipChildren();
      }
    }
    List<Entry> called =
        JsonCursor.required(profile, line, "a report", "profile").stream()
            .filter(entry -> entry.calls() > 0)
            .toList();
    if (called.isEmpty()) {
      throw new JsonCursor.Fault(
          line, "the run made no call, so its report has no times to plan by");
    }
    return new MeasuredRun(called, JsonCursor.required(tasks, line, "a report", "graph"), plan);
  }

  private static Entry entry(JsonCursor in) throws IOException {
    String what = "an entry of the profile";
    int line = in.object(what);
    String task = null;
    Long calls = null;
    Double seconds = null;
    for (String field = in.field(); field != null; field = in.field()) {
      switch (field) {
        case "task" -> task = in.text();
        case "calls" -> calls = in.whole();
        case "seconds" -> seconds = in.amount();
        default -> in.parser().skipChildren();
      }
    }
    return new Entry(
        JsonCursor.required(task, line, what, "task"),
        JsonCursor.required(calls, line, what, "calls"),
        JsonCursor.required(seconds, line, what, "seconds"));
  }
}
