package dev.goose.processor.model;

import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/**
 * A place in the source: an element, or more exactly one of its annotations, or a value in that.
 */
public record Site(
    Element element, @Nullable AnnotationMirror annotation, @Nullable AnnotationValue value) {
  /** Returns the place of an element's name. */
  public static Site of(Element element) {
    return new Site(element, null, null);
  }
}
