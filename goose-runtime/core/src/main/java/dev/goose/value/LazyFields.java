package dev.goose.value;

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

/**
 * Finds the fields that a class fills on first use, such as a remembered hash code or mean. Setting
 * one does not change what the object means.
 *
 * <p>A field is lazy if it is private, and outside constructors is set only by getters that begin
 * by testing whether some field of theirs is still null, zero or false.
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
      Set<String> written = isGuardedGetter(method) ? filledOnUse : changed;
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction.getOpcode() == Opcodes.PUTFIELD && !method.name.equals("<init>")) {
          written.add(((FieldInsnNode) instruction).name);
        }
      }
    }
    filledOnUse.removeAll(changed);
    return filledOnUse;
  }

  private static boolean isGuardedGetter(MethodNode method) {
    if (!method.desc.startsWith("()") || method.desc.endsWith("V")) {
      return false;
    }
    boolean readsField = false;
    for (AbstractInsnNode instruction : method.instructions) {
      int opcode = instruction.getOpcode();
      if (instruction instanceof JumpInsnNode) {
        return readsField
            && (opcode == Opcodes.IFNULL
                || opcode == Opcodes.IFNONNULL
                || opcode == Opcodes.IFEQ
                || opcode == Opcodes.IFNE);
      } else if (opcode == Opcodes.PUTFIELD) {
        return false;
      }
      readsField |= opcode == Opcodes.GETFIELD;
    }
    return false;
  }
}
