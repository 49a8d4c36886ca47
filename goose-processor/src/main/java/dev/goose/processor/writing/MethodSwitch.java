package dev.goose.processor.writing;

import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredStep.Parameter;
import dev.goose.processor.model.DeclaredStep.Part;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.RowType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.type.TypeMirror;

/**
 * Builds the switch that calls the methods of some consecutive steps, by name. A serialisable
 * lambda for each step would take far longer to compile, and the JVM would make a class for each.
 */
final class MethodSwitch {
  private final ClassName pipeline;
  private final CodeBlock.Builder cases = CodeBlock.builder();
  private final Map<String, MethodSpec> views = new LinkedHashMap<>();
  private final NameAllocator viewNames = new NameAllocator();

  MethodSwitch(ClassName pipeline) {
    this.pipeline = pipeline;
  }

  /** Returns at least as many bytes as a step's cases compile to. */
  static int bytesFor(DeclaredStep step) {
    return 45 + 13 * step.parameters().size() + 55 * step.parts().size();
  }

  /** Adds a call of the step's method, and returns the body that stands for it. */
  CodeBlock call(DeclaredStep step) {
    List<CodeBlock> arguments = new ArrayList<>();
    int position = 0;
    for (Parameter parameter : step.parameters()) {
      arguments.add(
          switch (parameter.supply()) {
            case ARGUMENT -> argument(parameter.type(), position++);
            case CONTEXT -> CodeBlock.of("arguments.context()");
            case SCRATCH -> CodeBlock.of("arguments.scratch()");
          });
    }
    return addCase(
        step.name(),
        step.result().isVoid() ? "$T.$L($L); return null" : "return $T.$L($L)",
        pipeline,
        step.name(),
        CodeBlock.join(arguments, ", "));
  }

  /** Adds the taking of a component from the step's result, and returns its body. */
  CodeBlock accessor(DeclaredStep step, Part part) {
    String name = part.value().name();
    return addCase(name, "return ($L).$L()", cast(step.result().type(), 0), name);
  }

  /** Adds the making of the step's result from its components, and returns its body. */
  CodeBlock assembly(DeclaredStep step) {
    List<CodeBlock> components = new ArrayList<>();
    for (Part part : step.parts()) {
      components.add(cast(part.value().type(), components.size()));
    }
    return addCase(
        step.name(), "return new $T($L)", step.result().type(), CodeBlock.join(components, ", "));
  }

  /** Gives a class the switch, and the method that makes a body of one of its cases. */
  void addTo(TypeSpec.Builder type) {
    type.addSuperinterface(GeneratedNames.BODY.nestedClass("Methods"))
        .addMethod(
            MethodSpec.methodBuilder("body")
                .addModifiers(PRIVATE)
                .returns(GeneratedNames.BODY)
                .addParameter(String.class, "name")
                .addStatement(
                    "return new $T($T.class, this, name)",
                    GeneratedNames.BODY.nestedClass("Generated"),
                    pipeline)
                .build())
        .addMethod(
            MethodSpec.methodBuilder("call")
                .addModifiers(PUBLIC)
                .returns(Object.class)
                .addParameter(String.class, "method")
                .addParameter(Object[].class, "values")
                .addParameter(GeneratedNames.ARGUMENTS, "arguments")
                .addException(Throwable.class)
                .beginControlFlow("switch (method)")
                .addCode(cases.build())
                .addStatement("default: throw new $T(method)", AssertionError.class)
                .endControlFlow()
                .build())
        .addMethods(views.values());
  }

  private CodeBlock addCase(String name, String format, Object... arguments) {
    cases.add("case $S: ", name).add(format + ";\n", arguments);
    return CodeBlock.of("body($S)", name);
  }

  /** Returns an argument, narrowed to the parameter's record if it is a table, optional or not. */
  private CodeBlock argument(TypeMirror type, int position) {
    return narrowing(type)
        .or(
            () ->
                JavaTypes.inOptional(type)
                    .flatMap(this::narrowing)
                    .map(view -> optional(type, view)))
        .map(view -> CodeBlock.of("$N(values[$L])", view, position))
        .orElseGet(() -> cast(type, position));
  }

  private Optional<MethodSpec> narrowing(TypeMirror type) {
    return RowType.ofTable(type)
        .map(row -> views.computeIfAbsent(JavaTypes.qualified(type), unused -> view(type, row)));
  }

  private MethodSpec optional(TypeMirror optional, MethodSpec view) {
    return views.computeIfAbsent(
        JavaTypes.qualified(optional),
        unused ->
            MethodSpec.methodBuilder(viewNames.newName(view.name() + "IfPresent"))
                .addModifiers(PRIVATE, STATIC)
                .returns(TypeName.get(optional))
                .addParameter(Object.class, "table")
                .addStatement(
                    "return table == null ? null : $1T.ofNullable($2N((($1T<?>) table).orElse(null)))",
                    Optional.class,
                    view)
                .build());
  }

  private MethodSpec view(TypeMirror table, RowType row) {
    return MethodSpec.methodBuilder(viewNames.newName("viewAs" + row))
        .addModifiers(PRIVATE, STATIC)
        .returns(TypeName.get(table))
        .addParameter(Object.class, "table")
        .addStatement(
            "return table == null ? null : (($T) table).select($T.class)", table, row.record())
        .build();
  }

  /** Gives a value exactly its parameter's type, so that no overload is chosen instead. */
  private static CodeBlock cast(TypeMirror type, int position) {
    return CodeBlock.of("($T) values[$L]", type, position);
  }
}
