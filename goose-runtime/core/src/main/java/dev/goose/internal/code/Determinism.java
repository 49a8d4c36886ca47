package dev.goose.internal.code;

import dev.goose.internal.value.PrivateAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Proves that a task only computes: given equal arguments that never change, it returns an equal
 * value, and does nothing else. {@link ReadAnalysis} looks for reads that are known to matter; this
 * accepts only what is known to be harmless, so most code fails it.
 */
public final class Determinism {
  private static final int MOST_METHODS = 500;

  private static final Pattern HARMLESS_CALLS =
      Pattern.compile(
          String.join(
              "|",
              "java/lang/(Strict)?Math\\.(?!random).*",
              "java/lang/(Double|Float|Long|Integer|Short|Byte|Character|Boolean|Number)\\.(?!get).*",
              "java/lang/String(Builder)?\\.(?!getBytes|to\\w+Case|<init>\\(\\[B)(?!.*Object;.*\\)).*",
              "java/lang/(System\\.arraycopy|Enum\\.(ordinal|name)|String\\.equals)\\(.*",
              "java/lang/(Object|Record|\\w+Exception)\\.<init>.*",
              "\\[.*\\.clone\\(.*",
              "java/time/(LocalDate|YearMonth|Instant|Duration)\\.(of|plus|minus|get|toEpoch).*",
              "java/util/Arrays\\.(fill|setAll|copyOf|copyOfRange|sort|stream|binarySearch|asList)\\(.*",
              "java/util/(Splittable)?Random\\.(<init>\\(J|next|doubles|ints|longs|split).*",
              "java/util/((Array)?List|Iterator)\\.(<init>|add|get|set|size|isEmpty|iterator|hasNext|next|of|copyOf|stream)\\(.*",
              "java/util/Optional(Int|Long|Double)\\..*|java/util/Objects\\.requireNonNull.*",
              "java/util/stream/\\w*Stream\\.(?!parallel|unordered|findAny|distinct|collect).*",
              "java/util/function/.*",
              "dev/goose/flow/Arguments\\.(get|size)\\(.*"));

  private final ClassPath classPath;
  private final Set<MethodCode> met = new HashSet<>();
  private final Deque<MethodCode> pending = new ArrayDeque<>();

  private Determinism(ClassPath classPath) {
    this.classPath = classPath;
  }

  /** Returns whether that holds of some code. What a lambda captures counts as its arguments. */
  public static boolean isProven(TaskCode task) {
    try {
      Determinism search = new Determinism(new ClassPath(task.owner()));
      return search.start(task) && search.finish();
    } catch (UnsureException | NoSuchFieldException | LinkageError e) {
      return false;
    }
  }

  private boolean start(TaskCode task) {
    Class<?> owner = task.owner();
    if (task.method() == null) {
      return owner.isHidden()
          && PrivateAccess.methodsCalledBy(owner).stream()
              .filter(body -> !body.owner().contains("$$Lambda") && !body.name().equals("<init>"))
              .allMatch(body -> call(owner, body.owner(), body.name(), body.descriptor()));
    }
    classPath.file(owner).node.methods.stream()
        .filter(method -> method.name.equals(task.method()))
        .forEach(method -> pending.add(new MethodCode(owner, method)));
    // A task's context and scratch space are among its parameters, but not its arguments.
    return !pending.isEmpty()
        && pending.stream()
            .noneMatch(code -> code.method().desc.contains("dev/goose/annotations/"));
  }

  private boolean finish() throws NoSuchFieldException {
    for (MethodCode next = pending.poll(); next != null; next = pending.poll()) {
      MethodNode method = next.method();
      // Code that catches something may do so only when the heap or the stack is short.
      if (met.size() > MOST_METHODS
          || method.instructions.size() == 0
          || !method.tryCatchBlocks.isEmpty()) {
        return false;
      }
      for (AbstractInsnNode instruction : method.instructions) {
        if (!isHarmless(next.owner(), instruction)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean isHarmless(Class<?> from, AbstractInsnNode instruction)
      throws NoSuchFieldException {
    if (instruction instanceof MethodInsnNode call) {
      return call(from, call.owner, call.name, call.desc);
    } else if (instruction instanceof FieldInsnNode field) {
      return isHarmless(ReachableCode.load(from, field.owner), field.name, field.getOpcode());
    } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      return dynamic.name.startsWith("makeConcat")
          ? !dynamic.desc.replace("Ljava/lang/String;", "").matches(".*[L\\[].*")
          : dynamic.bsm.getOwner().endsWith("LambdaMetafactory")
              && dynamic.bsmArgs[1] instanceof Handle body
              && call(from, body.getOwner(), body.getName(), body.getDesc());
    }
    return true;
  }

  private static boolean isHarmless(Class<?> owner, String name, int opcode)
      throws NoSuchFieldException {
    if (opcode == Opcodes.GETFIELD || opcode == Opcodes.PUTFIELD) {
      return !Enum.class.isAssignableFrom(owner);
    }
    Field field = owner.getDeclaredField(name);
    Class<?> type = field.getType();
    return opcode == Opcodes.GETSTATIC
        && Modifier.isFinal(field.getModifiers())
        && (type.isPrimitive() || type == String.class || type.isEnum() || field.isSynthetic());
  }

  /** Follows a call, and returns false if it may be harmful or cannot be followed for certain. */
  private boolean call(Class<?> from, String owner, String name, String descriptor) {
    if (HARMLESS_CALLS.matcher(owner + "." + name + descriptor).matches()) {
      return true;
    }
    Class<?> type = owner.startsWith("[") ? Object.class : ReachableCode.load(from, owner);
    if (classPath.authorOf(type) == ClassPath.Author.PLATFORM) {
      return false;
    }
    MethodNode method = classPath.file(type).method(name, descriptor);
    if (method == null) {
      return type.isEnum() && call(from, "java/lang/Enum", name, descriptor);
    }
    // With no supertype of its own, an object has no method that the JDK or a caller could reach
    // unseen.
    boolean standsAlone =
        !type.isInterface()
            && type.getInterfaces().length == 0
            && (type.isRecord() || type.getSuperclass() == Object.class);
    MethodCode code = new MethodCode(type, method);
    if (met.add(code)) {
      pending.add(code);
    }
    return standsAlone || Modifier.isStatic(method.access);
  }
}
