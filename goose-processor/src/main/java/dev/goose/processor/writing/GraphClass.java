package dev.goose.processor.writing;

import static javax.lang.model.element.Modifier.ABSTRACT;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.goose.processor.model.DeclaredPipeline;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.ResolvedPipeline;
import dev.goose.processor.model.ResolvedPipeline.ResolvedStep;
import dev.goose.processor.model.ResolvedPipeline.ResolvedValue;
import dev.goose.processor.model.Signatures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds {@code XGraph}, the class that a pipeline's callers see. */
final class GraphClass {
  /** A class's initialiser may hold 64 KB, so further constants are inherited. */
  private static final int CONSTANTS_PER_CLASS = 2000;

  private GraphClass() {}

  /** Returns the graph class, and any others that cannot be nested in it. */
  static List<TypeSpec.Builder> of(ResolvedPipeline resolution, GeneratedNames names) {
    List<String> signatures = new ArrayList<>();
    List<ResolvedValue> outputs = new ArrayList<>();
    String pipeline = names.pipeline.topLevelClassName().simpleName();
    boolean hidesPipeline = false;
    for (ResolvedStep resolved : resolution.steps()) {
      if (!resolved.step().parameters().isEmpty() || resolved.step().providesBoolean()) {
        signatures.add(Signatures.of(resolved.step()));
      }
      for (DeclaredValue value : resolved.step().values()) {
        if (value.isOutput()) {
          outputs.add(resolution.shape(value.name()));
          hidesPipeline |= value.constant().equals(pipeline);
        }
      }
    }

    // Nested code could not call ETL.etl(), since the constant ETL would hide the class.
    ClassName apart = names.helper("Tasks");
    ClassName tasks = hidesPipeline ? apart : names.graph.nestedClass(apart.simpleName());
    TypeSpec.Builder type = facade(resolution.declaration(), names, tasks, signatures);
    List<TypeSpec.Builder> classes = new ArrayList<>(List.of(type));
    if (hidesPipeline) {
      classes.add(
          TasksClass.fill(
              GeneratedNames.generatedClass(tasks, List.of()), tasks, resolution, names));
    } else {
      TypeSpec.Builder nested = TypeSpec.classBuilder(tasks).addModifiers(PRIVATE, STATIC);
      type.addType(TasksClass.fill(nested, tasks, resolution, names).build());
    }

    for (int i = 0; i < outputs.size(); i += CONSTANTS_PER_CLASS) {
      if (i > 0) {
        ClassName parent = names.helper("Outputs" + classes.size());
        type.superclass(parent);
        type = GeneratedNames.generatedClass(parent, List.of()).addModifiers(ABSTRACT);
        classes.add(type);
      }
      type.addFields(
          constants(outputs.subList(i, Math.min(outputs.size(), i + CONSTANTS_PER_CLASS)), names));
    }
    return classes;
  }

  private static TypeSpec.Builder facade(
      DeclaredPipeline pipeline, GeneratedNames names, ClassName tasks, List<String> signatures) {
    TypeSpec.Builder type =
        GeneratedNames.generatedClass(names.graph, signatures)
            .addJavadoc(
                "The outputs of {@link $T}, and the way to make a flow of it.\n", names.pipeline)
            .addModifiers(FINAL)
            .addMethod(MethodSpec.constructorBuilder().addModifiers(PRIVATE).build())
            .addMethod(factory(pipeline, names))
            .addMethod(
                MethodSpec.methodBuilder("blueprint")
                    .addJavadoc("Returns the pipeline without inputs, for another to use.\n")
                    .addModifiers(PUBLIC, STATIC)
                    .returns(names.ofPipeline(GeneratedNames.BLUEPRINT))
                    .addStatement("return $T.BLUEPRINT", tasks)
                    .build());
    return pipeline.isPublic() ? type.addModifiers(PUBLIC) : type;
  }

  private static MethodSpec factory(DeclaredPipeline pipeline, GeneratedNames names) {
    MethodSpec.Builder of =
        MethodSpec.methodBuilder("of")
            .addJavadoc("Returns a flow that is ready to run.\n")
            .addModifiers(PUBLIC, STATIC)
            .returns(names.ofPipeline(GeneratedNames.FLOW));
    if (pipeline.inputsType() != null) {
      of.addParameter(ClassName.get(pipeline.inputsType()), "inputs");
    }
    // An explicit array, or a lone input that is an array would be taken for all the inputs.
    CodeBlock values =
        pipeline.inputs().stream()
            .map(input -> CodeBlock.of("inputs.$N()", input.name()))
            .collect(CodeBlock.joining(",$W"));
    return of.addStatement("return blueprint().bind(new $T[] {$L})", ClassName.OBJECT, values)
        .build();
  }

  /** Outputs of one type share a declaration, which is quicker to print and to compile. */
  private static List<FieldSpec> constants(List<ResolvedValue> outputs, GeneratedNames names) {
    Map<String, List<ResolvedValue>> byType = new LinkedHashMap<>();
    for (ResolvedValue output : outputs) {
      byType
          .computeIfAbsent(JavaTypes.qualified(output.whole()), unused -> new ArrayList<>())
          .add(output);
    }
    return byType.values().stream().map(alike -> declaration(alike, names)).toList();
  }

  private static FieldSpec declaration(List<ResolvedValue> alike, GeneratedNames names) {
    DeclaredValue first = alike.get(0).value();
    CodeBlock.Builder code = CodeBlock.builder().add("named($S)", first.name());
    for (ResolvedValue next : alike.subList(1, alike.size())) {
      code.add(",\n    $L = named($S)", next.value().constant(), next.value().name());
    }
    TypeName type =
        first.isVoid() ? ClassName.get(Void.class) : TypeName.get(alike.get(0).whole()).box();
    return FieldSpec.builder(
            ParameterizedTypeName.get(GeneratedNames.OUTPUT, names.pipeline, type),
            first.constant(),
            PUBLIC,
            STATIC,
            FINAL)
        .initializer(code.build())
        .build();
  }
}
