package dev.goose.processor.validation;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Outcome;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.ResolvedPipeline.Axis;
import dev.goose.processor.model.RowType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.PrimitiveType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/**
 * The language's rules for types: what fits where, what can be mapped over, and what is gathered.
 */
final class TypeRules {
  private final Elements elements;
  private final Types types;
  private final Map<Class<?>, TypeElement> known = new HashMap<>();

  TypeRules(Elements elements, Types types) {
    this.elements = elements;
    this.types = types;
  }

  /**
   * Returns whether a value fits by subtyping and boxing alone. {@link Types#isAssignable} would
   * also widen numbers, which a cast of the boxed value cannot. A type with a fault of its own fits
   * anything, so that the fault is reported once.
   */
  boolean fits(TypeMirror value, TypeMirror target) {
    if (value.getKind() == TypeKind.VOID || target.getKind() == TypeKind.VOID) {
      return value.getKind() == target.getKind();
    }
    return isFaulty(value) || isFaulty(target) || types.isSubtype(boxed(value), boxed(target));
  }

  /** Returns whether any part of a type is unresolved, raw or a type variable. */
  static boolean isFaulty(TypeMirror type) {
    if (type.getKind() == TypeKind.ERROR || type.getKind() == TypeKind.TYPEVAR || isRaw(type)) {
      return true;
    }
    for (TypeMirror inner : JavaTypes.within(type)) {
      if (isFaulty(inner)) {
        return true;
      }
    }
    return false;
  }

  static boolean isRaw(TypeMirror type) {
    return type.getKind() == TypeKind.DECLARED
        && ((DeclaredType) type).getTypeArguments().isEmpty()
        && !JavaTypes.element(type).getTypeParameters().isEmpty();
  }

  /** Returns the type of a value over all its keys. A side effect has no value to gather. */
  TypeMirror gathered(List<Axis> axes, TypeMirror type) {
    TypeMirror whole = type;
    for (int axis = axes.size() - 1; axis >= 0 && type.getKind() != TypeKind.VOID; axis--) {
      whole = types.getDeclaredType(element(Map.class), axes.get(axis).key(), boxed(whole));
    }
    return whole;
  }

  TypeMirror outcome(TypeMirror type) {
    return types.getDeclaredType(element(Outcome.class), boxed(type));
  }

  /** Returns what can be read from an {@code Optional}, and any other type as it is. */
  TypeMirror unwrapped(TypeMirror type) {
    return JavaTypes.is(type, Optional.class)
        ? JavaTypes.inOptional(type).orElseGet(() -> element(Object.class).asType())
        : type;
  }

  /** Returns what can be read from a type as a generic supertype: a type for each parameter. */
  Optional<List<TypeMirror>> argumentsAs(TypeMirror type, Class<?> supertype) {
    if (type.getKind() != TypeKind.DECLARED) {
      return Optional.empty();
    }
    if (JavaTypes.is(type, supertype)) {
      List<? extends TypeMirror> given = ((DeclaredType) type).getTypeArguments();
      List<TypeMirror> arguments = new ArrayList<>();
      for (int i = 0; i < supertype.getTypeParameters().length; i++) {
        arguments.add(given.isEmpty() ? element(Object.class).asType() : upperBound(given.get(i)));
      }
      return Optional.of(arguments);
    }
    return types.directSupertypes(type).stream()
        .flatMap(parent -> argumentsAs(parent, supertype).stream())
        .findFirst();
  }

  /** Returns whether equal values of a type may be told apart, once copied to another worker. */
  boolean lacksValueEquality(TypeMirror type) {
    return isIdentity(type)
        || argumentsAs(type, Collection.class).filter(of -> isIdentity(of.get(0))).isPresent();
  }

  private boolean isIdentity(TypeMirror type) {
    return type.getKind() == TypeKind.ARRAY
        || RowType.isTable(type)
        || argumentsAs(type, DataFile.class).isPresent();
  }

  private TypeMirror upperBound(TypeMirror type) {
    if (type.getKind() != TypeKind.WILDCARD) {
      return type;
    }
    TypeMirror bound = ((WildcardType) type).getExtendsBound();
    return bound == null ? element(Object.class).asType() : bound;
  }

  private TypeMirror boxed(TypeMirror type) {
    return type.getKind().isPrimitive() ? types.boxedClass((PrimitiveType) type).asType() : type;
  }

  private TypeElement element(Class<?> type) {
    return known.computeIfAbsent(type, absent -> elements.getTypeElement(absent.getName()));
  }
}
