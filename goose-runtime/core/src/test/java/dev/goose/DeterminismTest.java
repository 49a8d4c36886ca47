package dev.goose;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.annotations.TaskContext;
import dev.goose.internal.code.Determinism;
import dev.goose.internal.code.TaskCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only code that does nothing but compute is run again in place of reading its value back. */
class DeterminismTest {
  @ParameterizedTest
  @ValueSource(strings = {"filled", "seeded", "throughARecord", "byAnEnum", "text"})
  void isProvenOf(String method) {
    assertThat(Determinism.isProven(new TaskCode(Tasks.class, method))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "unseeded",
        "byReference",
        "timed",
        "counted",
        "fromATable",
        "printed",
        "fromAFile",
        "byIdentity",
        "concatenated",
        "inParallel",
        "throughAnInterface",
        "calledBack",
        "enumState",
        "catching",
        "withAContext"
      })
  void isNotProvenOf(String method) {
    assertThat(Determinism.isProven(new TaskCode(Tasks.class, method))).isFalse();
  }

  @SuppressWarnings({
    "unused",
    "ArrayHashCode",
    "ArrayToString",
    "ImmutableEnumChecker",
    "ArrayRecordComponent"
  })
  private static final class Tasks {
    static final int LENGTH = Integer.parseInt("10");
    static final double[] TABLE = {1};
    static int calls;

    record Block(double[] values) {}

    record Ranked(int rank) implements Comparable<Ranked> {
      @Override
      public int compareTo(Ranked other) {
        return calls;
      }
    }

    interface Source {
      int next();
    }

    enum Side {
      BUY;
      int count;
    }

    static double[] filled(int key) {
      double[] block = new double[LENGTH];
      Arrays.fill(block, Math.sqrt(key));
      return block.clone();
    }

    static double[] seeded(int key) {
      return new SplittableRandom(key).doubles(10).map(x -> x * key).toArray();
    }

    static Block throughARecord(int key) {
      return new Block(new Block(filled(key)).values());
    }

    static int byAnEnum(Side side) {
      return side == Side.BUY ? side.name().length() : 1;
    }

    static String text(String name, int key) {
      return (name + key).repeat(3);
    }

    static double unseeded() {
      return new SplittableRandom().nextDouble();
    }

    static double[] byReference() {
      return DoubleStream.generate(Math::random).limit(1).toArray();
    }

    static long timed() {
      return System.nanoTime();
    }

    static int counted() {
      return calls++;
    }

    static double fromATable() {
      return TABLE[0];
    }

    static int printed() {
      System.out.println("loading");
      return 1;
    }

    static byte[] fromAFile(Path file) throws IOException {
      return Files.readAllBytes(file);
    }

    static int byIdentity() {
      return new int[1].hashCode();
    }

    static String concatenated() {
      return "" + new int[1];
    }

    static double inParallel() {
      return DoubleStream.of(1, 2).parallel().sum();
    }

    static int throughAnInterface(Source source) {
      return source.next();
    }

    static Object[] calledBack() {
      return Stream.of(new Ranked(1), new Ranked(2)).sorted().toArray();
    }

    static int enumState(Side side) {
      return side.count;
    }

    static int catching() {
      try {
        return filled(1).length;
      } catch (OutOfMemoryError e) {
        return 0;
      }
    }

    static int withAContext(TaskContext context) {
      return 1;
    }
  }
}
