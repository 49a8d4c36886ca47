package dev.goose;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Packages depend one way. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.goose");

  /** Each package, after those that it may use. Only the facade may use them all. */
  private static final Map<String, List<String>> MAY_USE = new LinkedHashMap<>();

  static {
    layer("annotations");
    layer("graph");
    layer("csv");
    layer("cost", "graph");
    layer("json", "graph");
    layer("http", "graph", "json");
    layer("history", "graph", "cost", "json", "http");
    layer("plan", "graph");
    layer("optimise", "graph", "plan", "json", "http");
    layer("value", "annotations");
    layer("flow", "annotations", "graph", "value");
    layer("code", "value", "flow");
    layer("program", "annotations", "graph", "value", "flow");
    layer("stage", "graph", "plan", "flow", "program");
    layer("prepare", "graph", "cost", "plan", "optimise", "program", "stage");
    layer("report", "annotations", "graph", "json");
    layer("storage", "annotations", "graph", "value", "report");
    layer("codec", "annotations", "value", "storage");
    layer(
        "cache",
        "annotations",
        "graph",
        "value",
        "flow",
        "code",
        "program",
        "stage",
        "storage",
        "codec");
    layer("store", "annotations", "value", "program", "storage");
    layer(
        "schedule",
        "stage",
        "store",
        "annotations",
        "graph",
        "plan",
        "value",
        "flow",
        "program",
        "storage");
    layer(
        "execute",
        "annotations",
        "graph",
        "cost",
        "history",
        "plan",
        "value",
        "flow",
        "code",
        "program",
        "report",
        "storage",
        "cache",
        "store",
        "stage",
        "schedule");
  }

  @Test
  void eachPackageUsesOnlyThoseBelowIt() {
    MAY_USE.forEach(
        (name, allowed) -> {
          Stream<String> others =
              MAY_USE.keySet().stream()
                  .filter(other -> !other.equals(name) && !allowed.contains(other));
          noClasses()
              .that()
              .resideInAnyPackage(patterns(name))
              .should()
              .dependOnClassesThat()
              .resideInAnyPackage(withFacade(others))
              .check(CLASSES);
        });
  }

  @Test
  void theCacheOnAWorkerKnowsNothingOfHowKeysAreMade() {
    noClasses()
        .that()
        .resideInAPackage("dev.goose.internal.cache")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.goose.internal.cache.keys")
        .check(CLASSES);
  }

  @Test
  void everyPackageHasItsPlace() {
    classes().should().resideInAnyPackage(withFacade(MAY_USE.keySet().stream())).check(CLASSES);
  }

  @Test
  void onlyHistoryKnowsADatabase() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.goose.internal.history.store")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..", "org.sqlite..")
        .check(CLASSES);
  }

  private static void layer(String name, String... allowed) {
    if (!MAY_USE.keySet().containsAll(Arrays.asList(allowed))) {
      throw new IllegalArgumentException(name + " may use only packages listed before it");
    }
    MAY_USE.put(name, List.of(allowed));
  }

  private static String[] withFacade(Stream<String> names) {
    return Stream.concat(
            Stream.concat(names, Stream.of("run")).flatMap(name -> Stream.of(patterns(name))),
            Stream.of("dev.goose"))
        .toArray(String[]::new);
  }

  /** A layer is its part of the API and its internals. {@link LibraryLayersTest} looks inside. */
  private static String[] patterns(String name) {
    return new String[] {"dev.goose." + name + "..", "dev.goose.internal." + name + ".."};
  }
}
