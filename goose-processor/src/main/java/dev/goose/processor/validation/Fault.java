package dev.goose.processor.validation;

import java.util.Locale;

/** Every error that the processor reports. A constant's name is the error's stable tag. */
public enum Fault {
  // Where annotations may go.
  OUTSIDE_PIPELINE("%s method '%s' is not in a pipeline. Annotate %s with @Pipeline."),
  STRAY_ANNOTATION("@%s has no effect here: it belongs on %s. Move or remove it."),
  CONFLICTING_ANNOTATIONS("'%s' cannot be both %s and %s. Remove one of them."),
  TWO_SOURCES("'%s' names its source in both @%s and @From. Keep one, as in @%2$s(%s)."),

  // The pipeline itself.
  NOT_A_CLASS("@Pipeline cannot go on the annotation %s. Put it on an interface or a class."),
  EMPTY_PIPELINE("%s has no tasks. Annotate a static method with @Task."),
  INPUTS_NOT_RECORD("Inputs must be a record, such as: record Inputs(Path prices, int span) {}"),
  MISSING_RUNTIME(
      "The code generated for %s needs dev.goose.flow. Add the dependency dev.goose:goose-runtime,"
          + " of the same version as goose-processor, and, in a module, 'requires dev.goose'."),
  TOO_LARGE("There are %,d %s, and the limit is %,d. %s"),
  CANNOT_WRITE(
      "Cannot write the code for %s: %s. If another class has that name, rename one of them; and"
          + " keep generated sources out of the source folders."),

  // Signatures.
  PRIVATE("'%s' is private, so generated code cannot reach it. Remove 'private'."),
  NOT_STATIC("%s method '%s' must be static, and take all that it needs as parameters."),
  NOT_ABSTRACT(
      "@Use method '%s' stands for another pipeline, so it must be abstract. Remove its body."),
  TYPE_PARAMETERS(
      "'%s' has type parameters, but every value in a pipeline has one type. Write that type out."),
  RAW_TYPE("'%s' uses the raw type %s. Give its type arguments, or wildcards."),
  HIDDEN_TYPE("'%s' uses %s, which code generated in this package cannot name. Widen its access."),
  UNRESOLVED(
      "'%s' refers to %s, which does not exist and was not generated. Check its spelling and import."),
  OUTPUTS_NOT_RECORD(
      "@Outputs needs a record with components and no wildcards, but '%s' returns %s. Return such a"
          + " record, or remove @Outputs."),
  VOID_RESOURCE(
      "@Resource method '%s' must return the resource. For a side effect, use a void @Task."),
  REDUCE_SIGNATURE(
      "@Reduce method '%s' must combine two values into one of the same type, as in: static T %1$s(T a, T b)"),
  TASK_ONLY_PARAMETER("Only a task can take a %s, and '%s' is a %s method. Remove the parameter."),
  BAD_OPTION("Option '%s' of '%s' is invalid: %s."),

  // Names.
  OVERLOAD("There are two methods named '%s', and a name must stand for one value. Rename one."),
  NAME_CLASH("'%s' names both %s and %s. Rename one."),
  CONSTANT_CLASH("'%s' and '%s' would both have the constant %s. Rename one."),
  UNKNOWN_NAME("'%s' is neither an input nor a task of %s. %s"),
  DEPENDENCY_CYCLE(
      "'%s' depends on itself: %s, where each needs the next. Remove one of these dependencies%s."),

