package dev.goose;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Within each library that the runtime uses, the internal packages depend one way. */
class LibraryLayersTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("dev.goose");

  @Test
  void graph() {
    fromTheBottom("internal.graph", "graph", "internal.graph.format", "graph.format");
  }

  @Test
  void history() {
    fromTheBottom("internal.history.estimate", "internal.history", "internal.history.store");
    noClasses()
        .that()
        .resideInAPackage("dev.goose.internal.history..")
        .should()
        .dependOnClassesThat()
        .haveFullyQualifiedName("dev.goose.history.History")
        .check(CLASSES);
  }

  @Test
  void optimiser() {
    fromTheBottom(
        "internal.plan",
        "internal.plan.simulate",
        "internal.optimise.passes",
        "internal.optimise.search",
        "internal.optimise",
        "internal.optimise.json",
        "optimise.json",
        "optimise.remote");
  }

  /** Checks that no package uses one that is listed after it. */
  private static void fromTheBottom(String... names) {
    String[] packages = Arrays.stream(names).map("dev.goose."::concat).toArray(String[]::new);
    for (int layer = 0; layer + 1 < packages.length; layer++) {
      noClasses()
          .that()
          .resideInAPackage(packages[layer])
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(Arrays.copyOfRange(packages, layer + 1, packages.length))
          .check(CLASSES);
    }
  }
}
