package dev.goose.processor.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;

/** Helpers for types, which give the same answers under every compiler. */
public final class JavaTypes {
  private JavaTypes() {}

  /** Returns whether a type is a given class, with any type arguments. */
  public static boolean is(TypeMirror type, Class<?> expected) {
    return type.getKind() == TypeKind.DECLARED
        && element(type).getQualifiedName().contentEquals(expected.getName());
  }

  /** Returns the class of a declared type. */
  public static TypeElement element(TypeMirror declared) {
    return (TypeElement) ((DeclaredType) declared).asElement();
  }

  /** Returns a record's components, and none for any other type. */
  public static List<? extends RecordComponentElement> components(TypeMirror type) {
    return type.getKind() == TypeKind.DECLARED ? element(type).getRecordComponents() : List.of();
  }

  /** Returns the types that are written directly inside a type: its arguments, element or bound. */
  public static List<? extends TypeMirror> within(TypeMirror type) {
    return switch (type.getKind()) {
      case DECLARED -> {
        List<TypeMirror> within = new ArrayList<>(((DeclaredType) type).getTypeArguments());
        TypeMirror outer = ((DeclaredType) type).getEnclosingType();
        if (outer.getKind() == TypeKind.DECLARED) {
          within.add(outer);
        }
        yield within;
      }
      case ARRAY -> List.of(((ArrayType) type).getComponentType());
      case WILDCARD -> {
        WildcardType wildcard = (WildcardType) type;
        TypeMirror upper = wildcard.getExtendsBound();
        TypeMirror bound = upper != null ? upper : wildcard.getSuperBound();
        yield bound == null ? List.of() : List.of(bound);
      }
      default -> List.of();
    };
  }

  /** Returns what an {@code Optional} is written to hold, and nothing for any other type. */
  public static Optional<TypeMirror> inOptional(TypeMirror type) {
    if (!is(type, Optional.class) || within(type).isEmpty()) {
      return Optional.empty();
    }
    TypeMirror held = within(type).get(0);
    return held.getKind() == TypeKind.WILDCARD
        ? Optional.ofNullable(((WildcardType) held).getExtendsBound())
        : Optional.of(held);
  }

  /** Spells a type with simple names and no annotations. */
  public static String simple(TypeMirror type) {
    return spell(type, false);
  }

  /** Spells a type with qualified names and no annotations. */
  public static String qualified(TypeMirror type) {
    return spell(type, true);
  }

  private static String spell(TypeMirror type, boolean qualified) {
    return switch (type.getKind()) {
      case DECLARED -> {
        TypeElement element = element(type);
        StringJoiner arguments = new StringJoiner(", ", "<", ">").setEmptyValue("");
        for (TypeMirror argument : ((DeclaredType) type).getTypeArguments()) {
          arguments.add(spell(argument, qualified));
        }
        yield (qualified ? element.getQualifiedName() : element.getSimpleName())
            + arguments.toString();
      }
      case ARRAY -> spell(within(type).get(0), qualified) + "[]";
      case WILDCARD -> {
        String bound = ((WildcardType) type).getExtendsBound() != null ? "? extends " : "? super ";
        yield within(type).isEmpty() ? "?" : bound + spell(within(type).get(0), qualified);
      }
      default ->
          type.getKind().isPrimitive()
              ? type.getKind().name().toLowerCase(Locale.ROOT)
              : type.toString();
    };
  }
}
