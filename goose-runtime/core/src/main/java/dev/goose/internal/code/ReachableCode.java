package dev.goose.internal.code;

import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.PrivateAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.signature.SignatureReader;
import org.objectweb.asm.signature.SignatureVisitor;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * All the user's code that some methods can reach, and its digest.
 *
 * <p>A static method counts only if it is called. A class that may have instances counts with all
 * its instance methods, since whoever is handed one may call any of them. That covers overrides and
 * callbacks with no search for subclasses: an object is made either by code that is reached from
 * here, or upstream, where another key covers it.
 */
public final class ReachableCode {
  /** Calls that can get at code or resources that no instruction names. */
  private static final Pattern REFLECTION =
      Pattern.compile(
          "java/lang/(Class\\.(forName|newInstance|getResource.*|get(Declared)?(Method|Field|Constructor)s?)"
              + "|(ClassLoader|Module|invoke/MethodHandles\\$Lookup)\\..*)"
              + "|java/util/(ServiceLoader|ResourceBundle)\\..*|java/io/ObjectInputStream\\.readObject");

  private final ClassPath classPath;
  private final Hasher hasher = new Hasher();
  private final Map<MethodCode, Integer> ordinals = new HashMap<>();
  private final Deque<MethodCode> pending = new ArrayDeque<>();
  private final Set<Class<?>> instantiated = new HashSet<>();
  private boolean reflects;

  public ReachableCode(ClassPath classPath) {
    this.classPath = classPath;
  }

  /** Starts from the methods of a name, and from the classes that they take and return. */
  public ReachableCode from(Class<?> owner, String name) {
    hasher.add(owner.getName());
    if (!classPath.isDigestedByMethod(owner)) {
      hasher.add(name);

      return this;
    }
    List<MethodNode> named =
        classPath.file(owner).node.methods.stream().filter(each -> each.name.equals(name)).toList();
    if (named.isEmpty()) {
      throw new UnsureException(owner.getName() + " declares no method '" + name + "'");
    }
    for (MethodNode method : named) {
      reach(owner, method);
      instantiateAll(owner, method.desc, method.signature);
    }
    return name.equals("<init>") ? instancesOf(owner) : this;
  }

  /** Adds all that an instance of a class can do. */
  public ReachableCode instancesOf(Class<?> type) {
    if (type.isHidden()) {
      supertypes(type).forEach(this::instancesOf);
      for (PrivateAccess.MethodName body : PrivateAccess.methodsCalledBy(type)) {
        if (!body.owner().contains("$$Lambda")) {
          // The name of a lambda counts only where its code is not followed.
          hasher.add(classPath.isDigestedByMethod(load(type, body.owner())) ? "" : body.name());
          call(type, body.owner(), body.name(), body.descriptor());
        }
      }
      return this;
    } else if (!classPath.isDigestedByMethod(type) || !instantiated.add(type)) {
      return this;
    }
    ClassFile file = classPath.file(type);
    hasher.add(file.shape());
    for (MethodNode method : file.node.methods) {
      boolean lambda = method.name.startsWith("lambda$");
      if (Modifier.isStatic(method.access) ? type.isEnum() && !lambda : !lambda) {
        reach(type, method);
      }
    }
    supertypes(type).forEach(this::instancesOf);
    // A library that fills an object by reflection makes instances of its fields' classes too.
    file.instanceFields().forEach(field -> instantiateAll(type, field.desc, field.signature));
    // Or of those that its annotations name, or the arguments of its supertypes, as a type token's.
    file.classesInAnnotations().forEach(named -> instantiateAll(type, named.getDescriptor()));
    if (file.node.signature != null) {
      new SignatureReader(file.node.signature).accept(instantiating(type));
    }
    if (type.isSealed()) {
      Stream.of(type.getPermittedSubclasses()).forEach(this::instancesOf);
    }
    return this;
  }

