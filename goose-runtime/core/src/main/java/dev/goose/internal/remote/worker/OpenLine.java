package dev.goose.internal.remote.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.annotations.TaskContext;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** A line that a task has begun to print. */
final class OpenLine {
  private static final int MOST_BYTES = 1 << 16;
  private static final int LONGEST_CALL = 200;
  private static final int LONGEST_CHARACTER = 4;
  private static final long MOST_NANOS = 1_000_000_000;

  /** What printed it, if that is known. */
  final @Nullable TaskContext call;

  private final String mark;
  private final long start = System.nanoTime();
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  OpenLine(@Nullable TaskContext call, String worker) {
    this.call = call;
    String name = call == null ? "a task" : call.toString();
    String brief = name.length() > LONGEST_CALL ? name.substring(0, LONGEST_CALL) + "..." : name;
    mark = "[" + brief + " on " + worker + "] ";
  }

  void add(byte next) {
    bytes.write(next);
  }

  /** Returns whether it must be broken before a byte, which is never inside a character. */
  boolean isFullBefore(byte next) {
    boolean continues = (next & 0xC0) == 0x80;
    return bytes.size() >= MOST_BYTES + (continues ? LONGEST_CHARACTER : 0);
  }

  /** Returns whether its end is no longer worth waiting for, as with a row of dots. */
  boolean isOverdue() {
    return System.nanoTime() - start > MOST_NANOS;
  }

  /** Returns it with its mark. */
  String text() {
    String text;
    try {
      text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray())).toString();
    } catch (CharacterCodingException e) {
      text = bytes.toString(Charset.defaultCharset()); // A logger has encoded it by itself.
    }
    return mark + (text.endsWith("\r") ? text.substring(0, text.length() - 1) : text);
  }
}
