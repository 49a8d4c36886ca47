package dev.goose.code;

import dev.goose.value.PrivateAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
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

  /** A method to search, and how many calls deep in libraries it lies. */
  private record Visit(Member member, int depth) {}

  private final ClassPath classPath;
  private final Reads reads = new Reads();
  private final Map<Member, Integer> depths = new HashMap<>();
  private final Deque<Visit> pending = new ArrayDeque<>();
  private final Set<Class<?>> instantiated = new LinkedHashSet<>();

  /** The declared receivers of the virtual calls so far, by name and descriptor. */
  private final Map<String, Set<Class<?>>> receivers = new HashMap<>();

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
    while (!pending.isEmpty()) {
      for (Visit next = pending.poll(); next != null; next = pending.poll()) {
        search(next.member(), next.depth());
      }
      for (Field field : reads.statics.stream().filter(inspected::add).toList()) {
        StaticDigest contents = inspect.apply(field);
        if (contents != null) {
          contents.classes().forEach(this::given);
        }
        if (contents == null || contents.opaque() != null) {
          from(field.getDeclaringClass(), "<clinit>");
        }
      }
    }
    return reads;
  }

  /** Returns the user's classes of which the task's result may hold instances. */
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
        var call = new MethodSummary.Call(body.owner(), body.name(), body.descriptor(), true);
        follow(type, call, 0);
        MethodSummary.outsideBy(call)
            .ifPresent(outside -> add(type, outside, "a method reference"));
      }
      return;
    }
    if (type.isArray()
        || classPath.authorOf(type) != ClassPath.Author.USER
        || !instantiated.add(type)) {
      return;
    }
    Set<String> callbacks = new HashSet<>();
    addForeignMethods(type, callbacks);
    for (String signature : signaturesOf(type)) {
      int split = signature.indexOf('(');
      boolean called =
          callbacks.contains(signature.substring(0, split))
              || receivers.getOrDefault(signature, Set.of()).stream()
                  .anyMatch(receiver -> receiver.isAssignableFrom(type));
      if (called) {
        resolve(type, signature.substring(0, split), signature.substring(split), 0);
      }
    }
  }

  private void search(Member member, int depth) {
    Class<?> owner = member.owner();
    MethodSummary summary = classPath.file(owner).summary(member.method());
    for (MethodSummary.Outside outside : summary.outside) {
      // A library looks at a file's folder before it writes, and has variables of its own.
      if (depth == 0
          || (outside.access() != Access.NEIGHBOUR && outside.access() != Access.VARIABLE)) {
        add(owner, outside, member.name());
      }
    }
    summary.statics.forEach(field -> add(find(owner, field.owner()), field, member));
    summary.calls.forEach(call -> follow(owner, call, depth));
    if (depth == 0) {
      reads.texts.addAll(summary.texts);
      summary.instantiated.stream()
          .map(name -> find(owner, name))
          .filter(Objects::nonNull)
          .forEach(this::given);
    }
  }

  private void add(Class<?> from, MethodSummary.Outside outside, String caller) {
    // A path that is handed to the user's own method is followed there.
    Class<?> callee = outside.access() == Access.READ ? find(from, outside.owner()) : null;
    if (callee == null || classPath.authorOf(callee) != ClassPath.Author.USER) {
      reads.add(outside, caller);
    }
  }

  private void add(@Nullable Class<?> type, MethodSummary.Static use, Member user) {
    if (type == null || classPath.authorOf(type) == ClassPath.Author.PLATFORM) {
      return;
    }
    Field field;
    try {
      field = type.getDeclaredField(use.name());
    } catch (NoSuchFieldException | LinkageError e) {
      Reach.supertypes(type).forEach(parent -> add(parent, use, user));
      return;
    }
    boolean own = classPath.authorOf(type) == ClassPath.Author.USER;
    if (field.isSynthetic()
        || Logging.includes(field.getType().getName())
        || !(own || isSetting(field))) {
      return;
    } else if (!use.written()) {
      reads.statics.add(field);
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

  private void follow(Class<?> from, MethodSummary.Call call, int depth) {
    boolean callsBack = call.virtual() && depth == 0;
    Class<?> owner = call.owner().startsWith("java/") ? null : find(from, call.owner());
    if (owner == null) {
      return; // Whatever overrides a method of the JDK's counts already.
    }
    resolve(owner, call.name(), call.descriptor(), depth);
    if (callsBack
        && receivers
            .computeIfAbsent(call.name() + call.descriptor(), s -> new HashSet<>())
            .add(owner)) {
      instantiated.stream()
          .filter(owner::isAssignableFrom)
          .forEach(type -> resolve(type, call.name(), call.descriptor(), 0));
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
        Reach.supertypes(type).forEach(parent -> resolve(parent, name, descriptor, depth));
      }
    }
  }

  private void visit(Class<?> owner, MethodNode method, int depth) {
    Member member = new Member(owner, method);
    if (depth < depths.getOrDefault(member, Integer.MAX_VALUE)) {
      depths.put(member, depth);
      pending.add(new Visit(member, depth));
    }
  }

  /** Returns the name and descriptor of each instance method that the user wrote for a class. */
  private Set<String> signaturesOf(Class<?> type) {
    Set<String> signatures = new LinkedHashSet<>();
    if (classPath.authorOf(type) == ClassPath.Author.USER) {
      classPath.file(type).node.methods.stream()
          .filter(method -> !Modifier.isStatic(method.access))
          .forEach(method -> signatures.add(method.name + method.desc));
      Reach.supertypes(type).forEach(parent -> signatures.addAll(signaturesOf(parent)));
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
    Reach.supertypes(type).forEach(parent -> addForeignMethods(parent, names));
  }

  /** Returns null for a class that will not load, as no code of such a class can run. */
  private static @Nullable Class<?> find(Class<?> from, String internalName) {
    try {
      return internalName.startsWith("[") || internalName.contains("$$Lambda")
          ? null
          : Reach.load(from, internalName);
    } catch (UnsureException e) {
      return null;
    }
  }
}
