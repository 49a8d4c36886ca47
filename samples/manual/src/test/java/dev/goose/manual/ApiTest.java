package dev.goose.manual;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The API is what the Javadoc shows: whatever is public in the packages that the root pom lists,
 * unless its comment says that it is hidden.
 */
class ApiTest {
  static final List<String> PACKAGES =
      Stream.of(System.getProperty("api.sources").split(","))
          .map(pattern -> pattern.strip().replace("/*.java", "").replace('/', '.'))
          .toList();

  private static final Set<Element> API = new LinkedHashSet<>();
  private static Elements elements;

  @BeforeAll
  static void readTheSources() throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    List<Path> sources = new ArrayList<>();
    for (String module : List.of("goose-annotations", "goose-runtime")) {
      try (Stream<Path> files = Files.walk(ExamplesTest.ROOT.resolve(module))) {
        files.filter(ApiTest::isMainSource).forEach(sources::add);
      }
    }
    var files =
        javac.getStandardFileManager(null, null, UTF_8).getJavaFileObjectsFromPaths(sources);
    elements =
        ((JavacTask) javac.getTask(null, null, null, List.of("-proc:none"), null, files))
            .getElements();
    PACKAGES.forEach(
        name ->
            ElementFilter.typesIn(elements.getPackageElement(name).getEnclosedElements())
                .forEach(ApiTest::collect));
  }

  @Test
  void noSignatureNamesAnInternalTypeOrADependency() {
    List<String> leaks = new ArrayList<>();
    for (Element element : API) {
      signature(element)
          .flatMap(ApiTest::classesIn)
          .filter(type -> !API.contains(type) && !isOfTheJdk(type))
          .distinct()
          .forEach(type -> leaks.add(name(element) + " names " + type + "\n"));
    }
    assertThat(API).contains(elements.getTypeElement("dev.goose.Goose"));
    // The user's own Spark is what that method is for.
    assertThat(leaks)
        .containsExactly(
            "dev.goose.spark.SparkCluster.of(%s) names %<s\n"
                .formatted("org.apache.spark.api.java.JavaSparkContext"));
  }

  @Test
  void allOfItHasAComment() {
    assertThat(
            API.stream()
                .filter(element -> elements.getDocComment(element) == null)
                .filter(element -> !explainsItself(element))
                .map(element -> name(element) + "\n")
                .toList())
        .isEmpty();
  }

  @Test
  void executorsUseNothingElse() throws IOException {
    for (String module :
        List.of("goose-runtime/ignite", "goose-runtime/spark", "samples/executor")) {
      try (Stream<Path> files = Files.walk(ExamplesTest.ROOT.resolve(module).resolve("src/main"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          assertWithMessage("%s", file)
              .that(Files.readString(file))
              .doesNotContain("dev.goose.internal");
        }
      }
    }
  }

  private static boolean isMainSource(Path file) {
    String folder = file.getParent().toString().replace('\\', '/');
    return file.toString().endsWith(".java")
        && PACKAGES.stream()
            .anyMatch(name -> folder.endsWith("/main/java/" + name.replace('.', '/')));
  }

  private static void collect(TypeElement type) {
    if (isShown(type)) {
      API.add(type);
      // What it inherits counts too, even from an internal type.
      elements.getAllMembers(type).stream()
          .filter(member -> member instanceof ExecutableElement || member.getKind().isField())
          .filter(member -> isShown(member) && !isOfTheJdk(member))
          .forEach(API::add);
    }
    // Javadoc 17 shows a type even if the type around it is hidden.
    if (type.getModifiers().contains(Modifier.PUBLIC)) {
      ElementFilter.typesIn(type.getEnclosedElements()).forEach(ApiTest::collect);
    }
  }

  private static boolean isShown(Element element) {
    return (element.getModifiers().contains(Modifier.PUBLIC)
            || element.getModifiers().contains(Modifier.PROTECTED))
        && !String.valueOf(elements.getDocComment(element)).contains("@hidden");
  }

  private static boolean isOfTheJdk(Element element) {
    return elements.getPackageOf(element).toString().startsWith("java.");
  }

  /** Overriding methods inherit a comment, and a record's or an enum's own members share its. */
  private static boolean explainsItself(Element element) {
    Element owner = element.getEnclosingElement();
    String name = element.getSimpleName().toString();
    return element.getAnnotation(Override.class) != null
        || switch (element.getKind()) {
          case ENUM_CONSTANT -> true;
          case CONSTRUCTOR ->
              owner.getKind() == ElementKind.RECORD
                  || elements.getOrigin(element) != Elements.Origin.EXPLICIT;
          case METHOD ->
              List.of("values", "valueOf", "toString", "hashCode", "equals").contains(name)
                  || ((TypeElement) owner)
                      .getRecordComponents().stream()
                          .anyMatch(part -> part.getSimpleName().contentEquals(name));
          default -> false;
        };
  }

  private static Stream<? extends TypeMirror> signature(Element element) {
    if (element instanceof ExecutableElement method) {
      return Stream.of(
              List.of(method.getReturnType()),
              ((ExecutableType) method.asType()).getParameterTypes(),
              method.getThrownTypes())
          .flatMap(List::stream);
    }
    return Stream.of(
        (element instanceof TypeElement ? element.getEnclosingElement() : element).asType());
  }

  private static Stream<Element> classesIn(TypeMirror type) {
    return switch (type.getKind()) {
      case DECLARED, ERROR ->
          Stream.concat(
              Stream.of(((DeclaredType) type).asElement()),
              ((DeclaredType) type).getTypeArguments().stream().flatMap(ApiTest::classesIn));
      case ARRAY -> classesIn(((ArrayType) type).getComponentType());
      case WILDCARD ->
          Stream.concat(
                  Stream.ofNullable(((WildcardType) type).getExtendsBound()),
                  Stream.ofNullable(((WildcardType) type).getSuperBound()))
              .flatMap(ApiTest::classesIn);
      default -> Stream.empty();
    };
  }

  private static String name(Element element) {
    return element instanceof TypeElement
        ? element.toString()
        : element.getEnclosingElement() + "." + element;
  }
}
