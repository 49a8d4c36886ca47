package dev.goose.processor.validation;

import dev.goose.annotations.Each;
import dev.goose.annotations.From;
import dev.goose.annotations.Outputs;
import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Previous;
import dev.goose.processor.model.AnnotatedElements;
import dev.goose.processor.model.Annotations;
import dev.goose.processor.model.DeclaredStep.Kind;
import java.lang.annotation.Annotation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;

/** Finds annotations that no pipeline would read, and which would silently do nothing. */
public final class PlacementValidator {
  private final Problems problems = new Problems();
  private final Map<Element, Boolean> pipelines = new HashMap<>();

  private PlacementValidator() {}

  /** Returns the misplaced uses of the annotations that are present in a round. */
  public static List<Problem> check(AnnotatedElements annotated) {
    PlacementValidator validator = new PlacementValidator();
    for (Kind kind : Kind.values()) {
      for (Element method : annotated.with(kind.annotation())) {
        validator.step(kind, method);
      }
    }
    for (Element method : annotated.with(Outputs.class)) {
      validator.needsStep(method, method, Outputs.class, "a @Task or @Use method");
    }
    for (Class<? extends Annotation> annotation : List.of(Each.class, From.class, Previous.class)) {
      for (Element element : annotated.with(annotation)) {
        if (annotation != From.class || !isOfRecord(element)) {
          validator.needsStep(
              owner(element), element, annotation, "a parameter of a @Task or @Use method");
        }
      }
    }
    return validator.problems.found();
  }

  private void step(Kind kind, Element method) {
    Element owner = owner(method);
    if (!pipelines.computeIfAbsent(owner, type -> new Annotations(type).has(Pipeline.class))) {
      problems.add(
          new Annotations(method).site(kind.annotation()),
          Fault.OUTSIDE_PIPELINE,
          kind,
          method.getSimpleName(),
          owner.getSimpleName());
    }
  }

  private void needsStep(
      Element method, Element element, Class<? extends Annotation> annotation, String home) {
    if (Kind.of(new Annotations(method)).isEmpty()) {
      problems.add(
          new Annotations(element).site(annotation),
          Fault.STRAY_ANNOTATION,
          annotation.getSimpleName(),
          home);
    }
  }

  private static Element owner(Element member) {
    return Objects.requireNonNull(member.getEnclosingElement());
  }

  /** An annotation on a record's component is copied to its constructor's parameter. */
  private static boolean isOfRecord(Element element) {
    Element owner = owner(element);
    return owner.getKind() == ElementKind.RECORD
        || (owner.getKind() == ElementKind.CONSTRUCTOR && isOfRecord(owner));
  }
}
