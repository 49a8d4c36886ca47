package dev.goose.internal.code;

import java.io.File;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** What one method does by itself: whom it calls, what it makes, and what it reads of the world. */
final class MethodSummary {
  private static final Pattern SEEDED =
      Pattern.compile(".*Random\\w*\\.(<init>|setSeed|create)\\(.*J.*");

  private static final Pattern CLIMBS_OUT = Pattern.compile("/.*|(.*/)?\\.\\.(/.*)?");

  /** A call, which is {@code virtual} if the class of its receiver decides what runs. */
  record Invocation(String owner, String name, String descriptor, boolean virtual) {
    String signature() {
      return owner + "." + name + descriptor;
    }

    String shown() {
      String type = owner.substring(owner.lastIndexOf('/') + 1);
      return name.equals("<init>") ? "new " + type : type + "." + name;
    }
  }

  /** How a method uses a static field. */
  enum Use {
    READ,
    /** It is a path whose file is not read. */
    NAME,
    /** Its value has no part in the result. */
    WRITE
  }

  record Static(String owner, String name, Use use) {}

  /**
   * A call that reaches outside.
   *
   * @param subject the variable, property or file, if a literal names it
   */
  record Outside(OutsideAccess access, String owner, String call, @Nullable String subject) {}

  final List<Invocation> calls = new ArrayList<>();
  final List<String> instantiated = new ArrayList<>();
  final List<String> classLiterals = new ArrayList<>();
  final List<Static> statics = new ArrayList<>();
  final List<Outside> outside = new ArrayList<>();

  /** The method's literal texts, and the patterns of its concatenations. */
  final List<String> texts = new ArrayList<>();

  private final String owner;
  private final MethodNode method;
  private @Nullable DataFlow flow;

