package dev.goose.processor.writing;

import dev.goose.graph.Endpoint;
import dev.goose.processor.model.DeclaredStep.Dependency;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.ResolvedPipeline.Access;
import dev.goose.processor.model.ResolvedPipeline.Read;
import dev.goose.processor.model.RowType;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.type.TypeMirror;

/** Makes the inputs and outputs of a dump's nodes, whose attributes say what is read, and how. */
final class DumpEndpoints {
  private DumpEndpoints() {}

  /** Returns an output, or an input of a whole pipeline. */
  static Endpoint of(String name, TypeMirror type) {
    return new Endpoint(name, attributes(type, RowType.ofTable(type), Access.PLAIN));
  }

  /** Returns an input that takes a value in its own type. */
  static Endpoint input(DeclaredValue value, Access access) {
    return new Endpoint(
        value.name(), attributes(value.type(), RowType.ofTable(value.type()), access));
  }

  static Endpoint input(Read read) {
    Dependency dependency = read.dependency();
    TypeMirror type = dependency.mode().isArgument() ? dependency.type() : read.source().type();
    Map<String, String> attributes = attributes(type, read.view(), read.access());
    if (read.access() == Access.PREVIOUS) {
      attributes.put("previous", dependency.carried());
    }
    if (!read.along().isEmpty()) {
      attributes.put("along", String.join(",", read.along()));
    }
    if (read.optional()) {
      attributes.put("optional", "true");
    }
    return new Endpoint(dependency.name(), attributes);
  }

  static boolean isCondition(Endpoint input) {
    String reads = input.attributes().get("reads");
    return "when".equals(reads) || "unless".equals(reads);
  }

  private static Map<String, String> attributes(
      TypeMirror type, Optional<RowType> row, Access access) {
    String reads =
        switch (access) {
          case PLAIN, RESOURCE -> "";
          case EACH, EACH_VALUE -> "each";
          case EACH_OUTCOME -> "outcome";
          case PREVIOUS -> "previous";
          case GATHER -> "gather";
          case OUTCOMES -> "outcomes";
          case REDUCE -> "reduce";
          case AFTER -> "after";
          case WHEN -> "when";
          case UNLESS -> "unless";
        };
    Map<String, String> attributes = new HashMap<>();
    attributes.put("type", JavaTypes.qualified(type));
    if (!reads.isEmpty()) {
      attributes.put("reads", reads);
    }
    row.ifPresent(it -> attributes.put("columns", String.join(",", it.names())));
    return attributes;
  }
}
