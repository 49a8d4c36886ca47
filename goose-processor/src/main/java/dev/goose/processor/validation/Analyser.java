package dev.goose.processor.validation;

import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Use;
import dev.goose.processor.model.Annotations;
import dev.goose.processor.model.DeclarationReader;
import dev.goose.processor.model.DeclaredPipeline;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.Signatures;
import dev.goose.processor.model.Site;
import dev.goose.processor.model.TypeNesting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Analyses pipelines and those that they use, each once. Good for one round, as elements are. */
public final class Analyser {
  private final Elements elements;
  private final Types types;
  private final TypeRules rules;
  private final Set<String> inSource;
  private final Map<String, Analysis> done = new HashMap<>();
  private final List<String> inProgress = new ArrayList<>();

  /** Takes the qualified names of the pipelines that are being compiled. */
  public Analyser(Elements elements, Types types, Set<String> inSource) {
    this.elements = elements;
    this.types = types;
    this.inSource = inSource;
    rules = new TypeRules(elements, types);
  }

  /** Analyses a pipeline that is being compiled. */
  public Analysis analyse(TypeElement pipeline) {
    return analyse(pipeline, Signatures.IN_SOURCE);
  }

  private Analysis analyse(TypeElement pipeline, Signatures signatures) {
    String name = pipeline.getQualifiedName().toString();
    Analysis analysis = done.get(name);
    if (analysis == null) {
      inProgress.add(name);
      DeclaredPipeline declaration = new DeclarationReader(types, signatures).read(pipeline);
      analysis = new PipelineResolver(declaration, this, rules).resolve();
      inProgress.remove(name);
      done.put(name, analysis);
    }
    return analysis;
  }

  /** Analyses the pipeline that a step uses, or else reports why it cannot be used. */
  Optional<Analysis> used(DeclaredStep step, Problems problems) {
    Site site = step.annotations().site(Use.class, "value");
    TypeMirror type =
        step.annotations()
            .get(Use.class, "value", TypeMirror.class, types.getNoType(TypeKind.NONE));
    if (type.getKind() == TypeKind.NONE || type.getKind() == TypeKind.ERROR) {
      if (step.annotations().resolved()) {
        problems.add(site, Fault.UNRESOLVED, step.name(), "a sub-pipeline");
      }
      return Optional.empty();
    }
    if (type.getKind() != TypeKind.DECLARED
        || !new Annotations(JavaTypes.element(type)).has(Pipeline.class)) {
      problems.add(site, Fault.NOT_A_PIPELINE, JavaTypes.simple(type));
      return Optional.empty();
    }
    TypeElement sub = JavaTypes.element(type);
    String name = sub.getQualifiedName().toString();
    if (inProgress.contains(name)) {
      List<String> path = inProgress.subList(inProgress.indexOf(name), inProgress.size());
      problems.add(
          site,
          Fault.RECURSIVE_USE,
          sub.getSimpleName(),
          String.join(" -> ", path) + " -> " + name);
      return Optional.empty();
    }
    if (!inSource.contains(name)) {
      return compiled(sub, site, problems);
    }
    Analysis analysis = analyse(sub);
    problems.inherit(analysis);
    return Optional.of(analysis);
  }

  /** A class file has no lines to point at, so its problems are reported where it is used. */
  private Optional<Analysis> compiled(TypeElement sub, Site site, Problems problems) {
    String home = TypeNesting.packageName(sub);
    String graphName = (home.isEmpty() ? "" : home + ".") + TypeNesting.graphName(sub);
    Optional<Analysis> analysis =
        Optional.ofNullable(elements.getTypeElement(graphName))
            .flatMap(Signatures::recordedOn)
            .map(signatures -> analyse(sub, signatures));
    if (analysis.isEmpty()) {
      String reason = graphName + " is missing, or comes from another version.";
      problems.add(site, Fault.UNUSABLE_PIPELINE, sub.getSimpleName(), reason);
    } else if (!analysis.get().problems().isEmpty()) {
      String reason = analysis.get().problems().get(0).message();
      problems.add(site, Fault.UNUSABLE_PIPELINE, sub.getSimpleName(), reason);
    }
    analysis.ifPresent(problems::inherit);
    return analysis;
  }
}
