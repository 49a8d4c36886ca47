package dev.goose.processor.writing;

import com.palantir.javapoet.CodeBlock;
import java.util.List;

/** Lists of strings as source. */
final class Literals {
  private Literals() {}

  /** Returns the strings as further arguments of a call. */
  static CodeBlock following(List<String> texts) {
    return CodeBlock.of(texts.isEmpty() ? "$L" : ", $L", join(texts, ", "));
  }

  static CodeBlock join(List<String> texts, String separator) {
    CodeBlock.Builder code = CodeBlock.builder();
    String before = "";
    for (String text : texts) {
      code.add(before + "$S", text);
      before = separator;
    }
    return code.build();
  }
}
