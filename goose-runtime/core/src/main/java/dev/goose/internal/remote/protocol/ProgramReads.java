package dev.goose.internal.remote.protocol;

import dev.goose.GooseException;
import dev.goose.flow.Body;
import dev.goose.internal.code.ClassPath;
import dev.goose.internal.code.ReadAnalysis;
import dev.goose.internal.code.Reads;
import dev.goose.internal.code.StaticDigest;
import dev.goose.internal.code.TaskCode;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import java.lang.reflect.Field;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What some tasks of a program can read besides their arguments.
 *
 * @param lambdas the hand-written bodies, which hold what they captured
 * @param paths the literals that the code makes into paths
 * @param texts its other literals
 */
public record ProgramReads(
    ClassPath code,
    List<Body> lambdas,
    Set<String> properties,
    Set<String> variables,
    Set<Field> statics,
    boolean usesDefaultCharset,
    boolean usesFiles,
    boolean buildsPaths,
    boolean startsPrograms,
    Set<String> paths,
    Set<String> texts) {
  /**
   * Searches the code of some steps.
   *
   * @param given the classes of the objects in its inputs
   * @throws GooseException if one task hands a value to another through a static field
   */
  public static ProgramReads of(Program program, BitSet steps, Set<Class<?>> given) {
    Map<Body, Step> tasks = new LinkedHashMap<>();
    Map<Body, Step> resources = new LinkedHashMap<>();
    for (Step step : steps.stream().mapToObj(program.steps()::get).toList()) {
      if (step.operation() instanceof Operation.Call call) {
        tasks.putIfAbsent(call.body(), step);
      } else if (step.operation() instanceof Operation.Describe resource) {
        resources.putIfAbsent(resource.body(), step);
      }
    }
    var code =
        new ClassPath(
            tasks.keySet().stream()
                .<Class<?>>map(body -> TaskCode.of(body, "").owner())
                .findFirst()
                .orElse(Body.class));
    Reads ofTasks = search(tasks, given, code);
    // A resource is made on each worker, whose own variables it may well read.
    Reads ofResources = search(resources, given, code);
    if (!Collections.disjoint(ofTasks.statics(), ofTasks.staticsWritten())) {
      refuseHandOvers(tasks, given, code);
    }
    return new ProgramReads(
        code,
        lambdasAmong(union(tasks.keySet(), resources.keySet())),
        union(ofTasks.properties(), ofResources.properties()),
        ofTasks.variables(),
        union(ofTasks.statics(), ofResources.statics()),
        ofTasks.usesDefaultCharset(),
        ofTasks.usesFiles() || ofResources.usesFiles(),
        ofTasks.buildsPaths() || ofResources.buildsPaths(),
        ofTasks.startsPrograms(),
        union(ofTasks.paths(), ofResources.paths()),
        union(ofTasks.texts(), ofResources.texts()));
  }

  private static Reads search(Map<Body, Step> bodies, Set<Class<?>> given, ClassPath code) {
    ReadAnalysis analysis = new ReadAnalysis(code);
    Set<Class<?>> classes = new LinkedHashSet<>(given);
    Set<TaskCode> tasks = new LinkedHashSet<>();
    bodies.forEach((body, step) -> tasks.add(TaskCode.of(body, step.name())));
    classes.addAll(InputContents.of(lambdasAmong(bodies.keySet()), Set.of()).classes);
    return analysis.from(tasks, classes, field -> null);
  }

  private static List<Body> lambdasAmong(Set<Body> bodies) {
    return bodies.stream().filter(body -> !(body instanceof Body.Generated)).toList();
  }

  /** Each worker has its own static fields, so what one task puts there another may never see. */
  private static void refuseHandOvers(Map<Body, Step> tasks, Set<Class<?>> given, ClassPath code) {
    Map<Field, Step> writers = new HashMap<>();
    Map<Field, Step> readers = new LinkedHashMap<>();
    tasks.forEach(
        (body, step) -> {
          Reads own = search(Map.of(body, step), given, code);
          own.staticsWritten().forEach(field -> writers.putIfAbsent(field, step));
          // A task may fill a field on first use, but a number that it reads and sets is a counter.
          own.statics().stream()
              .filter(field -> !own.staticsWritten().contains(field) || isCounter(field, step))
              .forEach(field -> readers.putIfAbsent(field, step));
        });
    readers.forEach(
        (field, reader) -> {
          if (writers.containsKey(field)) {
            throw new GooseException(
                "'%s' reads the static field %s, which '%s' changes, but each worker has its own. Return the value from one task, and take it in the other."
                    .formatted(reader, StaticDigest.nameOf(field), writers.get(field)));
          }
        });
  }

  private static boolean isCounter(Field field, Step step) {
    return field.getType().isPrimitive()
        && field.getType() != boolean.class
        && !step.space().isRoot();
  }

  private static <T> Set<T> union(Set<T> some, Set<T> others) {
    Set<T> all = new LinkedHashSet<>(some);
    all.addAll(others);
    return all;
  }
}
