package dev.goose.processor.writing;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.goose.annotations.internal.Generated;
import dev.goose.processor.model.Signatures;
import dev.goose.processor.model.TypeNesting;
import java.util.List;
import javax.lang.model.element.TypeElement;

/** The classes that one pipeline's generated code names. The runtime is known by name alone. */
final class GeneratedNames {
  private static final String RUNTIME = "dev.goose.flow";

  static final ClassName ARGUMENTS = ClassName.get(RUNTIME, "Arguments");
  static final ClassName BLUEPRINT = ClassName.get(RUNTIME, "Blueprint");
  static final ClassName BODY = ClassName.get(RUNTIME, "Body");
  static final ClassName BUILDER = BLUEPRINT.nestedClass("Builder");
  static final ClassName FLOW = ClassName.get(RUNTIME, "Flow");
  static final ClassName OUTPUT = ClassName.get(RUNTIME, "Output");

  /** The processor has checked the casts, and the pipeline's author has had any other warning. */
  private static final AnnotationSpec QUIET =
      AnnotationSpec.builder(SuppressWarnings.class)
          .addMember(
              "value",
              "{\"all\", \"cast\", \"deprecation\", \"exports\", \"rawtypes\", \"removal\", \"serial\", \"unchecked\"}")
          .build();

  final ClassName pipeline;
  final ClassName graph;

  GeneratedNames(TypeElement type) {
    pipeline = ClassName.get(type);
    graph = ClassName.get(pipeline.packageName(), TypeNesting.graphName(type));
  }

  /** Returns the name of a package-private class that serves the graph class. */
  ClassName helper(String job) {
    return graph.peerClass(graph.simpleName() + "_" + job);
  }

  /** Returns a runtime type with the pipeline as its argument. */
  TypeName ofPipeline(ClassName generic) {
    return ParameterizedTypeName.get(generic, pipeline);
  }

  /** Starts a top-level generated class, which records the given signatures. */
  static TypeSpec.Builder generatedClass(ClassName name, List<String> signatures) {
    AnnotationSpec.Builder generated =
        AnnotationSpec.builder(Generated.class).addMember("version", "$L", Signatures.VERSION);
    signatures.forEach(signature -> generated.addMember("signatures", "$S", signature));
    return TypeSpec.classBuilder(name).addAnnotation(generated.build()).addAnnotation(QUIET);
  }
}
