package dev.goose.processor.model;

import java.lang.annotation.Annotation;
import java.util.Set;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/**
 * The annotated elements of a round.
 *
 * @param present the annotations that any of them has
 */
public record AnnotatedElements(Set<? extends TypeElement> present, RoundEnvironment round) {
  /** Each search visits every element of the round, so none is made for an absent annotation. */
  public Set<? extends Element> with(Class<? extends Annotation> annotation) {
    for (TypeElement type : present) {
      if (type.getQualifiedName().contentEquals(annotation.getName())) {
        return round.getElementsAnnotatedWith(type);
      }
    }
    return Set.of();
  }
}
