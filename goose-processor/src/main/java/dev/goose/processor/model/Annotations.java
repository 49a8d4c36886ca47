package dev.goose.processor.model;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * GOOSE's annotations on one element. They are read as mirrors, since the proxies of {@link
 * Element#getAnnotation} are slow to make, and throw on a value that does not compile.
 */
public final class Annotations {
  private static final String PREFIX = "dev.goose.annotations.";

  /** What compilers give in place of a value that they could not resolve. */
  private static final String UNRESOLVED = "<error>";

  private final Element element;
  private final Map<String, AnnotationMirror> mirrors = new HashMap<>();

  /** Reads the annotations on an element. */
  public Annotations(Element element) {
    this.element = element;
    for (AnnotationMirror mirror : element.getAnnotationMirrors()) {
      if (mirror.getAnnotationType().asElement() instanceof TypeElement type) {
        String name = type.getQualifiedName().toString();
        if (name.startsWith(PREFIX)) {
          mirrors.put(name, mirror);
        }
      }
    }
  }

  public boolean has(Class<? extends Annotation> annotation) {
    return mirrors.containsKey(annotation.getName());
  }

  /** Returns whether a member is written out, rather than left to its default. */
  public boolean gives(Class<? extends Annotation> annotation, String member) {
    return value(annotation, member) != null;
  }

  /** Returns a member's value, or the fallback if it is not given or does not compile. */
  public <T> T get(
      Class<? extends Annotation> annotation, String member, Class<T> type, T fallback) {
    AnnotationValue value = value(annotation, member);
    return value != null && resolved(value) && type.isInstance(value.getValue())
        ? type.cast(value.getValue())
        : fallback;
  }

  /** Returns a member's string, which is empty if it is not given. */
  public String text(Class<? extends Annotation> annotation, String member) {
    return get(annotation, member, String.class, "");
  }

  /** Returns a member's strings. */
  List<String> texts(Class<? extends Annotation> annotation, String member) {
    AnnotationValue value = value(annotation, member);
    List<String> texts = new ArrayList<>();
    for (AnnotationValue item : value == null ? List.<AnnotationValue>of() : items(value)) {
      if (resolved(item) && item.getValue() instanceof String text) {
        texts.add(text);
      }
    }
    return texts;
  }

  public Site site(Class<? extends Annotation> annotation) {
    return new Site(element, mirrors.get(annotation.getName()), null);
  }

  /** Returns the place of a member's value or, if it is not given, of the annotation. */
  public Site site(Class<? extends Annotation> annotation, String member) {
    return new Site(element, mirrors.get(annotation.getName()), value(annotation, member));
  }

  /** Returns whether every constant and class that the annotations name exists yet. */
  public boolean resolved() {
    for (AnnotationMirror mirror : mirrors.values()) {
      for (AnnotationValue value : mirror.getElementValues().values()) {
        if (!items(value).stream().allMatch(Annotations::resolved)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean resolved(AnnotationValue value) {
    return !UNRESOLVED.equals(value.getValue());
  }

  private static List<AnnotationValue> items(AnnotationValue value) {
    return value.getValue() instanceof List<?> items
        ? items.stream().map(AnnotationValue.class::cast).toList()
        : List.of(value);
  }

  private @Nullable AnnotationValue value(Class<? extends Annotation> annotation, String member) {
    AnnotationMirror mirror = mirrors.get(annotation.getName());
    if (mirror != null) {
      for (var entry : mirror.getElementValues().entrySet()) {
        if (entry.getKey().getSimpleName().contentEquals(member)) {
          return entry.getValue();
        }
      }
    }
    return null;
  }
}
