package dev.goose.flow;

import dev.goose.internal.flow.Declaration;
import dev.goose.internal.flow.Declaration.Export;
import dev.goose.internal.flow.Parameter;
import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.internal.flow.Policy;
import dev.goose.internal.flow.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Ends the declaration of a sub-pipeline by choosing which of its outputs to take. */
public final class UseBuilder<P> {
  private final Blueprint.Builder<P> pipeline;
  private final String name;
  private final List<Parameter> parameters;
  private final List<Value> axes;
  private final Blueprint<?> subPipeline;
  private final List<Value> inputs = new ArrayList<>();
  private final List<Choice> choices = new ArrayList<>();

  private record Choice(String name, Value inner) {}

  UseBuilder(
      Blueprint.Builder<P> pipeline,
      String name,
      Signature signature,
      Blueprint<?> subPipeline,
      List<String> inputNames) {
    this.pipeline = pipeline;
    this.name = name;
    this.subPipeline = subPipeline;
    parameters = signature.parameters();
    axes = signature.axes();
    if (signature.has(Mode.AFTER)
        || signature.has(Mode.REDUCED)
        || parameters.stream().anyMatch(each -> each.source().kind() == Value.Kind.RESOURCE)) {
      throw signature.misuse("is a sub-pipeline, so it cannot wait, reduce or take a resource");
    }
    inputNames.forEach(input -> inputs.add(subPipeline.find(Output.named(input))));
    if (inputs.size() != parameters.size()
        || inputs.size() != subPipeline.inputs().size()
        || !Set.copyOf(inputs).containsAll(subPipeline.inputs())) {
      throw signature.misuse(
          "must bind each of the inputs %s of %s once, but its %s parameters bind %s"
              .formatted(subPipeline.inputs(), subPipeline, parameters.size(), inputs));
    }
  }

  /** Takes one output, under the name of this use. */
  public <T> Output<P, T> output(String inner) {
    List<Export> exports = takes(name, inner).declare();
    return Output.of(exports.get(exports.size() - 1).value());
  }

  /** Takes one of several outputs, under a name of its own. */
  public UseBuilder<P> takes(String name, String inner) {
    choices.add(new Choice(name, subPipeline.find(Output.named(inner))));
    return this;
  }

  /** Ends with the code that bundles the parts, in order, as the value of this use. */
  public <T> Output<P, T> assembles(Body body) {
    Mode mode = axes.isEmpty() ? Mode.WHOLE : Mode.PAIRED;
    List<Parameter> parts =
        declare().stream().map(export -> new Parameter(export.value(), mode)).toList();
    Value value = pipeline.scope().declare(name, Value.Kind.ASSEMBLY, axes);
    pipeline.add(new Declaration.Task(value, parts, Policy.DEFAULT, body, List.of()));
    return Output.of(value);
  }

  private List<Export> declare() {
    List<Export> exports = new ArrayList<>();
    for (Choice choice : choices) {
      Value.Kind kind =
          choice.inner().kind() == Value.Kind.EFFECT ? Value.Kind.EFFECT : Value.Kind.RESULT;
      exports.add(new Export(pipeline.scope().declare(choice.name(), kind, axes), choice.inner()));
    }
    pipeline.add(
        new Declaration.Use(
            name, axes, parameters, subPipeline, List.copyOf(inputs), List.copyOf(exports)));
    return exports;
  }
}
