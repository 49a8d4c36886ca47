package dev.goose.internal.graph.format;

import static dev.goose.internal.graph.format.JsonCursor.required;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.goose.internal.graph.format.JsonCursor.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads WfFormat in one pass, with fields in any order, and skips those that no plan needs. */
final class WorkflowReader {
  /** All that 1.6 adds to 1.5 is optional, and of no use to a plan. */
  private static final Set<String> VERSIONS = Set.of("1.5", "1.6");

  private final JsonParser parser;
  private final JsonCursor in;
  private final Workflow workflow = new Workflow();
  private int elements;

  WorkflowReader(JsonCursor in) {
    this.in = in;
    parser = in.parser();
  }

  Workflow read() throws IOException {
    int line = in.object("a workflow");
    String version = null;
    for (String field = field(); field != null; field = field()) {
      switch (field) {
        case "name" -> workflow.name = in.text();
        case "schemaVersion" -> version = version();
        case "runtimeSystem" -> workflow.system = textIn("'runtimeSystem'", "name");
        case "workflow" -> workflow();
        default -> parser.skipChildren();
      }
    }
    required(version, line, "a workflow", "schemaVersion");
    required(workflow.tasks, line, "a workflow", "workflow.specification.tasks");
    return workflow;
  }

  private String version() throws IOException {
    String version = parser.currentToken().isNumeric() ? parser.getText() : in.text();
    if (!VERSIONS.contains(version)) {
      throw new Fault(
          in.line(),
          "the WfFormat version is %s, but GOOSE reads 1.5 and 1.6; WfFormat's own tools can migrate an older file"
              .formatted(version));
    }
    return version;
  }

  private void workflow() throws IOException {
    in.object("'workflow'");
    for (String field = field(); field != null; field = field()) {
      switch (field) {
        case "specification" -> specification();
        case "execution" -> execution();
        default -> parser.skipChildren();
      }
    }
  }

  private void specification() throws IOException {
    in.object("'specification'");
    for (String field = field(); field != null; field = field()) {
      switch (field) {
        case "tasks" -> workflow.tasks = list(this::task);
        case "files" -> workflow.files = list(this::file);
        default -> parser.skipChildren();
      }
    }
  }

  private void execution() throws IOException {
    in.object("'execution'");
    for (String field = field(); field != null; field = field()) {
      switch (field) {
        case "executedAt" -> workflow.executedAt = in.text();
        case "tasks" -> workflow.runs = list(this::run);
        default -> parser.skipChildren();
      }
    }
  }

  private Workflow.TaskEntry task() throws IOException {
    int line = in.object("a task");
    String id = null;
    String name = null;
    List<String> parents = List.of();
    List<String> children = List.of();
    List<String> inputs = List.of();
    List<String> outputs = List.of();
    for (String field = field(); field != null; field = field()) {
      switch (field) {
        case "id" -> id = in.text();
        case "name" -> name = in.text();
        case "parents" -> parents = list(in::text);
        case "children" -> children = list(in::text);
        case "inputFiles" -> inputs = list(in::text);
        case "outputFiles" -> outputs = list(in::text);
        default -> parser.skipChildren();
      }
    }
    id = required(id, line, "a task", "id");
    return new Workflow.TaskEntry(
        line, id, name == null ? id : name, parents, children, inputs, outputs);
  }

  private Workflow.File file() throws IOException {
    int line = in.object("a file");
    String id = null;
    double bytes = Double.NaN;
    for (String field = field(); field != null; field = field()) {
      switch (field) {
        case "id" -> id = in.text();
        case "sizeInBytes" -> bytes = in.amount();
        default -> parser.skipChildren();
      }
    }
    return new Workflow.File(line, required(id, line, "a file", "id"), bytes);
  }

  private Workflow.Run run() throws IOException {
    int line = in.object("a task's execution");
    String id = null;
    String program = null;
    double seconds = Double.NaN;
    double cpuPercent = Double.NaN;
    double memory = Double.NaN;
    double cores = 1;
    for (String field = field(); field != null; field = field()) {
      switch (field) {
        case "id" -> id = in.text();
        case "command" -> program = textIn("'command'", "program");
        case "runtimeInSeconds" -> seconds = in.amount();
        case "avgCPU" -> cpuPercent = in.amount();
        case "memoryInBytes" -> memory = in.amount();
        case "coreCount" -> cores = in.amount();
        default -> parser.skipChildren();
      }
    }
    id = required(id, line, "a task's execution", "id");
    return new Workflow.Run(line, id, program, seconds, cpuPercent, memory, cores);
  }

  /** Reads an object for the sake of one of its fields. */
  private @Nullable String textIn(String what, String wanted) throws IOException {
    in.object(what);
    String text = null;
    for (String field = field(); field != null; field = field()) {
      text = field.equals(wanted) ? in.text() : text;
      parser.skipChildren();
    }
    return text;
  }

  /** Moves to the next field that has a value, as tracers write null or NaN for what they lack. */
  private @Nullable String field() throws IOException {
    String field = in.field();
    while (field != null && (parser.hasToken(JsonToken.VALUE_NULL) || isNaN())) {
      field = in.field();
    }
    return field;
  }

  private boolean isNaN() throws IOException {
    return parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && Double.isNaN(parser.getDoubleValue());
  }

  private <T> List<T> list(JsonCursor.ItemReader<T> item) throws IOException {
    return in.list(
        () -> {
          if (++elements > GraphReader.MAX_ELEMENTS) {
            throw new Fault(
                in.line(),
                "a workflow may hold at most %s tasks, files and references to them"
                    .formatted(GraphReader.MAX_ELEMENTS));
          }
          return item.read();
        });
  }
}
