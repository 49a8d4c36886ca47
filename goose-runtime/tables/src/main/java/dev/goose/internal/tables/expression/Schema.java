package dev.goose.internal.tables.expression;

import dev.goose.tables.ColumnName;
import dev.goose.tables.TableException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns of a record class, and the way between its instances and their values. */
public final class Schema {
  private static final ClassValue<Schema> KNOWN =
      new ClassValue<>() {
        @Override
        protected Schema computeValue(Class<?> type) {
          return new Schema(type);
        }
      };

  private final Class<?> type;
  private final Map<String, Term.Field> fields = new LinkedHashMap<>();
  private final Map<String, Method> accessors = new HashMap<>();
  private final Map<String, String> namesInFiles = new HashMap<>();
  private final Constructor<?> constructor;

  private Schema(Class<?> type) {
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    if (components == null || components.length == 0) {
      throw new IllegalArgumentException(
          "A table's rows must be records with components, and " + type.getName() + " is not one");
    }
    for (RecordComponent component : components) {
      fields.put(component.getName(), fieldOf(component));
      accessors.put(component.getName(), component.getAccessor());
      ColumnName given = component.getAnnotation(ColumnName.class);
      String name = given == null ? component.getName() : given.value();
      if (namesInFiles.containsValue(name)) {
        throw new IllegalArgumentException(this + " has two columns named '" + name + "'");
      }
      namesInFiles.put(component.getName(), name);
    }
    try {
      constructor =
          type.getDeclaredConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new LinkageError("Every record has a canonical constructor", e);
    }
    // A record in a closed package is still good for everything but making and reading instances.
    constructor.trySetAccessible();
    accessors.values().forEach(Method::trySetAccessible);
  }

  private Schema(Schema named, Map<Term.Field, String> columns) {
    type = named.type;
    constructor = named.constructor;
    columns.forEach(
        (field, name) -> {
          fields.put(field.name(), field);
          namesInFiles.put(field.name(), name);
        });
  }

  /** Returns other columns under this name, given their names in files. It can make no rows. */
  public Schema withColumns(Map<Term.Field, String> columns) {
    return new Schema(this, columns);
  }

  public static Schema of(Class<?> type) {
    return KNOWN.get(type);
  }

  public List<Term.Field> fields() {
    return List.copyOf(fields.values());
  }

  public Set<String> names() {
    return fields.keySet();
  }

  public Term.Field field(String name) {
    Term.Field field = fields.get(name);
    if (field == null) {
      throw new IllegalArgumentException(this + " has no column '" + name + "'; it has " + names());
    }
    return field;
  }

  public String nameInFiles(Term.Field field) {
    return Objects.requireNonNull(namesInFiles.get(field.name()));
  }

  /** Says that a file has no value for a primitive component, and what to do. */
  public String refusalOfNull(Term.Field field) {
    return "there is no value, and a primitive cannot be null. Declare %s.%s as %s."
        .formatted(this, field, field.type());
  }

  public Object row(@Nullable Object[] values) {
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw failure(e);
    }
  }

  public Function<Object, @Nullable Object> accessor(Term.Field field) {
    Method accessor = Objects.requireNonNull(accessors.get(field.name()));
    return row -> {
      try {
        return accessor.invoke(row);
      } catch (ReflectiveOperationException e) {
        throw failure(e);
      }
    };
  }

  @Override
  public String toString() {
    return type.getSimpleName();
  }

  private TableException failure(ReflectiveOperationException e) {
    return e instanceof InvocationTargetException thrown
        ? new TableException(
            this + " refused a row: " + thrown.getTargetException(), thrown.getTargetException())
        : new TableException(
            "Open the package " + type.getPackageName() + " to dev.goose.tables", e);
  }

  private Term.Field fieldOf(RecordComponent component) {
    Class<?> declared = component.getType();
    ColumnType column =
        ColumnType.of(declared)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "%s.%s is %s, but a column must be one of %s, a primitive of these, or an enum"
                            .formatted(
                                this,
                                component.getName(),
                                declared.getSimpleName(),
                                ColumnType.BUILT_IN)));
    return new Term.Field(component.getName(), column, !declared.isPrimitive());
  }
}