  MethodSummary(String owner, MethodNode method) {
    this.owner = owner;
    this.method = method;
    if (Modifier.isNative(method.access)) {
      outside.add(new Outside(OutsideAccess.SERVICE, "java/lang/System", "native code", null));
    }
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call) {
        call(call);
      } else if (instruction instanceof FieldInsnNode field) {
        field(field);
      } else if (instruction instanceof LdcInsnNode constant) {
        constant(constant.cst);
      } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
        Stream.of(dynamic.bsmArgs).forEach(this::constant);
      } else if (instruction.getOpcode() == Opcodes.NEW) {
        instantiated.add(((TypeInsnNode) instruction).desc);
      }
    }
    flow = null;
  }

  /** Returns what a call does outside, when nothing is known of its arguments. */
  static Optional<Outside> outsideBy(Invocation call) {
    OutsideAccess access = OutsideAccess.of(call.signature());
    return access == OutsideAccess.NONE || access == OutsideAccess.PATH_ONLY
        ? Optional.empty()
        : Optional.of(new Outside(access, call.owner(), call.shown(), null));
  }

  private void constant(Object constant) {
    if (constant instanceof String text) {
      texts.add(text);
    } else if (constant instanceof Type type && type.getSort() == Type.OBJECT) {
      classLiterals.add(type.getInternalName());
    } else if (constant instanceof Handle handle && handle.getTag() > Opcodes.H_PUTSTATIC) {
      // A lambda or a method reference counts as called where it is made, with unknown arguments.
      int tag = handle.getTag();
      boolean virtual = tag == Opcodes.H_INVOKEVIRTUAL || tag == Opcodes.H_INVOKEINTERFACE;
      Invocation call =
          new Invocation(handle.getOwner(), handle.getName(), handle.getDesc(), virtual);
      calls.add(call);
      if (tag == Opcodes.H_NEWINVOKESPECIAL) {
        instantiated.add(call.owner());
      }
      outsideBy(call).ifPresent(outside::add);
    }
  }

  private void field(FieldInsnNode field) {
    if (field.getOpcode() == Opcodes.PUTSTATIC) {
      statics.add(new Static(field.owner, field.name, Use.WRITE));
    } else if (field.getOpcode() != Opcodes.GETSTATIC) {
      return;
    } else if (field.owner.equals("java/lang/System") && field.name.equals("in")) {
      outside.add(new Outside(OutsideAccess.SERVICE, field.owner, "System.in", null));
    } else if (!field.owner.startsWith("java/") && !uses().isOnlyLogged(field)) {
      boolean path =
          field.desc.equals("Ljava/nio/file/Path;") || field.desc.equals("Ljava/io/File;");
      Use use = path && uses().isNeverRead(field) ? Use.NAME : Use.READ;
      statics.add(
          new Static(field.owner, field.name, uses().isOnlyUpdated(field) ? Use.WRITE : use));
    }
  }

  private void call(MethodInsnNode instruction) {
    int opcode = instruction.getOpcode();
    boolean virtual = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
    Invocation call =
        new Invocation(instruction.owner, instruction.name, instruction.desc, virtual);
    calls.add(call);
    String signature = call.signature();
    OutsideAccess access = OutsideAccess.of(signature);
    if (SEEDED.matcher(signature).matches() && isSeededByTime(instruction)) {
      add(OutsideAccess.RANDOMNESS, call, null);
    } else if (access == OutsideAccess.PATH_ONLY && call.name().equals("resolve")) {
      String child = DataFlow.literal(flow().operand(instruction, 1));
      if (child != null && CLIMBS_OUT.matcher(child).matches()) {
        add(OutsideAccess.NEIGHBOUR, call, null);
      }
    } else if (access != OutsideAccess.NONE && access != OutsideAccess.PATH_ONLY) {
      refine(access, instruction, call);
    }
  }

  /** Adds a call that may reach outside, unless its operands or its users show that it does not. */
  private void refine(OutsideAccess access, MethodInsnNode instruction, Invocation call) {
    boolean onSubject =
        access == OutsideAccess.NEIGHBOUR
            || call.owner().equals("java/net/URL")
            || instruction.getOpcode() == Opcodes.INVOKESTATIC;
    Set<AbstractInsnNode> subject = flow().operand(instruction, onSubject ? 0 : 1);
    switch (access) {
      case NEW_PATH -> {
        if (!uses().spellsKnownPath(subject)) {
          OutsideAccess use =
              uses().isNeverRead(instruction) ? OutsideAccess.WRITE_BY_NAME : access;
          add(use, call, wholePath(instruction, subject));
        }
      }
      case READ_BY_NAME, WRITE_BY_NAME -> {
        boolean known = uses().spellsKnownPath(subject);
        boolean file = call.owner().startsWith("java/io/") || call.owner().startsWith("java/util/");
        if (!known) {
          add(access, call, file ? DataFlow.literal(subject) : null);
        } else if (access == OutsideAccess.READ_BY_NAME) {
          add(OutsideAccess.READ, call, null);
        }
      }
      case NEIGHBOUR -> {
        if (!HarmlessUses.isOfDataFile(subject) && !uses().isNeverRead(instruction)) {
          add(access, call, null);
        }
      }
      case READ, WRITE -> add(access, call, null);
      case VARIABLE, PROPERTY -> {
        if (!uses().isOnlyLogged(instruction)) {
          namesRead(instruction, subject).forEach(name -> add(access, call, name));
        }
      }
      default -> {
        if (access == OutsideAccess.PROGRAM || !uses().isOnlyLogged(instruction)) {
          add(access, call, DataFlow.literal(subject));
        }
      }
    }
  }

  /** Returns the names that a call looks up, or that its whole map is asked for; null for any. */
  private List<@Nullable String> namesRead(MethodInsnNode call, Set<AbstractInsnNode> argument) {
    List<@Nullable String> names = new ArrayList<>();
    if (!call.desc.startsWith("()")) {
      names.add(DataFlow.literal(argument));
      return names;
    }
    for (AbstractInsnNode user : flow().users(call)) {
      boolean looksUp =
          user instanceof MethodInsnNode asked
              && asked.name.matches("get(OrDefault|Property)?|containsKey");
      names.add(looksUp ? DataFlow.literal(flow().operand(user, 1)) : null);
    }
    return names;
  }

  /** Returns the path that a call makes, if all its parts are literals. */
  private @Nullable String wholePath(MethodInsnNode call, Set<AbstractInsnNode> first) {
    List<@Nullable String> parts = new ArrayList<>();
    parts.add(DataFlow.literal(first));
    List<Set<AbstractInsnNode>> operands = flow().operands(call);
    for (int i = operands.indexOf(first) + 1; i < operands.size(); i++) {
      Set<AbstractInsnNode> makers = operands.get(i);
      AbstractInsnNode array = makers.size() == 1 ? makers.iterator().next() : call;
      if (array.getOpcode() != Opcodes.ANEWARRAY) {
        parts.add(DataFlow.literal(makers));
        continue;
      }
      for (AbstractInsnNode store : flow().users(array)) {
        if (store != call) {
          parts.add(DataFlow.literal(flow().operand(store, 2)));
        }
      }
    }
    return parts.contains(null) ? null : String.join(File.separator, parts);
  }

  private boolean isSeededByTime(MethodInsnNode call) {
    return flow().operands(call).stream()
        .anyMatch(
            makers ->
                flow()
                    .restsOn(
                        makers,
                        maker ->
                            maker instanceof MethodInsnNode time && time.name.equals("nanoTime")));
  }

  private void add(OutsideAccess access, Invocation call, @Nullable String subject) {
    outside.add(new Outside(access, call.owner(), call.shown(), subject));
  }

  private HarmlessUses uses() {
    return new HarmlessUses(flow());
  }

  /** Works the flow out on first use, which most methods never come to. */
  private DataFlow flow() {
    if (flow == null) {
      flow = new DataFlow(owner, method);
    }
    return flow;
  }
}
