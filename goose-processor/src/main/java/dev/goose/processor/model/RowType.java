package dev.goose.processor.model;

import dev.goose.annotations.Tabular;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** A record as the row of a table. Tables are known by {@link Tabular} alone. */
public record RowType(TypeElement record) {
  /**
   * What a column's constant offers, and for a number the type of its sum or for an enum itself.
   */
  public record Kind(String name, List<Class<?>> arguments, Optional<TypeElement> enumeration) {
    Kind(String name, List<Class<?>> arguments) {
      this(name, arguments, Optional.empty());
    }
  }

  private static final Map<String, Kind> KINDS = new LinkedHashMap<>();

  static {
    number(Byte.class, Long.class, "byte");
    number(Short.class, Long.class, "short");
    number(Integer.class, Long.class, "int");
    number(Long.class, Long.class, "long");
    number(Float.class, Double.class, "float");
    number(Double.class, Double.class, "double");
    number(BigDecimal.class, BigDecimal.class, BigDecimal.class.getName());
    KINDS.put("boolean", new Kind("OfBoolean", List.of()));
    KINDS.put(Boolean.class.getName(), new Kind("OfBoolean", List.of()));
    KINDS.put(String.class.getName(), new Kind("OfText", List.of()));
    for (Class<?> time :
        List.of(LocalDate.class, LocalDateTime.class, Instant.class, YearMonth.class)) {
      KINDS.put(time.getName(), new Kind("OfTime", List.of(time)));
    }
    KINDS.put(LocalTime.class.getName(), new Kind("OfValue", List.of(LocalTime.class)));
  }

  /** Returns whether a type is a table of anything. */
  public static boolean isTable(TypeMirror type) {
    return type.getKind() == TypeKind.DECLARED
        && ((DeclaredType) type).getTypeArguments().size() == 1
        && new Annotations(JavaTypes.element(type)).has(Tabular.class);
  }

  /** Returns the row of a table type, unless it is another type or has a wildcard. */
  public static Optional<RowType> ofTable(TypeMirror type) {
    if (!isTable(type)) {
      return Optional.empty();
    }
    TypeMirror argument = JavaTypes.within(type).get(0);
    return argument.getKind() == TypeKind.DECLARED
            && JavaTypes.element(argument).getKind() == ElementKind.RECORD
        ? Optional.of(new RowType(JavaTypes.element(argument)))
        : Optional.empty();
  }

  /** Returns the rows of every table that is written anywhere in a type. */
  public static List<RowType> within(TypeMirror type) {
    List<RowType> rows = new ArrayList<>();
    ofTable(type).ifPresent(rows::add);
    for (TypeMirror inner : JavaTypes.within(type)) {
      rows.addAll(within(inner));
    }
    return rows;
  }

  /**
   * Returns the kind of column that holds a type, which is the same for a primitive and its box.
   */
  public static Optional<Kind> kindOf(TypeMirror type) {
    if (type.getKind() == TypeKind.DECLARED
        && JavaTypes.element(type).getKind() == ElementKind.ENUM) {
      return Optional.of(new Kind("OfValue", List.of(), Optional.of(JavaTypes.element(type))));
    }
    return Optional.ofNullable(KINDS.get(JavaTypes.qualified(type)));
  }

  /** Returns the type of each column, by name and in order. */
  public Map<String, TypeMirror> columns() {
    Map<String, TypeMirror> columns = new LinkedHashMap<>();
    for (RecordComponentElement component : record.getRecordComponents()) {
      columns.put(component.getSimpleName().toString(), component.asType());
    }
    return columns;
  }

  /** Returns the columns' names, in order. */
  public List<String> names() {
    return List.copyOf(columns().keySet());
  }

  @Override
  public String toString() {
    return record.getSimpleName().toString();
  }

  private static void number(Class<?> boxed, Class<?> sum, String plain) {
    Kind kind = new Kind("OfNumber", List.of(boxed, sum));
    KINDS.put(boxed.getName(), kind);
    KINDS.put(plain, kind);
  }
}
