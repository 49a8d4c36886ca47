package dev.goose.processor;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.goose.Goose;
import dev.goose.annotations.Pipeline;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.graph.Graph;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user's project on disk. The compiler finds the processor on a processor path, as theirs does.
 */
final class Project {
  static final Path FIXTURES = Path.of("src/test/resources");

  private final Path root;
  private final List<Path> classPath =
      new ArrayList<>(
          List.of(home(Pipeline.class), home(Flow.class), home(Graph.class), home(Nullable.class)));

  Project(Path root) throws IOException {
    this.root = root;
    for (String folder : List.of("src", "classes", "generated")) {
      Files.createDirectories(root.resolve(folder));
    }
  }

  static Path home(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new AssertionError(e);
    }
  }

  static String path(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  /** Packs classes as a jar, which is an automatic module with the jar's name. */
  static Path jar(Path classes, Path jar) throws IOException {
    if (Files.isRegularFile(classes)) {
      return Files.copy(classes, jar);
    }
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), ".");
    return jar;
  }

  Project source(String file, String text) throws IOException {
    Path path = root.resolve("src").resolve(file);
    Files.createDirectories(path.getParent());
    Files.writeString(path, text);
    return this;
  }

  Project fixture(String file) throws IOException {
    Path fixture = FIXTURES.resolve(file);
    return source(fixture.getFileName().toString(), Files.readString(fixture));
  }

  Project dependsOn(Path jar) {
    classPath.add(jar);
    return this;
  }

  Path classes() {
    return root.resolve("classes");
  }

  Compiler.Result tryToBuild(Compiler compiler, String... options) throws Exception {
    List<String> arguments = new ArrayList<>();
    arguments.addAll(List.of("-processorpath", System.getProperty("java.class.path")));
    arguments.addAll(
        List.of("-d", classes().toString(), "-s", root.resolve("generated").toString()));
    arguments.addAll(List.of(options));
    if (!arguments.contains("-encoding")) {
      arguments.addAll(List.of("-encoding", "UTF-8"));
    }
    if (!arguments.contains("-cp")) {
      arguments.addAll(List.of("-cp", path(classPath) + File.pathSeparator + classes()));
    }
    files(root.resolve("src")).forEach(file -> arguments.add(file.toString()));
    return compiler.run(arguments);
  }

  Project build(Compiler compiler, String... options) throws Exception {
    Compiler.Result result = tryToBuild(compiler, options);
    assertWithMessage("%s", result.log()).that(result.succeeded()).isTrue();
    return this;
  }

  /** Returns the text of all that the processor wrote, by file name. */
  Map<String, String> generated() throws IOException {
    Map<String, String> texts = new TreeMap<>();
    for (Path file : files(root)) {
      if (file.startsWith(root.resolve("generated")) || file.toString().endsWith(".json")) {
        texts.put(file.getFileName().toString(), Files.readString(file));
      }
    }
    return texts;
  }

  /** Runs the output that a constant of a graph class names, with an instance of any Inputs. */
  @SuppressWarnings("unchecked") // The pipeline's type exists only in the project.
  Object run(String graphClass, String constant, Object... inputs) throws Exception {
    List<URL> urls = new ArrayList<>(List.of(classes().toUri().toURL()));
    for (Path entry : classPath) {
      urls.add(entry.toUri().toURL());
    }
    try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new));
        Goose goose = Goose.builder().withoutHistory().build()) {
      Class<?> graph = loader.loadClass(graphClass);
      Method of =
          Stream.of(graph.getMethods())
              .filter(method -> method.getName().equals("of"))
              .findFirst()
              .orElseThrow();
      Object flow =
          of.getParameterCount() == 0
              ? of.invoke(null)
              : of.invoke(null, of.getParameterTypes()[0].getConstructors()[0].newInstance(inputs));
      Field output = graph.getField(constant);
      output.setAccessible(true);
      return goose.run((Flow<Object>) flow, (Output<Object, Object>) output.get(null));
    }
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
