package dev.goose.processor.writing;

import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.TypeSpec;
import dev.goose.graph.Needs;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredStep.Parameter;
import dev.goose.processor.model.DeclaredStep.Parameter.Supply;
import dev.goose.processor.model.DeclaredStep.Part;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.ResolvedPipeline;
import dev.goose.processor.model.ResolvedPipeline.Access;
import dev.goose.processor.model.ResolvedPipeline.Read;
import dev.goose.processor.model.ResolvedPipeline.ResolvedStep;
import dev.goose.processor.model.RowType;
import dev.goose.processor.model.TaskOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds the method that declares some consecutive steps to a {@code Blueprint.Builder}. */
final class BuilderCalls {
  /** A compiler recurses once for each call in a chain, so a long one would overflow its stack. */
  private static final int LONGEST_CHAIN = 50;

  private final MethodSpec.Builder declare;
  private final MethodSwitch methods;
  private final Map<RowType, MethodSpec> columnLists = new LinkedHashMap<>();
  private final NameAllocator columnListNames = new NameAllocator();
  private int variables;

  BuilderCalls(GeneratedNames names) {
    // Names need no type argument to check them, and inferring one for each task slows javac.
    declare = MethodSpec.methodBuilder("declare").addParameter(GeneratedNames.BUILDER, "builder");
    methods = new MethodSwitch(names.pipeline);
  }

  /** Returns at least as many bytes as a step's declaration and its lists of columns compile to. */
  static int bytesFor(ResolvedStep resolved) {
    DeclaredStep step = resolved.step();
    int bytes = 80 + 15 * step.parts().size() + 8 * step.options().requires().size();
    for (Read read : resolved.reads()) {
      bytes += 22 + 8 * read.view().map(row -> row.names().size()).orElse(0);
      bytes += (read.optional() ? 3 : 0) + 16 * read.along().size();
    }
    return bytes;
  }

  void input(DeclaredValue input) {
    declare.addStatement("builder.input($S)", input.name());
  }

  void step(ResolvedStep resolved) {
    DeclaredStep step = resolved.step();
    if (step.kind() == DeclaredStep.Kind.RESOURCE) {
      resource(resolved);
      return;
    }
    List<CodeBlock> calls = new ArrayList<>(List.of(CodeBlock.of(".task($S)", step.name())));
    resolved.reads().forEach(read -> calls.addAll(read(read)));
    if (step.cross()) {
      calls.add(CodeBlock.of(".cross()"));
    }
    calls.addAll(resolved.sub() == null ? task(step) : use(step, resolved.sub()));
    chain(calls);
  }

  /** Gives a class the method {@code declare}, and all that it calls. */
  TypeSpec.Builder addTo(TypeSpec.Builder type) {
    methods.addTo(type.addMethod(declare.build()));
    return type.addMethods(columnLists.values());
  }

  private void resource(ResolvedStep resolved) {
    CodeBlock.Builder inputs = CodeBlock.builder();
    resolved.reads().forEach(read -> inputs.add(",$W$S", read.source().name()));
    DeclaredStep step = resolved.step();
    declare.addStatement(
        "builder.resource($S, $L$L)", step.name(), methods.call(step), inputs.build());
  }

  private List<CodeBlock> read(Read read) {
    String source = read.source().name();
    List<CodeBlock> calls = new ArrayList<>();
    calls.add(
        switch (read.access()) {
          case PLAIN, RESOURCE, GATHER -> CodeBlock.of(".reads($S)", source);
          case EACH -> CodeBlock.of(".each($S)", source);
          case EACH_VALUE -> CodeBlock.of(".eachValue($S)", source);
          case EACH_OUTCOME -> CodeBlock.of(".eachOutcome($S)", source);
          case PREVIOUS -> CodeBlock.of(".previous($S, $S)", read.dependency().carried(), source);
          case OUTCOMES -> CodeBlock.of(".outcomes($S)", source);
          case REDUCE -> CodeBlock.of(".reduces($S)", source);
          case AFTER -> CodeBlock.of(".after($S)", source);
          case WHEN -> CodeBlock.of(".when($S)", source);
          case UNLESS -> CodeBlock.of(".unless($S)", source);
        });
    boolean implied = read.access() == Access.PREVIOUS && read.dependency().along().isEmpty();
    if (!read.along().isEmpty() && !implied) {
      calls.add(CodeBlock.of(".along($L)", literals(read.along())));
    }
    if (read.optional()) {
      calls.add(CodeBlock.of(".optional()"));
    }
    read.view()
        .map(row -> columnLists.computeIfAbsent(row, this::columnList))
        .ifPresent(columns -> calls.add(CodeBlock.of(".viewing($N())", columns)));
    return calls;
  }

