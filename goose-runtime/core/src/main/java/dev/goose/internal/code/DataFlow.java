package dev.goose.internal.code;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Where the values in one method come from and go to. A value is known by the instructions that may
 * have made it; copies, casts and local variables are seen through.
 */
final class DataFlow {
  /** Stands for whatever made a parameter or an exception. */
  private static final SourceValue UNKNOWN = new SourceValue(1, new InsnNode(Opcodes.NOP));

  private final Map<AbstractInsnNode, List<Set<AbstractInsnNode>>> operands = new HashMap<>();
  private final Map<AbstractInsnNode, Set<AbstractInsnNode>> users = new HashMap<>();

  DataFlow(String owner, MethodNode method) {
    try {
      new Analyzer<>(new Recorder()).analyze(owner, method);
    } catch (AnalyzerException e) {
      throw new UnsureException(owner + "." + method.name + " cannot be followed: " + e);
    }
    for (AbstractInsnNode user : method.instructions) {
      for (Set<AbstractInsnNode> makers : operands(user)) {
        makers.forEach(maker -> users.computeIfAbsent(maker, m -> new LinkedHashSet<>()).add(user));
      }
    }
  }

  /** Returns what may have made each of an instruction's operands; a call's receiver is first. */
  List<Set<AbstractInsnNode>> operands(AbstractInsnNode instruction) {
    return operands.getOrDefault(instruction, List.of());
  }

  /** Returns what may have made one operand, which is nothing if there is no such operand. */
  Set<AbstractInsnNode> operand(AbstractInsnNode instruction, int position) {
    List<Set<AbstractInsnNode>> all = operands(instruction);
    return position < all.size() ? all.get(position) : Set.of();
  }

  /** Returns the instructions that use what one makes, which for a constructor is its object. */
  Set<AbstractInsnNode> users(AbstractInsnNode maker) {
    if (!(maker instanceof MethodInsnNode call && call.name.equals("<init>"))) {
      return users.getOrDefault(maker, Set.of());
    }
    Set<AbstractInsnNode> found = new LinkedHashSet<>();
    operand(call, 0).forEach(object -> found.addAll(users.getOrDefault(object, Set.of())));
    found.remove(call);
    return found;
  }

  /** Returns the text that a value is, if it can only be one literal. */
  static @Nullable String literal(Set<AbstractInsnNode> makers) {
    return makers.size() == 1
            && makers.iterator().next() instanceof LdcInsnNode constant
            && constant.cst instanceof String text
        ? text
        : null;
  }

  /** Returns whether any instruction that a value was worked out from passes a test. */
  boolean restsOn(Set<AbstractInsnNode> makers, Predicate<AbstractInsnNode> test) {
    Set<AbstractInsnNode> seen = new HashSet<>(makers);
    Deque<AbstractInsnNode> pending = new ArrayDeque<>(makers);
    for (AbstractInsnNode next = pending.poll(); next != null; next = pending.poll()) {
      if (test.test(next)) {
        return true;
      }
      operands(next).forEach(more -> more.stream().filter(seen::add).forEach(pending::add));
    }
    return false;
  }

  private final class Recorder extends SourceInterpreter {
    Recorder() {
      super(Opcodes.ASM9);
    }

    @Override
    public SourceValue newParameterValue(boolean instance, int local, Type type) {
      return new SourceValue(type.getSize(), UNKNOWN.insns);
    }

    @Override
    public SourceValue newExceptionValue(
        TryCatchBlockNode block, Frame<SourceValue> frame, Type type) {
      return UNKNOWN;
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      return value;
    }

    @Override
    public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
      if (instruction.getOpcode() == Opcodes.CHECKCAST) {
        return value;
      }
      note(instruction, List.of(value));
      return super.unaryOperation(instruction, value);
    }

    @Override
    public SourceValue binaryOperation(AbstractInsnNode instruction, SourceValue a, SourceValue b) {
      note(instruction, List.of(a, b));
      return super.binaryOperation(instruction, a, b);
    }

    @Override
    public SourceValue ternaryOperation(
        AbstractInsnNode instruction, SourceValue a, SourceValue b, SourceValue c) {
      note(instruction, List.of(a, b, c));
      return super.ternaryOperation(instruction, a, b, c);
    }

    @Override
    public SourceValue naryOperation(
        AbstractInsnNode instruction, List<? extends SourceValue> values) {
      note(instruction, values);
      return super.naryOperation(instruction, values);
    }

    /**
     * The analyser visits an instruction until its operands stop growing, so the last visit stands.
     */
    private void note(AbstractInsnNode instruction, List<? extends SourceValue> values) {
      operands.put(instruction, values.stream().map(value -> value.insns).toList());
    }
  }
}
