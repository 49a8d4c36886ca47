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
import org.jspecify.annotations.Nullable;

/** Ends the declaration of a sub-pipeline by choosing which of its outputs to take. */
public final class UseBuilder<P> {
  private final Blueprint.Builder<P> pipeline;
  private final String name;
  private final List<Parameter> parameters;
  private final List<Value> axes;
  private final Blueprint<?> subPipeline;
  private final List<Value> inputs = new ArrayList<>();
  private final List<Choice> choices = new ArrayList<>();
  private final Signature signature;
  private Declaration.@Nullable Loop loop;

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
    this.signature = signature;
    parameters = signature.parameters();
    axes = signature.axes();
    if (signature.has(Mode.AFTER)
        || signature.has(Mode.REDUCED)
        || parameters.stream().anyMatch(each -> each.source().kind() == Value.Kind.RESOURCE)) {
      throw signature.misuse("is a sub-pipeline, so it cannot wait, reduce or take a resource");
    }
    inputNames.forEach(input -> inputs.add(subPipeline.find(Output.named(input))));
    if (inputs.size() != signature.arguments()
        || inputs.size() != subPipeline.inputs().size()
        || !Set.copyOf(inputs).containsAll(subPipeline.inputs())) {
      throw signature.misuse(
          "must bind each of the inputs %s of %s once, but its %s parameters bind %s"
              .formatted(subPipeline.inputs(), subPipeline, signature.arguments(), inputs));
    }
  }

  /**
   * Makes it a loop, which runs the sub-pipeline again until a task of it is true.
   *
   * @param feeds the input that gets the {@link #output} of the round before
   * @param until the boolean task that is true in the last round
   * @param limit the most rounds; to need more is a failure
   */
  public UseBuilder<P> loops(String feeds, String until, int limit) {
    loop =
        new Declaration.Loop(
            subPipeline.find(Output.named(feeds)), subPipeline.find(Output.named(until)), limit);
    if (loop.feeds().kind() != Value.Kind.INPUT) {
      throw signature.misuse(
          "feeds '%s', which is not an input of %s".formatted(feeds, subPipeline));
    } else if (loop.until().kind() != Value.Kind.RESULT || !loop.until().axes().isEmpty()) {
      throw signature.misuse(
          "loops until '%s', which must be a boolean task that runs once in a round"
              .formatted(until));
    } else if (limit < 1) {
      throw signature.misuse("needs a limit of at least 1 round, not " + limit);
    }
    return this;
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
    if (loop != null
        && (choices.size() != 1 || choices.get(0).inner().kind() == Value.Kind.EFFECT)) {
      throw signature.misuse("is a loop, so it takes one output, which must return a value");
    }
    List<Export> exports = new ArrayList<>();
    for (Choice choice : choices) {
      Value.Kind kind =
          choice.inner().kind() == Value.Kind.EFFECT ? Value.Kind.EFFECT : Value.Kind.RESULT;
      exports.add(new Export(pipeline.scope().declare(choice.name(), kind, axes), choice.inner()));
    }
    pipeline.add(
        new Declaration.Use(
            name, axes, parameters, subPipeline, List.copyOf(inputs), List.copyOf(exports), loop));
    return exports;
  }
}
