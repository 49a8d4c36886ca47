package dev.goose.processor.writing;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.WildcardTypeName;
import dev.goose.graph.Needs;
import dev.goose.graph.Quantities;
import dev.goose.processor.model.Options;
import dev.goose.processor.model.Row;
import dev.goose.processor.model.Step;
import dev.goose.processor.model.Step.Parameter;
import dev.goose.processor.model.Step.Parameter.Supply;
import dev.goose.processor.model.Step.Part;
import dev.goose.processor.model.Wiring;
import dev.goose.processor.model.Wiring.Read;
import dev.goose.processor.model.Wiring.Wired;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.type.TypeMirror;

/**
 * Builds one class that declares some consecutive steps and is the body of them all, choosing by a
 * switch. A lambda for each would be slower to compile, and would spin a class when first linked.
 * Type arguments are written out, because inferring them is a large part of javac's work.
 */
final class Chunk {
  static final ClassName BUILDER = Names.BLUEPRINT.nestedClass("Builder");

  /** Calls and arguments take at most 16 bytes each, and HotSpot compiles no method over 8,000. */
  private static final int MOST_WEIGHT = 400;

  private final ClassName name;
  private final Names names;
  private final Chain declarations = new Chain();
  private final CodeBlock.Builder cases = CodeBlock.builder();
  private int bodies;
  private int weight;

  Chunk(ClassName name, Names names) {
    this.name = name;
    this.names = names;
  }

  ClassName name() {
    return name;
  }

  boolean hasRoomFor(Step step) {
    return weight + weight(step) <= MOST_WEIGHT;
  }

  private static int weight(Step step) {
    int weight =
        1
            + Math.max(step.parameters().size(), step.dependencies().size())
            + 2 * step.parts().size();
    for (Parameter parameter : step.parameters()) {
      weight += Row.ofTable(parameter.type()).map(view -> 2 + view.names().size() / 2).orElse(0);
    }
    return weight;
  }

  void add(Wired wired) {
    Step step = wired.step();
    weight += weight(step);
    if (step.kind() == Step.Kind.RESOURCE) {
      List<String> inputs = wired.reads().stream().map(read -> read.source().name()).toList();
      declarations.call(".resource($S, $L$L)", step.name(), call(step), Literals.following(inputs));
    } else {
      declare(wired);
    }
    declarations.end("builder");
  }

  private void declare(Wired wired) {
    Step step = wired.step();
    declarations.call(".task($S)", step.name());
    for (Read read : wired.reads()) {
      declarations.call("." + method(read) + "($S)", read.source().name());
      if (read.access() != Wiring.Access.AFTER) {
        Row.ofTable(read.dependency().type())
            .ifPresent(
                view -> declarations.call(".viewing($L)", Literals.join(view.names(), ", ")));
      }
    }
    if (step.cross()) {
      declarations.call(".cross()");
    }
    if (wired.sub() != null) {
      use(step, wired.sub());
    } else {
      task(step);
    }
  }

  private static String method(Read read) {
    return switch (read.access()) {
      case PLAIN, RESOURCE, GATHER -> "reads";
      case EACH -> "each";
      case EACH_VALUE -> "eachValue";
      case OUTCOMES -> "outcomes";
      case REDUCE -> "reduces";
      case AFTER -> "after";
    };
  }

  private void task(Step step) {
    options(step.options());
    if (step.takes(Supply.SCRATCH)) {
      declarations.call(".writesFiles()");
    }
    for (Part part : step.parts()) {
      String component = part.value().name();
      CodeBlock accessor = CodeBlock.of("$L.$N()", argument(step.result().type(), 0), component);
      declarations.call(".part($S, $L)", component, body(accessor, false));
    }
    if (step.result().isVoid()) {
      declarations.call(".performs($L)", call(step));
    } else {
      declarations.call(".<$T>returns($L)", ClassName.OBJECT, call(step));
    }
  }

  private void options(Options options) {
    Needs needs = options.needs();
    option("retries", options.retries(), 0);
    duration("timeout", options.timeout());
    option("cpus", needs.cpus(), 1);
    if (needs.memory() > 0) {
      declarations.call(".memory($LL)", needs.memory());
    }
    option("gpus", needs.gpus(), 0);
    if (!needs.labels().isEmpty()) {
      declarations.call(".requires($L)", Literals.join(needs.labels(), ", "));
    }
    option("maxConcurrent", needs.maxConcurrent(), 0);
    if (options.cache()) {
      declarations.call(".cache()");
    }
    duration("expires", options.expires());
    if (!options.version().isEmpty()) {
      declarations.call(".version($L)", Literals.join(List.of(options.version()), ""));
    }
  }

