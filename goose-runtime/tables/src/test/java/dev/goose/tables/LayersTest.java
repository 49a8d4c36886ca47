package dev.goose.tables;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The packages of tables depend one way. */
class LayersTest {
  private static final JavaClasses INTERNALS =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.goose.internal.tables");

  @Test
  void noPackageUsesOneAboveIt() {
    String[] packages =
        Stream.of("kernels", "expression", "duckdb", "usersql", "query", "files")
            .map("dev.goose.internal.tables."::concat)
            .toArray(String[]::new);
    for (int layer = 0; layer + 1 < packages.length; layer++) {
      noClasses()
          .that()
          .resideInAPackage(packages[layer])
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(Arrays.copyOfRange(packages, layer + 1, packages.length))
          .check(INTERNALS);
    }
  }

  @Test
  void theInternalsDoNotUseTheApi() {
    // ColumnReferences looks for the API's classes in tasks' bytecode, and calls none of them.
    noClasses()
        .that()
        .haveNameNotMatching(".*ColumnReferences.*")
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.goose.tables")
                .and(not(belongToAnyOf(ColumnName.class, TableException.class))))
        .check(INTERNALS);
  }
}