  /** Follows every call, and returns the digest of all that was met. */
  public String finish() {
    for (MethodCode next = pending.poll(); next != null; next = pending.poll()) {
      hasher.add(classPath.file(next.owner()).digest(next.method()));
      for (AbstractInsnNode instruction : next.method().instructions) {
        follow(next.owner(), instruction);
      }
    }
    return hasher.finish();
  }

  /** Returns whether it can get at code or resources that no instruction names. */
  public boolean reflects() {
    return reflects;
  }

  private void follow(Class<?> from, AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      call(from, call.owner, call.name, call.desc);
    } else if (instruction instanceof FieldInsnNode field) {
      if (field.getOpcode() == Opcodes.GETSTATIC) {

        read(load(from, field.owner), field.name);
      }
    } else if (instruction instanceof TypeInsnNode type && !type.desc.startsWith("[")) {
      instancesOf(load(from, type.desc));
    } else if (instruction instanceof LdcInsnNode constant) {
      constant(from, constant.cst);
    } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      instantiateAll(from, Type.getReturnType(dynamic.desc).getDescriptor());
      constant(from, dynamic.bsm);
      for (Object argument : dynamic.bsmArgs) {
        constant(from, argument);
      }
    }
  }

  private void constant(Class<?> from, Object constant) {
    if (constant instanceof Type type && type.getSort() != Type.METHOD) {
      instantiateAll(from, type.getDescriptor());
    } else if (constant instanceof Handle handle && handle.getTag() > Opcodes.H_PUTSTATIC) {
      call(from, handle.getOwner(), handle.getName(), handle.getDesc());
    }
  }

  private void call(Class<?> from, String owner, String name, String descriptor) {
    reflects |= REFLECTION.matcher(owner + "." + name).matches();

    if (!owner.startsWith("[") && !owner.startsWith("java/")) {
      Class<?> type = load(from, owner);
      if (name.equals("<init>")) {
        instancesOf(type);
      }
      resolve(type, name, descriptor);
    }
  }

  /** Reaches a method where a class declares it, or else wherever it may be inherited from. */
  private void resolve(Class<?> type, String name, String descriptor) {
    if (classPath.isDigestedByMethod(type)) {
      MethodNode method = classPath.file(type).method(name, descriptor);
      if (method != null) {
        reach(type, method);
      } else {
        supertypes(type).forEach(parent -> resolve(parent, name, descriptor));
      }
    }
  }

  private void read(Class<?> type, String name) {
    if (classPath.isDigestedByMethod(type)) {
      try {
        Field unused = type.getDeclaredField(name);
        resolve(type, "<clinit>", "()V");
      } catch (NoSuchFieldException e) {
        supertypes(type).forEach(parent -> read(parent, name));
      }
    }
  }

  /** Numbers methods as they are met, which tells lambdas apart without their names. */
  private void reach(Class<?> owner, MethodNode method) {
    MethodCode member = new MethodCode(owner, method);
    if (ordinals.putIfAbsent(member, ordinals.size()) == null) {
      pending.add(member);
    }
    hasher.add(Objects.requireNonNull(ordinals.get(member)));
  }

  /** Adds instances of each class that a descriptor or generic signature names. */
  private void instantiateAll(Class<?> from, @Nullable String... signatures) {
    SignatureVisitor visitor = instantiating(from);
    for (String signature : signatures) {
      if (signature != null) {
        // As a method's, so that one way of reading serves for a field's too.
        boolean method = signature.contains("(");
        new SignatureReader(method ? signature : "()" + signature).accept(visitor);
      }
    }
  }

  private SignatureVisitor instantiating(Class<?> from) {
    return new SignatureVisitor(Opcodes.ASM9) {
      @Override
      public void visitClassType(String name) {
        instancesOf(load(from, name));
      }
    };
  }

  static List<Class<?>> supertypes(Class<?> type) {
    return Stream.<Class<?>>concat(
            Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .toList();
  }

  static Class<?> load(Class<?> from, String internalName) {
    try {
      return Class.forName(internalName.replace('/', '.'), false, from.getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      throw new UnsureException(from.getName() + " refers to a class that will not load: " + e);
    }
  }
}
