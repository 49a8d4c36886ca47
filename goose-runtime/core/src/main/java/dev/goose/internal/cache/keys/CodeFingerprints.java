package dev.goose.internal.cache.keys;

import dev.goose.flow.Body;
import dev.goose.internal.cache.FileFingerprints;
import dev.goose.internal.code.ClassPath;
import dev.goose.internal.code.ReachableCode;
import dev.goose.internal.code.TaskCode;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.value.Hasher;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The fingerprints of code, for one run. */
final class CodeFingerprints {
  /**
   * What is known of some code.
   *
   * @param paths whether its result holds paths
   * @param classes those of the lambdas and objects that it is made of, if it is no method
   */
  record Code(String digest, String dependencies, PathTypes paths, Set<Class<?>> classes) {}

  private final FileFingerprints files;
  private final Class<?> pipeline;
  private final Map<Object, ClassPath> classPaths = new HashMap<>();
  private final Map<TaskCode, String> methods = new HashMap<>();
  private final Map<Class<?>, String> instances = new HashMap<>();

  CodeFingerprints(Program program, FileFingerprints files) {
    this.files = files;
    pipeline =
        program.steps().stream()
            .filter(step -> step.operation() instanceof Operation.Call)
            .<Class<?>>map(
                step -> TaskCode.of(((Operation.Call) step.operation()).body(), "").owner())
            .findFirst()
            .orElseThrow();
  }

  ClassPath classPathOf(Class<?> owner) {
    return classPaths.computeIfAbsent(ClassPath.keyOf(owner), unused -> new ClassPath(owner));
  }

  /** Returns the fingerprint of a step's body. */
  Code of(Body body, String step) {
    TaskCode code = TaskCode.of(body, step);
    ClassPath classPath = classPathOf(code.owner());
    String name = code.method();
    if (name == null) {
      // It is a value: a lambda with what it captures, or an object with its fields.
      Set<Class<?>> classes = new LinkedHashSet<>();
      String digest = ValueFingerprint.of(body, this, files, classes);
      return new Code(digest, classPath.dependencies(), PathTypes.PERHAPS, classes);
    }
    PathTypes paths =
        Stream.of(code.owner().getDeclaredMethods())
            .filter(method -> method.getName().equals(name))
            .map(method -> PathTypes.in(method.getGenericReturnType()))
            .reduce(PathTypes.NONE, PathTypes::or);
    String digest =
        methods.computeIfAbsent(
            code,
            unused -> finish(new ReachableCode(classPath).from(code.owner(), name), classPath));
    return new Code(digest, classPath.dependencies(), paths, Set.of());
  }

  /** Returns the digest of all that an instance of a class can do. */
  String ofInstances(Class<?> type) {
    return instances.computeIfAbsent(
        type,
        unused -> {
          // A class from another jar of the pipeline's loader is among the dependencies.
          boolean beside = Objects.equals(type.getClassLoader(), pipeline.getClassLoader());
          ClassPath classPath = classPathOf(beside || ClassPath.isGoose(type) ? pipeline : type);
          String code = finish(new ReachableCode(classPath).instancesOf(type), classPath);
          return beside ? code : Hasher.of(code, classPath.dependencies());
        });
  }

  private String finish(ReachableCode reach, ClassPath classPath) {
    String digest = reach.finish();
    return reach.reflects() ? Hasher.of(digest, classPath.everything(files::of)) : digest;
  }
}
