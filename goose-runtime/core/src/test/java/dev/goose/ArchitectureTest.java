package dev.goose;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.goose.spi.NodeFolder;
import dev.goose.spi.WorkerService;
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
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("dev.goose");

  /**
   * Each package, after those that it may use, with all that those may use. Only the facades may
   * use them all: the classes in {@code dev.goose}, and the two that an executor's workers call.
   */
  private static final Map<String, List<String>> MAY_USE = new LinkedHashMap<>();

  static {
    layer("annotations");
    layer("graph");
    layer("csv");
    layer("cost", "graph");
    layer("json", "graph");
    layer("http", "json");
    layer("history", "cost", "http");
    layer("plan", "graph");
    layer("optimise", "plan", "http");
    layer("spi", "plan");
    layer("value", "annotations");
    layer("flow", "graph", "value");
    layer("code", "flow");
    layer("program", "flow");
    layer("stage", "plan", "program");
    layer("prepare", "cost", "optimise", "stage");
    layer("report", "annotations", "json");
    layer("storage", "value", "report");
    layer("codec", "storage");
    layer("cache", "code", "stage", "codec");
    layer("memory");
    layer("store", "program", "codec", "memory");
    layer("events", "history", "program", "storage");
    layer("schedule", "stage", "store", "events");
    layer("sampling", "memory");
    layer("execute", "cache", "schedule", "sampling");
    layer("dispatch", "execute", "spi");
    layer("remote.protocol", "dispatch");
    layer("remote.driver", "remote.protocol");
    layer("remote.worker", "remote.protocol");
    layer("run", "optimise", "dispatch");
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
              .and()
              .doNotBelongToAnyOf(WorkerService.class, NodeFolder.class)
              .should()
              .dependOnClassesThat(
                  resideInAnyPackage(withFacade(others))
                      .and(not(assignableTo(GooseException.class))))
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
        .and() // It opens none, and only looks after the drivers that the user's code brings.
        .doNotHaveFullyQualifiedName("dev.goose.internal.remote.worker.JdbcDrivers")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..", "org.sqlite..")
        .check(CLASSES);
  }

  private static void layer(String name, String... allowed) {
    if (!MAY_USE.keySet().containsAll(Arrays.asList(allowed))) {
      throw new IllegalArgumentException(name + " may use only packages listed before it");
    }
    MAY_USE.put(
        name,
        Stream.of(allowed)
            .flatMap(below -> Stream.concat(Stream.of(below), MAY_USE.get(below).stream()))
            .toList());
  }

  private static String[] withFacade(Stream<String> names) {
    return Stream.concat(names.flatMap(name -> Stream.of(patterns(name))), Stream.of("dev.goose"))
        .toArray(String[]::new);
  }

  /** A layer is its part of the API and its internals. {@link LibraryLayersTest} looks inside. */
  private static String[] patterns(String name) {
    return new String[] {"dev.goose." + name + "..", "dev.goose.internal." + name + ".."};
  }
}
