package dev.goose.processor.validation;

import dev.goose.annotations.Each;
import dev.goose.annotations.From;
import dev.goose.annotations.Outputs;
import dev.goose.annotations.Pipeline;
import dev.goose.processor.model.Marks;
import dev.goose.processor.model.Step.Kind;
import java.lang.annotation.Annotation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;

/** Finds annotations that no pipeline would read, and which would silently do nothing. */
public final class PlacementValidator {
  private final Problems problems = new Problems();
  private final Map<Element, Boolean> pipelines = new HashMap<>();
  private final Set<? extends TypeElement> present;
  private final RoundEnvironment round;

  private PlacementValidator(Set<? extends TypeElement> present, RoundEnvironment round) {
    this.present = present;
    this.round = round;
  }

  /** Returns the misplaced uses of the annotations that are present in a round. */
  public static List<Problem> check(Set<? extends TypeElement> present, RoundEnvironment round) {
    PlacementValidator validator = new PlacementValidator(present, round);
    for (Kind kind : Kind.values()) {
      for (Element method : validator.marked(kind.annotation())) {
        validator.step(kind, method);
      }
    }
    for (Element method : validator.marked(Outputs.class)) {
      validator.needsStep(method, method, Outputs.class, "a @Task or @Use method");
    }
    for (Class<? extends Annotation> annotation : List.of(Each.class, From.class)) {
      for (Element element : validator.marked(annotation)) {
        if (annotation != From.class || !isOfRecord(element)) {
          validator.needsStep(
              owner(element), element, annotation, "a parameter of a @Task or @Use method");
        }
      }
    }
    return validator.problems.found();
  }

  /** Each search visits every element of the round, so none is made for an absent annotation. */
  private Set<? extends Element> marked(Class<? extends Annotation> annotation) {
    for (TypeElement type : present) {
      if (type.getQualifiedName().contentEquals(annotation.getName())) {
        return round.getElementsAnnotatedWith(type);
      }
    }
    return Set.of();
  }

  private void step(Kind kind, Element method) {
    Element owner = owner(method);
    if (!pipelines.computeIfAbsent(owner, type -> new Marks(type).has(Pipeline.class))) {
      problems.add(
          new Marks(method).site(kind.annotation()),
          Fault.OUTSIDE_PIPELINE,
          kind,
          method.getSimpleName(),
          owner.getSimpleName());
    }
  }

  private void needsStep(
      Element method, Element marked, Class<? extends Annotation> annotation, String home) {
    if (Kind.of(new Marks(method)).isEmpty()) {
      problems.add(
          new Marks(marked).site(annotation),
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