  // Reading a value.
  TYPE_MISMATCH("'%s' takes %s, but %s is %s. %s"),
  VOID_PARAMETER(
      "'%s' returns nothing, so it cannot be read. To wait for it, use @Task(after = \"%1$s\")."),
  AFTER_NON_TASK("'%s' is %s, so there is nothing to wait for. Remove it from 'after'."),
  RESOURCE_NEEDS_INPUTS(
      "A resource is made from inputs alone, but '%s' is %s. Pass an input, or make '%s' a @Task."),
  RESOURCE_NOT_SHIPPED("'%s' is a resource, which stays on its worker and cannot %s. %s"),
  NOT_A_COLLECTION(
      "@Each needs a Collection, a Map or a mapped task, but '%s' is %s. Remove @Each, or supply a List."),
  BAD_KEY(
      "The keys of '%s' would be %s, which has no value equality. Make it a Map from a name or number to each."),
  UNRELATED_AXES(
      "'%s' is mapped over the unrelated collections %s. To run every combination, add cross = true;"
          + " to pair them, derive both from one collection."),
  NOTHING_TO_CROSS(
      "'%s' says cross = true, but its @Each parameters all follow '%s', so they would only pair by"
          + " key. To cross a collection with itself, return it again from a task of another name."),
  NOT_MAPPED("%s a mapped task, but '%s' runs once. Name a task that has an @Each parameter."),
  UNKNOWN_AXIS("'%s' is not an axis of '%s', which is mapped over %s. %s"),
  MISSING_AXIS(
      "'%s' is not mapped over %s, so it cannot pair by key with %s. Give it an @Each parameter that is, or name another value."),

  // Conditions.
  NOT_A_CONDITION("'%s' is %s, so it cannot be a condition. Name a boolean input or task."),
  NEVER_RUNS("'%s' has '%s' as both 'when' and 'unless', so it could never run. Remove one."),
  BAD_OPTIONAL("'%s' cannot be an Optional, since %s. Take it as %s."),

  // Carried states.
  AMBIGUOUS_AXIS(
      "'%s' is mapped over %s, so the key before could be of any of them. Name one, as in along = \"%s\"."),
  MAPPED_FIRST(
      "'%s' is mapped over %s, so it cannot be what '%s' starts from along '%s'. Name a value that %s."),
  CARRIED_CYCLE(
      "'%s' depends on itself: it takes the previous '%s', but on the way to that, '%s' waits for '%s' at every key of '%s'. Read it by key, with @Each, or carry a value that does not need it."),

  // Tables.
  UNKNOWN_COLUMN("%s has the column '%s', but '%s' is a table of %s, which does not. %s"),
  BAD_COLUMN(
      "%s.%s is %s, which a table cannot hold. Use a number, BigDecimal, boolean, String, LocalDate, LocalDateTime, Instant, YearMonth, LocalTime or an enum."),
  EMPTY_ROW("%s has no components, so it cannot be the row of a table. Give it one."),
  NO_ROWS(
      "%s is not a record, and declares none that could be the row of a table. Move or remove @Columns."),
  MISSING_TABLES(
      "The columns of %s need dev.goose.tables. Add the dependency dev.goose:goose-tables and, in a module, 'requires dev.goose.tables'."),

  // Sub-pipelines.
  NOT_A_PIPELINE("%s is not a pipeline. Annotate it with @Pipeline, or name another class."),
  RECURSIVE_USE("%s uses itself: %s. Remove one of these uses."),
  UNUSABLE_PIPELINE(
      "The compiled pipeline %s cannot be used: %s Rebuild it with this version of goose-processor, and put all that its signatures name on the class path."),
  OUTPUT_CHOICE(
      "'%s' must name what it takes from %s with either output = \"...\" or @Outputs, and not both."),
  UNKNOWN_OUTPUT("'%s' is not an output of %s. %s"),
  UNKNOWN_INPUT("'%s' is not an input of %s. %s"),
  UNBOUND_INPUT("'%s' leaves an input of %s unbound. Add the parameter: %s %s"),

  // Loops.
  INCOMPLETE_LOOP(
      "'%s' is a loop, which needs feeds, until and limit. Add %s, or remove the rest."),
  LOOP_OUTPUT(
      "'%s' is a loop, so it must return one value, to feed the next round. Name that with output = \"...\"; to carry several, have a task return a record of them."),
  BAD_UNTIL(
      "'%s' cannot end a loop, since it is %s. Name a boolean task that runs once in a round.");

  private final String template;

  Fault(String template) {
    this.template = template;
  }

  /** Returns the tag, such as {@code UnknownName}. */
  private String tag() {
    StringBuilder tag = new StringBuilder();
    for (String word : name().split("_", -1)) {
      tag.append(word.charAt(0)).append(word.substring(1).toLowerCase(Locale.ROOT));
    }
    return tag.toString();
  }

  String message(Object... arguments) {
    return "[" + tag() + "] " + String.format(Locale.ROOT, template, arguments);
  }
}