  private MethodSpec columnList(RowType row) {
    return MethodSpec.methodBuilder(columnListNames.newName("columnsOf" + row))
        .addModifiers(PRIVATE, STATIC)
        .returns(String[].class)
        .addStatement("return new $T[] {$L}", String.class, literals(row.names()))
        .build();
  }

  private List<CodeBlock> task(DeclaredStep step) {
    List<CodeBlock> calls = options(step.options());
    if (step.takes(Supply.SCRATCH)) {
      calls.add(CodeBlock.of(".writesFiles()"));
    }
    for (Part part : step.parts()) {
      calls.add(CodeBlock.of(".part($S, $L)", part.value().name(), methods.accessor(step, part)));
    }
    calls.add(
        CodeBlock.of(
            step.result().isVoid() ? ".performs($L)" : ".returns($L)", methods.call(step)));
    return calls;
  }

  private static List<CodeBlock> options(TaskOptions options) {
    Needs needs = options.needs();
    List<CodeBlock> calls = new ArrayList<>();
    if (options.retries() != 0) {
      calls.add(CodeBlock.of(".retries($L)", options.retries()));
    }
    if (!options.timeout().isEmpty()) {
      calls.add(CodeBlock.of(".timeout($L)", duration(options.timeout())));
    }
    if (needs.cpus() != 1) {
      calls.add(CodeBlock.of(".cpus($L)", needs.cpus()));
    }
    if (needs.memory() != 0) {
      calls.add(CodeBlock.of(".memory($LL)", needs.memory()));
    }
    if (needs.gpus() != 0) {
      calls.add(CodeBlock.of(".gpus($L)", needs.gpus()));
    }
    if (!needs.labels().isEmpty()) {
      calls.add(CodeBlock.of(".requires($L)", literals(needs.labels())));
    }
    if (needs.maxConcurrent() != 0) {
      calls.add(CodeBlock.of(".maxConcurrent($L)", needs.maxConcurrent()));
    }
    if (options.cache()) {
      calls.add(CodeBlock.of(".cache()"));
    }
    if (!options.expires().isEmpty()) {
      calls.add(CodeBlock.of(".expires($L)", duration(options.expires())));
    }
    if (!options.version().isEmpty()) {
      calls.add(CodeBlock.of(".version($L)", literal(options.version())));
    }
    return calls;
  }

  private List<CodeBlock> use(DeclaredStep step, ResolvedPipeline sub) {
    CodeBlock.Builder uses =
        CodeBlock.builder()
            .add(".uses($T.blueprint()", new GeneratedNames(sub.declaration().type()).graph);
    for (Parameter parameter : step.parameters()) {
      uses.add(",$W$S", parameter.name());
    }
    List<CodeBlock> calls = new ArrayList<>(List.of(uses.add(")").build()));
    step.loop()
        .map(loop -> CodeBlock.of(".loops($S, $S, $L)", loop.feeds(), loop.until(), loop.limit()))
        .ifPresent(calls::add);
    for (Part part : step.parts()) {
      calls.add(CodeBlock.of(".takes($S, $S)", part.value().name(), part.from()));
    }
    calls.add(
        step.parts().isEmpty()
            ? CodeBlock.of(".output($S)", step.output())
            : CodeBlock.of(".assembles($L)", methods.assembly(step)));
    return calls;
  }

  /** Adds calls as one chain, or as several that each continue from a variable. */
  private void chain(List<CodeBlock> calls) {
    String receiver = "builder";
    List<CodeBlock> rest = calls;
    while (rest.size() > LONGEST_CHAIN) {
      String variable = "unfinished" + ++variables;
      CodeBlock first = CodeBlock.join(rest.subList(0, LONGEST_CHAIN), "$Z");
      declare.addStatement("var $L = $L$L", variable, receiver, first);
      receiver = variable;
      rest = rest.subList(LONGEST_CHAIN, rest.size());
    }
    declare.addStatement("$L$L", receiver, CodeBlock.join(rest, "$Z"));
  }

  private static CodeBlock duration(String text) {
    return CodeBlock.of("$T.parse($S)", Duration.class, Quantities.parseDuration(text));
  }

  private static CodeBlock literals(List<String> texts) {
    return texts.stream().map(BuilderCalls::literal).collect(CodeBlock.joining(",$W"));
  }

  /**
   * Returns a string literal in ASCII. JavaPoet's own would break at a Unicode line separator, and
   * would lose characters that the source's encoding lacks.
   */
  private static CodeBlock literal(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      escaped.append(
          switch (letter) {
            case '"', '\\' -> "\\" + letter;
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            default -> letter >= ' ' && letter <= '~' ? letter : "\\u%04x".formatted((int) letter);
          });
    }
    return CodeBlock.of("\"$L\"", escaped);
  }
}
