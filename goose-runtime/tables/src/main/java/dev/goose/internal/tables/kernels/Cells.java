package dev.goose.internal.tables.kernels;

/**
 * Values as longs that compare as the values do, with NaN and then null last. A whole number is
 * itself, and a date or a time is a count since 1970.
 */
public final class Cells {
  public static final long NULL = Long.MAX_VALUE;

  static final long NAN = of(Double.NaN);
  private static final long NEGATIVE_ZERO = of(-0.0);

  private Cells() {}

  /** Returns whether a whole number can be a cell: not if it, or its reverse, would be null. */
  public static boolean canHold(long value) {
    return value != NULL && value != ~NULL;
  }

  public static long of(double value) {
    return flipNegative(Double.doubleToLongBits(value));
  }

  public static double toDouble(long cell) {
    return Double.longBitsToDouble(flipNegative(cell));
  }

  /** Returns the cell of a double as a key, in which -0.0 equals 0.0. */
  static long withOneZero(long cell) {
    return cell == NEGATIVE_ZERO ? 0 : cell;
  }

  /** Returns a key that sorts the other way, but for null, which stays last. */
  static long reversed(long cell) {
    return cell == NULL ? NULL : ~cell;
  }

  /** The bits of negative doubles run the wrong way. This is its own inverse. */
  private static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
