package dev.goose.processor.model;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import javax.lang.model.element.Element;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;

/** Where a type lies among packages and other types. */
public final class TypeNesting {
  private TypeNesting() {}

  /** Returns the types around a type, outermost first, and then the type itself. */
  public static List<TypeElement> of(TypeElement type) {
    List<TypeElement> types = new ArrayList<>();
    for (Element at = type; at instanceof TypeElement inner; at = at.getEnclosingElement()) {
      types.add(0, inner);
    }
    return types;
  }

  /** Returns the name of a type's package, which is empty for the default package. */
  public static String packageName(TypeElement type) {
    return of(type).get(0).getEnclosingElement() instanceof PackageElement home
        ? home.getQualifiedName().toString()
        : "";
  }

  /** Returns the simple name of a pipeline's generated class: {@code A.P} has {@code A_PGraph}. */
  public static String graphName(TypeElement pipeline) {
    return generatedName(pipeline, "Graph");
  }

  /** Returns the simple name of a top-level class that is generated from a type. */
  public static String generatedName(TypeElement origin, String suffix) {
    StringJoiner name = new StringJoiner("_", "", suffix);
    for (TypeElement type : of(origin)) {
      name.add(type.getSimpleName());
    }
    return name.toString();
  }
}
