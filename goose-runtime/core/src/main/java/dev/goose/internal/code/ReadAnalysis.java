package dev.goose.internal.code;

import dev.goose.internal.value.PrivateAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds what some code can read besides its arguments, by following its calls.
 *
 * <p>A virtual call runs the methods of its name in the classes that have instances: those that the
 * code makes, and those that it is given. A method that overrides one of the JDK's or a library's
 * may be called back, and always counts. The user's code is followed to the end. A library is
 * followed for {@value #LIBRARY_DEPTH} calls, since deep down nearly every one reads a clock or a
 * property for ends of its own.
 */
public final class ReadAnalysis {
  private static final int LIBRARY_DEPTH = 3;
  private static final Pattern PATH_TYPE = Pattern.compile("Ljava/(io/File|nio/file/Path);");

  /** A method to search, and how many calls deep in libraries it lies. */
  private record Visit(MethodCode member, int depth) {}

  private final ClassPath classPath;
  private final Reads reads = new Reads();
  private final Map<MethodCode, Integer> depths = new HashMap<>();
  private final Deque<Visit> pending = new ArrayDeque<>();
  private final Set<Class<?>> instantiated = new LinkedHashSet<>();

  /**
   * By name and descriptor, the declared receivers of the virtual calls, and their least depths.
   */
  private final Map<String, Map<Class<?>, Integer>> receivers = new HashMap<>();

  public ReadAnalysis(ClassPath classPath) {
    this.classPath = classPath;
  }

  /**
   * Returns what some tasks can read, or throws {@link UnsureException}.
   *
   * @param given the classes of the objects that they may be handed, or are made of
   * @param inspect looks into a static field, whose objects they may call too. It gives null for a
   *     field whose value is to be known by the code that initialises it
   */
  public Reads from(
      Set<TaskCode> tasks, Set<Class<?>> given, Function<Field, @Nullable StaticDigest> inspect) {
    for (TaskCode task : tasks) {
      if (task.method() != null) {
        from(task.owner(), task.method());
      }
    }
    given.forEach(this::given);
    Set<Field> inspected = new HashSet<>();
    while (!pending.isEmpty() || inspected.size() < reads.statics.size()) {
      for (Visit next = pending.poll(); next != null; next = pending.poll()) {
        search(next.member(), next.depth());
      }
      for (Field field : reads.statics.stream().filter(inspected::add).toList()) {
        StaticDigest contents = inspect.apply(field);
        if (contents != null) {
          contents.classes().forEach(this::given);
        }
        if (contents == null || !contents.isComplete()) {
          from(field.getDeclaringClass(), "<clinit>");
        }
      }
    }
    return reads;
  }

  /** Returns the classes of which the task's result may hold instances. */
  public Set<Class<?>> instantiated() {
    return instantiated;
  }

  private void from(Class<?> owner, String name) {
    if (classPath.authorOf(owner) != ClassPath.Author.PLATFORM) {
      classPath.file(owner).node.methods.stream()
          .filter(method -> method.name.equals(name))
          .forEach(method -> visit(owner, method, 0));
    }
  }

  /** Notes that the code may be handed an instance of a class. A lambda counts as called. */
  private void given(Class<?> type) {
    if (type.isHidden()) {
      for (PrivateAccess.MethodName body : PrivateAccess.methodsCalledBy(type)) {
        var call = new MethodSummary.Invocation(body.owner(), body.name(), body.descriptor(), true);
        follow(type, call, 0);
        MethodSummary.outsideBy(call)
            .ifPresent(outside -> add(type, outside, "a method reference"));
      }
      return;
    }
    if (type.isArray()
        || classPath.authorOf(type) == ClassPath.Author.PLATFORM
        || !instantiated.add(type)) {
      return;
    }
    addStateOfConstants(type);
    Set<String> callbacks = new HashSet<>();
    if (classPath.authorOf(type) == ClassPath.Author.USER) {
      addForeignMethods(type, callbacks);
    }
    for (String signature : signaturesOf(type)) {
      String name = signature.substring(0, signature.indexOf('('));
      String descriptor = signature.substring(name.length());
      if (callbacks.contains(name)) {
        resolve(type, name, descriptor, LIBRARY_DEPTH);
      }
      receivers
          .getOrDefault(signature, Map.of())
          .forEach(
              (receiver, depth) -> {
                if (receiver.isAssignableFrom(type)) {
                  resolve(type, name, descriptor, depth);
                }
              });
    }
  }

  /** An enum's constants may have fields, and code can come by any of them without naming it. */
  private void addStateOfConstants(Class<?> type) {
    if (type.isEnum()
        && classPath.authorOf(type) == ClassPath.Author.USER
        && !classPath.file(type).instanceFields().isEmpty()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.isSynthetic() && field.getType() == type.arrayType()) {
          reads.statics.add(field);
          reads.staticsReadInFull.add(field);
        }
      }
    }
  }

  private void search(MethodCode member, int depth) {
    Class<?> owner = member.owner();
    MethodSummary summary = classPath.file(owner).summary(member.method());
    for (MethodSummary.Outside outside : summary.outside) {
      // A library looks at a file's folder before it writes, and deeper down has variables of its
      // own.
      int deepest =
          outside.access() == OutsideAccess.NEIGHBOUR
              ? 0
              : outside.access() == OutsideAccess.VARIABLE ? 1 : LIBRARY_DEPTH;
      if (depth <= deepest) {
        add(owner, outside, member.name());
      }
    }
    summary.statics.forEach(field -> add(find(owner, field.owner()), field, member));
    summary.calls.forEach(call -> follow(owner, call, depth));
    summary.instantiated.stream()
        .map(name -> find(owner, name))
        .filter(Objects::nonNull)
        .forEach(this::given);
    addStateOfConstants(owner);
    if (depth == 0) {
      summary.classLiterals.stream()
          .map(name -> find(owner, name))
          .filter(Objects::nonNull)
          .forEach(type -> fillByReflection(type, member));
      reads.texts.addAll(summary.texts);
    }
  }

  /** A library that is given a class may make instances, and fill their paths from any text. */
  private void fillByReflection(Class<?> type, MethodCode caller) {
    given(type);
    if (classPath.authorOf(type) == ClassPath.Author.USER
        && classPath.file(type).instanceFields().stream()
            .anyMatch(field -> PATH_TYPE.matcher(field.desc + field.signature).find())) {
      String call = "filling a " + type.getSimpleName();
      reads.add(new MethodSummary.Outside(OutsideAccess.NEW_PATH, "", call, null), caller.name());
    }
  }

  private void add(Class<?> from, MethodSummary.Outside outside, String caller) {
    // A call of the user's own method is followed, whatever its name and parameters suggest.
    Class<?> callee = outside.owner().startsWith("java/") ? null : find(from, outside.owner());
    if (callee == null || classPath.authorOf(callee) != ClassPath.Author.USER) {
      reads.add(outside, caller);
    }
  }

  private void add(@Nullable Class<?> type, MethodSummary.Static use, MethodCode user) {
    if (type == null || classPath.authorOf(type) == ClassPath.Author.PLATFORM) {
      return;
    }
    Field field;
    try {
      field = type.getDeclaredField(use.name());
    } catch (NoSuchFieldException | LinkageError e) {
      ReachableCode.supertypes(type).forEach(parent -> add(parent, use, user));
      return;
    }
    boolean own = classPath.authorOf(type) == ClassPath.Author.USER;
    if (field.isSynthetic()
        || Logging.includes(field.getType().getName())
        || !(own || isSetting(field))) {
      return;
    } else if (use.use() != MethodSummary.Use.WRITE) {
      reads.statics.add(field);
      if (use.use() == MethodSummary.Use.READ) {
        reads.staticsReadInFull.add(field);
      }
    } else if (own && !user.method().name.equals("<clinit>")) {
      reads.staticsWritten.add(field);
    }
  }

  /** Returns whether a library's field is there for its users to set. */
  private boolean isSetting(Field field) {
    return !Modifier.isFinal(field.getModifiers())
        && (Modifier.isPublic(field.getModifiers())
            || classPath.file(field.getDeclaringClass()).node.methods.stream()
                .filter(method -> Modifier.isPublic(method.access) && !method.desc.startsWith("()"))
                .flatMap(method -> Stream.of(method.instructions.toArray()))
                .anyMatch(
                    each ->
                        each.getOpcode() == Opcodes.PUTSTATIC
                            && ((FieldInsnNode) each).name.equals(field.getName())));
  }

  private void follow(Class<?> from, MethodSummary.Invocation call, int depth) {
    Class<?> owner = call.owner().startsWith("java/") ? null : find(from, call.owner());
    if (owner == null) {
      return; // Whatever the user wrote to override a method of the JDK's counts already.
    }
    resolve(owner, call.name(), call.descriptor(), depth);
    Map<Class<?>, Integer> known =
        receivers.computeIfAbsent(call.name() + call.descriptor(), unused -> new LinkedHashMap<>());
    if (call.virtual() && depth < known.getOrDefault(owner, Integer.MAX_VALUE)) {
      known.put(owner, depth);
      instantiated.stream()
          .filter(owner::isAssignableFrom)
          .forEach(type -> resolve(type, call.name(), call.descriptor(), depth));
    }
  }

  /** Visits a method where a class declares it, or else wherever it may be inherited from. */
  private void resolve(Class<?> type, String name, String descriptor, int depth) {
    ClassPath.Author author = classPath.authorOf(type);
    int deeper = author == ClassPath.Author.USER ? 0 : depth + 1;
    if (author != ClassPath.Author.PLATFORM && deeper <= LIBRARY_DEPTH) {
      MethodNode method = classPath.file(type).method(name, descriptor);
      if (method != null) {
        visit(type, method, deeper);
      } else {
        ReachableCode.supertypes(type).forEach(parent -> resolve(parent, name, descriptor, depth));
      }
    }
  }

  private void visit(Class<?> owner, MethodNode method, int depth) {
    MethodCode member = new MethodCode(owner, method);
    if (depth < depths.getOrDefault(member, Integer.MAX_VALUE)) {
      depths.put(member, depth);
      pending.add(new Visit(member, depth));
    }
  }

  /** Returns the name and descriptor of each of a class's instance methods, but for the JDK's. */
  private Set<String> signaturesOf(Class<?> type) {
    Set<String> signatures = new LinkedHashSet<>();
    if (classPath.authorOf(type) != ClassPath.Author.PLATFORM) {
      classPath.file(type).node.methods.stream()
          .filter(method -> !Modifier.isStatic(method.access))
          .forEach(method -> signatures.add(method.name + method.desc));
      ReachableCode.supertypes(type).forEach(parent -> signatures.addAll(signaturesOf(parent)));
    }
    return signatures;
  }

  /** Adds the names of the methods that a class inherits from the JDK or a library. */
  private void addForeignMethods(Class<?> type, Set<String> names) {
    if (classPath.authorOf(type) != ClassPath.Author.USER) {
      try {
        Stream.of(type.getDeclaredMethods()).forEach(method -> names.add(method.getName()));
      } catch (LinkageError e) {
        classPath.file(type).node.methods.forEach(method -> names.add(method.name));
      }
    }
    ReachableCode.supertypes(type).forEach(parent -> addForeignMethods(parent, names));
  }

  /** Returns null for a class that will not load, as no code of such a class can run. */
  private static @Nullable Class<?> find(Class<?> from, String internalName) {
    try {
      return internalName.startsWith("[") || internalName.contains("$$Lambda")
          ? null
          : ReachableCode.load(from, internalName);
    } catch (UnsureException e) {
      return null;
    }
  }
}
