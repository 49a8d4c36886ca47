package dev.goose.processor.writing;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeSpec;
import dev.goose.processor.model.ResolvedPipeline;
import dev.goose.processor.model.ResolvedPipeline.ResolvedStep;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds the class that declares a pipeline to the runtime and calls its methods. The steps that it
 * has no room for go in classes nested in it, each of which has a constant pool of its own.
 */
final class TasksClass {
  /** HotSpot compiles no longer method, and the switch runs for every call of a task. */
  private static final int MOST_SWITCH_BYTES = 8_000;

  /** A method holds 65,535 bytes. This leaves room for the inputs, and for estimates to be low. */
  private static final int MOST_DECLARATION_BYTES = 50_000;

  private TasksClass() {}

  static TypeSpec.Builder fill(
      TypeSpec.Builder type, ClassName tasks, ResolvedPipeline resolution, GeneratedNames names) {
    List<BuilderCalls> groups = groups(resolution, names);
    groups.get(0).addTo(type.addModifiers(FINAL));
    CodeBlock.Builder build =
        CodeBlock.builder()
            .addStatement(
                "$T builder = $T.builder($S)",
                names.ofPipeline(GeneratedNames.BUILDER),
                GeneratedNames.BLUEPRINT,
                resolution.declaration().qualifiedName())
            .addStatement("new $T().declare(builder)", tasks);
    for (int i = 1; i < groups.size(); i++) {
      ClassName name = tasks.nestedClass(tasks.simpleName() + i);
      type.addType(
          groups.get(i).addTo(TypeSpec.classBuilder(name).addModifiers(STATIC, FINAL)).build());
      build.addStatement("new $T().declare(builder)", name);
    }
    return type.addField(names.ofPipeline(GeneratedNames.BLUEPRINT), "BLUEPRINT", STATIC, FINAL)
        .addStaticBlock(build.addStatement("BLUEPRINT = builder.build()").build());
  }

  /** Divides the steps among as few classes as can hold them. */
  private static List<BuilderCalls> groups(ResolvedPipeline resolution, GeneratedNames names) {
    BuilderCalls group = new BuilderCalls(names);
    List<BuilderCalls> groups = new ArrayList<>(List.of(group));
    resolution.declaration().inputs().forEach(group::input);
    int switchBytes = 0;
    int declarationBytes = 0;
    for (ResolvedStep resolved : resolution.steps()) {
      int inSwitch = MethodSwitch.bytesFor(resolved.step());
      int inDeclaration = BuilderCalls.bytesFor(resolved);
      if (switchBytes + inSwitch > MOST_SWITCH_BYTES
          || declarationBytes + inDeclaration > MOST_DECLARATION_BYTES) {
        group = new BuilderCalls(names);
        groups.add(group);
        switchBytes = 0;
        declarationBytes = 0;
      }
      switchBytes += inSwitch;
      declarationBytes += inDeclaration;
      group.step(resolved);
    }
    return groups;
  }
}
