package dev.goose.processor.writing;

import com.palantir.javapoet.CodeBlock;
import java.util.List;

/** Lists of strings as source. */
final class Literals {
  private Literals() {}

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
