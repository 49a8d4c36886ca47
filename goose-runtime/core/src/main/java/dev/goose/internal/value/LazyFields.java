package dev.goose.internal.value;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds the fields that a class fills on first use, such as a remembered hash code or mean. Setting
 * one does not change what the object means.
 *
 * <p>A field is lazy if it is private, and outside constructors is set only by getters, once they
 * have found that a field is still null, zero or false. So is a Scala {@code lazy val}.
 */
final class LazyFields {
  private LazyFields() {}

  /** Returns the names of the lazy fields that a class declares. */
  static Set<String> of(Class<?> type) {
    ClassNode node = new ClassNode();
    String file = "/" + Type.getInternalName(type) + ".class";
    try (InputStream in = type.getResourceAsStream(file)) {
      new ClassReader(in).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    } catch (IOException | IllegalArgumentException e) {
      return Set.of();
    }
    Set<String> filledOnUse = new HashSet<>();
    Set<String> changed = new HashSet<>();
    for (MethodNode method : node.methods) {
      int[] lazy = stillDefaultBranch(method);
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction.getOpcode() == Opcodes.PUTFIELD && !method.name.equals("<init>")) {
          int at = method.instructions.indexOf(instruction);
          (at > lazy[0] && at < lazy[1] ? filledOnUse : changed)
              .add(((FieldInsnNode) instruction).name);
        }
      }
    }
    filledOnUse.removeAll(changed);
    return filledOnUse;
  }

  /**
   * Returns the bounds of the code that a getter runs if the field that it first tests is unset.
   */
  private static int[] stillDefaultBranch(MethodNode method) {
    if (method.name.endsWith("$lzycompute")) {
      return new int[] {-1, method.instructions.size()};
    }
    boolean getter = method.desc.startsWith("()") && !method.desc.endsWith("V");
    for (AbstractInsnNode instruction : method.instructions) {
      if (getter && instruction instanceof JumpInsnNode jump) {
        boolean testsField =
            jump.getPrevious() instanceof FieldInsnNode
                || jump.getPrevious() instanceof VarInsnNode;
        int target = method.instructions.indexOf(jump.label);
        return switch (testsField ? jump.getOpcode() : Opcodes.NOP) {
          case Opcodes.IFNONNULL, Opcodes.IFNE ->
              new int[] {method.instructions.indexOf(jump), target};
          case Opcodes.IFNULL, Opcodes.IFEQ -> new int[] {target, method.instructions.size()};
          default -> new int[2];
        };
      }
    }
    return new int[2];
  }
}
