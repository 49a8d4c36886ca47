package dev.goose.processor.writing;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.goose.processor.model.Value;
import dev.goose.processor.model.Wiring;
import dev.goose.processor.model.Wiring.Wired;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds the class that declares a pipeline to the runtime and calls its methods. It is apart from
 * the graph class, whose constants could hide a type: the task {@code etl} of the pipeline {@code
 * ETL}.
 */
final class TasksClass {
  private TasksClass() {}

  static TypeSpec.Builder of(Wiring wiring, Names names) {
    TypeSpec.Builder type = Names.generatedClass(names.tasks(), List.of()).addModifiers(FINAL);
    MethodSpec.Builder build =
        MethodSpec.methodBuilder("build")
            .addModifiers(PRIVATE, STATIC)
            .returns(names.ofPipeline(Names.BLUEPRINT))
            .addStatement(
                "$T builder = $T.builder($S)",
                names.ofPipeline(Chunk.BUILDER),
                Names.BLUEPRINT,
                wiring.declaration().qualifiedName());
    for (Value input : wiring.declaration().inputs()) {
      build.addStatement("builder.input($S)", input.name());
    }
    for (Chunk chunk : chunks(wiring, names)) {
      type.addType(chunk.build());
      build.addStatement("$T.declare(builder)", chunk.name());
    }
    return type.addField(
            FieldSpec.builder(names.ofPipeline(Names.BLUEPRINT), "BLUEPRINT", STATIC, FINAL)
                .initializer("build()")
                .build())
        .addMethod(MethodSpec.constructorBuilder().addModifiers(PRIVATE).build())
        .addMethod(build.addStatement("return builder.build()").build());
  }

  private static List<Chunk> chunks(Wiring wiring, Names names) {
    List<Chunk> chunks = new ArrayList<>();
    for (Wired wired : wiring.steps()) {
      if (chunks.isEmpty() || !chunks.get(chunks.size() - 1).hasRoomFor(wired.step())) {
        chunks.add(new Chunk(names.tasks().nestedClass("Chunk" + (chunks.size() + 1)), names));
      }
      chunks.get(chunks.size() - 1).add(wired);
    }
    return chunks;
  }
}
