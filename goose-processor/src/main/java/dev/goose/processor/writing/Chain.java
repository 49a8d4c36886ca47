package dev.goose.processor.writing;

import com.palantir.javapoet.CodeBlock;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes chains of calls as statements. Compilers recurse once for each call, so long ones break.
 */
final class Chain {
  private static final int MOST_CALLS = 50;
  private static final int MOST_ON_A_LINE = 5;

  private final CodeBlock.Builder statements = CodeBlock.builder();
  private final List<CodeBlock> calls = new ArrayList<>();
  private int variables;

  /** Adds a call, with its leading dot, to the chain being written. */
  void call(String format, Object... arguments) {
    calls.add(CodeBlock.of(format, arguments));
  }

  /** Writes the calls so far as a chain that starts from a variable, and starts another. */
  void end(String receiver) {
    String separator = calls.size() > MOST_ON_A_LINE ? "\n    " : "";
    String from = receiver;
    for (List<CodeBlock> rest = calls; !rest.isEmpty(); ) {
      int count = Math.min(rest.size(), MOST_CALLS);
      String to = count < rest.size() ? "partial" + ++variables : "";
      statements.add(to.isEmpty() ? from : "var " + to + " = " + from);
      for (CodeBlock call : rest.subList(0, count)) {
        statements.add(separator).add(call);
      }
      statements.add(";\n");
      rest = rest.subList(count, rest.size());
      from = to;
    }
    calls.clear();
  }

  CodeBlock statements() {
    return statements.build();
  }
}
