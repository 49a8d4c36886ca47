package dev.goose.internal.code;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Recognises the harmless ways in which a method uses what it reads, so that timing a step for a
 * log or counting calls does not cost a task its cache. Whatever is not recognised counts as a
 * read.
 */
final class HarmlessUses {
  private static final Pattern PRINTS = Pattern.compile("print(ln|f)?|format|append");

  /** Classes whose methods only work out one value from others. */
  private static final Pattern CALCULATORS =
      Pattern.compile(
          "java/(time/.*|lang/(String|StringBuilder|Math|Long|Integer|Double|Object)|util/(Date|concurrent/TimeUnit)|text/\\w+)");

  private static final Pattern UPDATES =
      Pattern.compile(
          "add|offer|put|merge|set|append|clear|(in|de)crement(AndGet)?|getAnd(In|De)crement|addAndGet|getAndAdd");

  private static final Pattern PATH_TO_TEXT =
      Pattern.compile(
          "java/(nio/file/Path|io/File)\\.(toString|getPath|get(Absolute|Canonical)Path|toUri|toURI)|java/net/UR[IL]\\.toUR[IL]");

  private final DataFlow flow;

  HarmlessUses(DataFlow flow) {
    this.flow = flow;
  }

  /** Returns whether what an instruction makes goes nowhere but into a log. */
  boolean isOnlyLogged(AbstractInsnNode maker) {
    return isOnlyLogged(maker, new HashSet<>());
  }

  /**
   * Returns whether a static field's value is only changed, as a counter's or a list of calls' is.
   */
  boolean isOnlyUpdated(FieldInsnNode read) {
    Set<AbstractInsnNode> users = flow.users(read);
    return !users.isEmpty() && users.stream().allMatch(user -> updates(read, user));
  }

  /**
   * Returns whether a path, and those made from it, are only written to or used for their names.
   */
  boolean isNeverRead(AbstractInsnNode path) {
    return isNeverRead(path, new HashSet<>());
  }

  /**
   * Returns whether text or a URL only spells a path that the method had, or a class-path resource.
   */
  boolean spellsKnownPath(Set<AbstractInsnNode> makers) {
    return !makers.isEmpty()
        && makers.stream()
            .allMatch(
                maker ->
                    maker instanceof MethodInsnNode call
                        && (call.name.equals("getResource")
                            || (PATH_TO_TEXT.matcher(call.owner + "." + call.name).matches()
                                && (!call.owner.startsWith("java/net/")
                                    || spellsKnownPath(flow.operand(call, 0))))));
  }

  /** Returns whether a path is a data file's, whose neighbours are its own side files. */
  static boolean isOfDataFile(Set<AbstractInsnNode> makers) {
    return !makers.isEmpty()
        && makers.stream()
            .allMatch(
                maker ->
                    maker instanceof MethodInsnNode call
                        && call.owner.equals("dev/goose/annotations/DataFile"));
  }

  private boolean isNeverRead(AbstractInsnNode path, Set<AbstractInsnNode> seen) {
    return !seen.add(path) || flow.users(path).stream().allMatch(user -> leavesUnread(user, seen));
  }

  private boolean leavesUnread(AbstractInsnNode user, Set<AbstractInsnNode> seen) {
    if (!(user instanceof MethodInsnNode call)) {
      return isOnlyLogged(user);
    } else if (call.name.equals("getFileName") || call.name.equals("getName") || isLog(call)) {
      return true;
    }
    OutsideAccess access = OutsideAccess.of(call.owner + "." + call.name + call.desc);
    // Some writes return the path.
    boolean givesPath = call.desc.matches(".*\\)Ljava/(nio/file/Path|io/File);");
    return (access == OutsideAccess.WRITE && !givesPath)
        || ((access == OutsideAccess.WRITE
                || access == OutsideAccess.PATH_ONLY
                || access == OutsideAccess.NEIGHBOUR)
            && (givesPath ? isNeverRead(call, seen) : isOnlyLogged(call)));
  }

  private boolean isOnlyLogged(AbstractInsnNode maker, Set<AbstractInsnNode> seen) {
    Set<AbstractInsnNode> users = flow.users(maker);
    // A result that is dropped may have been kept by its receiver, as a string builder's is.
    return !seen.add(maker)
        || (!users.isEmpty() && users.stream().allMatch(user -> leadsToLog(maker, user, seen)));
  }

  private boolean leadsToLog(
      AbstractInsnNode value, AbstractInsnNode user, Set<AbstractInsnNode> seen) {
    int opcode = user.getOpcode();
    if (user instanceof MethodInsnNode call) {
      return isLog(call) || (CALCULATORS.matcher(call.owner).matches() && isOnlyLogged(call, seen));
    } else if (opcode == Opcodes.AASTORE) {
      // The array of a call with any number of arguments.
      return flow.operand(user, 0).stream()
          .allMatch(
              array ->
                  array == value
                      || (array.getOpcode() == Opcodes.ANEWARRAY && isOnlyLogged(array, seen)));
    }
    boolean calculates =
        (opcode >= Opcodes.IADD && opcode <= Opcodes.I2S)
            || (user instanceof InvokeDynamicInsnNode dynamic
                && dynamic.name.startsWith("makeConcat"));
    return calculates && isOnlyLogged(user, seen);
  }

  private boolean isLog(MethodInsnNode call) {
    return Logging.includes(call.owner)
        || (call.owner.equals("java/io/PrintStream")
            && PRINTS.matcher(call.name).matches()
            && flow.operand(call, 0).stream()
                .allMatch(
                    stream ->
                        stream instanceof FieldInsnNode field
                            && field.owner.equals("java/lang/System")));
  }

  private boolean updates(FieldInsnNode read, AbstractInsnNode user) {
    if (user instanceof MethodInsnNode call) {
      return call.owner.startsWith("java/")
          && UPDATES.matcher(call.name).matches()
          && flow.operands(call).stream().skip(1).noneMatch(argument -> argument.contains(read))
          && flow.users(call).isEmpty();
    }
    Set<AbstractInsnNode> next = flow.users(user);
    return user.getOpcode() >= Opcodes.IADD
        && user.getOpcode() <= Opcodes.DSUB
        && next.stream()
            .allMatch(
                store ->
                    store instanceof FieldInsnNode field
                        && field.getOpcode() == Opcodes.PUTSTATIC
                        && field.owner.equals(read.owner)
                        && field.name.equals(read.name));
  }
}