  private void duration(String option, String text) {
    if (!text.isEmpty()) {
      declarations.call(
          ".$L($T.parse($S))", option, Duration.class, Quantities.parseDuration(text).toString());
    }
  }

  private void option(String option, int value, int byDefault) {
    if (value != byDefault) {
      declarations.call(".$L($L)", option, value);
    }
  }

  private void use(Step step, Wiring sub) {
    declarations.call(
        ".uses($T.blueprint()$L)",
        new Names(sub.declaration().type()).graph,
        Literals.following(step.parameters().stream().map(Parameter::name).toList()));
    if (step.parts().isEmpty()) {
      declarations.call(".output($S)", step.output());
      return;
    }
    List<CodeBlock> components = new ArrayList<>();
    for (Part part : step.parts()) {
      declarations.call(".part($S, $S)", part.value().name(), part.from());
      components.add(argument(part.value().type(), components.size()));
    }
    CodeBlock record =
        CodeBlock.of("new $T($L)", step.result().type(), CodeBlock.join(components, ", "));
    declarations.call(".assembles($L)", body(record, false));
  }

  /** Returns a body that calls the step's method. */
  private CodeBlock call(Step step) {
    CodeBlock.Builder call = CodeBlock.builder().add("$T.$N(", names.pipeline, step.name());
    int position = 0;
    String separator = "";
    for (Parameter parameter : step.parameters()) {
      call.add(separator)
          .add(
              switch (parameter.supply()) {
                case ARGUMENT -> viewed(parameter.type(), position++);
                case CONTEXT -> CodeBlock.of("arguments.context()");
                case SCRATCH -> CodeBlock.of("arguments.scratch()");
              });
      separator = ", ";
    }
    return body(call.add(")").build(), step.result().isVoid());
  }

  /** Returns an argument, narrowed to the parameter's record if it is a table. */
  private static CodeBlock viewed(TypeMirror type, int position) {
    CodeBlock argument = argument(type, position);
    Row view = Row.ofTable(type).orElse(null);
    return view == null
        ? argument
        : CodeBlock.of(
            "$1L == null ? null : $1L.select($2T.class)", argument, ClassName.get(view.record()));
  }

  /** Gives an argument exactly its parameter's type, so that no overload is chosen instead. */
  private static CodeBlock argument(TypeMirror type, int position) {
    TypeName name = TypeName.get(type);
    return name.isPrimitive()
        ? CodeBlock.of("($T) arguments.<$T>get($L)", name, name.box(), position)
        : CodeBlock.of("arguments.<$T>get($L)", name, position);
  }

  /** Adds a case to the switch, and returns the expression for a body that runs it. */
  private CodeBlock body(CodeBlock expression, boolean isVoid) {
    cases.add(isVoid ? "case $L: $L; return null;\n" : "case $L: return $L;\n", bodies, expression);
    return CodeBlock.of("new $T($L)", name, bodies++);
  }

  TypeSpec build() {
    return TypeSpec.classBuilder(name)
        .addModifiers(PRIVATE, STATIC, FINAL)
        .addSuperinterface(Names.BODY.nestedClass("Generated"))
        .addField(int.class, "selected", PRIVATE, FINAL)
        .addMethod(
            MethodSpec.constructorBuilder()
                .addParameter(int.class, "selected")
                .addStatement("this.selected = selected")
                .build())
        .addMethod(
            MethodSpec.methodBuilder("declare")
                .addModifiers(STATIC)
                .addParameter(names.ofPipeline(BUILDER), "builder")
                .addCode(declarations.statements())
                .build())
        .addMethod(
            MethodSpec.methodBuilder("pipeline")
                .addAnnotation(Override.class)
                .addModifiers(PUBLIC)
                .returns(
                    ParameterizedTypeName.get(
                        ClassName.get(Class.class), WildcardTypeName.subtypeOf(Object.class)))
                .addStatement("return $T.class", names.pipeline)
                .build())
        .addMethod(
            MethodSpec.methodBuilder("run")
                .addAnnotation(Override.class)
                .addModifiers(PUBLIC)
                .returns(ClassName.OBJECT)
                .addParameter(Names.ARGUMENTS, "arguments")
                .addException(Throwable.class)
                .beginControlFlow("switch (selected)")
                .addCode(cases.build())
                .addStatement("default: throw new $T(selected)", AssertionError.class)
                .endControlFlow()
                .build())
        .build();
  }
}
