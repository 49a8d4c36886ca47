package dev.goose.processor.model;

import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/**
 * Something that a parameter can name.
 *
 * @param type its type for one key
 */
public record DeclaredValue(String name, Origin origin, TypeMirror type, Site site) {
  /** Where a value comes from. */
  public enum Origin {
    INPUT,
    RESOURCE,
    /** What a task or sub-pipeline returns. */
    RESULT,
    /** A component of such a result. */
    PART
  }

  /** Returns whether a caller can ask for this value. */
  public boolean isOutput() {
    return origin == Origin.RESULT || origin == Origin.PART;
  }

  /** Returns whether this stands for a side effect, which can be awaited but not read. */
  public boolean isVoid() {
    return type.getKind() == TypeKind.VOID;
  }

  /** Returns whether this is a {@code boolean}, boxed or not, for each key. */
  public boolean isBoolean() {
    return type.getKind() == TypeKind.BOOLEAN || JavaTypes.is(type, Boolean.class);
  }

  /** Returns the name of this output's constant: {@code parseURLs2} has {@code PARSE_URLS2}. */
  public String constant() {
    return constant(name);
  }

  /** Returns the name of the constant for an output or a column. */
  public static String constant(String name) {
    StringBuilder constant = new StringBuilder();
    int previous = '_';
    for (int at = 0; at < name.length(); at += Character.charCount(previous)) {
      int letter = name.codePointAt(at);
      if (Character.isUpperCase(letter)
          && (Character.isLowerCase(previous) || Character.isDigit(previous))) {
        constant.append('_');
      }
      constant.appendCodePoint(Character.toUpperCase(letter));
      previous = letter;
    }
    return constant.toString();
  }
}
