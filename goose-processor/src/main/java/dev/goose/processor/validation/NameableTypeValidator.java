package dev.goose.processor.validation;

import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.Site;
import dev.goose.processor.model.TypeNesting;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Checks that code generated beside a pipeline can write a type, without error or warning. */
final class NameableTypeValidator {
  private final TypeElement pipeline;
  private final Problems problems;

  NameableTypeValidator(TypeElement pipeline, Problems problems) {
    this.pipeline = pipeline;
    this.problems = problems;
  }

  /** Reports the first fault in the type of something, and returns whether there is none. */
  boolean check(String name, TypeMirror type, Site site) {
    Fault fault;
    if (type.getKind() == TypeKind.ERROR) {
      fault = Fault.UNRESOLVED;
    } else if (TypeRules.isRaw(type)) {
      fault = Fault.RAW_TYPE;
    } else if (type.getKind() == TypeKind.DECLARED && isHidden(JavaTypes.element(type))) {
      fault = Fault.HIDDEN_TYPE;
    } else {
      for (TypeMirror inner : JavaTypes.within(type)) {
        if (!check(name, inner, site)) {
          return false;
        }
      }
      return true;
    }
    problems.add(site, fault, name, JavaTypes.simple(type));
    return false;
  }

  private boolean isHidden(TypeElement type) {
    for (TypeElement level : TypeNesting.of(type)) {
      Set<Modifier> modifiers = level.getModifiers();
      if (modifiers.contains(Modifier.PRIVATE)
          || !(modifiers.contains(Modifier.PUBLIC)
              || TypeNesting.packageName(type).equals(TypeNesting.packageName(pipeline)))) {
        return true;
      }
    }
    return false;
  }
}
