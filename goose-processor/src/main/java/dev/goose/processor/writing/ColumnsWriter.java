package dev.goose.processor.writing;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.RowType;
import dev.goose.processor.model.TypeNesting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.processing.Filer;
import javax.lang.model.element.TypeElement;

/** Writes {@code XColumns}, which has a typed constant for each column of some records. */
public final class ColumnsWriter {
  /** The class that the constants are of. Like the runtime, it is known by name alone. */
  public static final String COLUMN = "dev.goose.tables.Column";

  private ColumnsWriter() {}

  /** Writes the constants of some valid rows, each of which is the holder or is declared in it. */
  public static void write(TypeElement holder, List<RowType> rows, Filer filer) throws IOException {
    ClassName name =
        ClassName.get(
            TypeNesting.packageName(holder), TypeNesting.generatedName(holder, "Columns"));
    TypeSpec.Builder outer = uninstantiable(GeneratedNames.generatedClass(name, List.of()), holder);
    for (RowType row : rows) {
      if (row.record().equals(holder)) {
        outer.addFields(constants(row));
      } else {
        outer.addType(
            uninstantiable(TypeSpec.classBuilder(row.toString()), row.record())
                .addModifiers(STATIC)
                .addFields(constants(row))
                .build());
      }
    }
    PipelineWriter.writeClass(JavaFile.builder(name.packageName(), outer.build()), holder, filer);
  }

  private static TypeSpec.Builder uninstantiable(TypeSpec.Builder type, TypeElement origin) {
    if (TypeNesting.of(origin).stream().allMatch(outer -> outer.getModifiers().contains(PUBLIC))) {
      type.addModifiers(PUBLIC);
    }
    return type.addJavadoc("The columns of {@link $T}.\n", ClassName.get(origin))
        .addModifiers(FINAL)
        .addMethod(MethodSpec.constructorBuilder().addModifiers(PRIVATE).build());
  }

  private static List<FieldSpec> constants(RowType row) {
    ClassName record = ClassName.get(row.record());
    List<FieldSpec> constants = new ArrayList<>();
    row.columns()
        .forEach(
            (name, component) -> {
              RowType.Kind kind = RowType.kindOf(component).orElseThrow();
              ClassName column = ClassName.bestGuess(COLUMN).nestedClass(kind.name());
              List<TypeName> arguments = new ArrayList<>(List.of(record));
              kind.arguments().forEach(type -> arguments.add(ClassName.get(type)));
              kind.enumeration().ifPresent(type -> arguments.add(ClassName.get(type)));
              constants.add(
                  FieldSpec.builder(
                          ParameterizedTypeName.get(column, arguments.toArray(TypeName[]::new)),
                          DeclaredValue.constant(name),
                          PUBLIC,
                          STATIC,
                          FINAL)
                      .initializer("new $T<>($T.class, $S)", column, record, name)
                      .build());
            });
    return constants;
  }
}
