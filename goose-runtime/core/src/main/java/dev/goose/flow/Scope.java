package dev.goose.flow;

import dev.goose.internal.flow.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The values that a blueprint has declared, by name and by position. */
final class Scope {
  private final String pipeline;
  private final List<Value> values = new ArrayList<>();
  private final Map<String, Value> byName = new HashMap<>();
  private final Set<String> shared = new HashSet<>();

  Scope(String pipeline) {
    this.pipeline = pipeline;
  }

  List<Value> values() {
    return values;
  }

  Value declare(String name, Value.Kind kind, List<Value> axes) {
    Value value = new Value(values.size(), name, kind, axes);
    Value first = byName.putIfAbsent(name, value);
    if (first != null) {
      if (!mayShareName(first) || !mayShareName(value)) {
        throw new IllegalArgumentException(
            "'%s' is declared twice in %s; only tasks may share a name".formatted(name, pipeline));
      }
      shared.add(name);
    }
    values.add(value);
    return value;
  }

  Value find(Output<?, ?> output) {
    Value value = output.value();
    if (value == null) {
      return find(output.name());
    }
    if (value.index() >= values.size() || !values.get(value.index()).equals(value)) {
      throw new IllegalArgumentException(
          "'%s' comes from another builder than that of %s".formatted(output, pipeline));
    }
    return value;
  }

  Value find(String name) {
    Value value = byName.get(name);
    if (value == null) {
      throw new IllegalArgumentException("%s has declared no '%s'".formatted(pipeline, name));
    }
    if (shared.contains(name)) {
      throw new IllegalArgumentException(
          "Several tasks of %s are named '%s'; use the Output that declaring one returned"
              .formatted(pipeline, name));
    }
    return value;
  }

  private static boolean mayShareName(Value value) {
    return value.kind() != Value.Kind.INPUT && value.kind() != Value.Kind.RESOURCE;
  }
}
