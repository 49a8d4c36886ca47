package dev.goose.internal.codec;

import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.IterationOrder;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.BitSet;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Finds the hash codes that objects remember, which are wrong in another JVM if they rest on
 * identity.
 */
final class CachedHashes {
  private static final Pattern NAME = Pattern.compile("(?i).*(hash|code).*|_?hc?");

  private CachedHashes() {}

  /** Returns the positions of those of some fields that may hold one. */
  static BitSet among(Field[] primitives) {
    BitSet found = new BitSet();
    for (int i = 0; i < primitives.length; i++) {
      Class<?> owner = primitives[i].getDeclaringClass();
      found.set(
          i,
          primitives[i].getType() == int.class
              && !ClassShape.isJdk(owner)
              && !owner.isRecord()
              && NAME.matcher(primitives[i].getName()).matches());
    }
    return found;
  }

  /**
   * Returns what a copy is to have in such a field, which is zero if it can work the code out
   * again.
   */
  static long forCopy(Field field, long bits, Object owner) {
    boolean own = bits != 0 && IterationOrder.hashesByIdentity(owner) && bits == owner.hashCode();
    if (Modifier.isFinal(field.getModifiers()) && (own || isOfEnumInTable(field, owner))) {
      throw new CodecException(
          "a %s keeps a hash code that rests on identity, as an enum's does, and would be wrong in another JVM"
              .formatted(owner.getClass().getName()));
    }
    return own ? 0 : bits;
  }

  /** An entry of a library's hash table keeps the code of its key, or of its value too. */
  private static boolean isOfEnumInTable(Field field, Object owner) {
    return owner instanceof Map.Entry<?, ?> entry
        && (field.getName().startsWith("value") ? entry.getValue() : entry.getKey())
            instanceof Enum;
  }
}
