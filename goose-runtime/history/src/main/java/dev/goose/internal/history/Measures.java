package dev.goose.internal.history;

import dev.goose.history.Measure;
import java.util.List;

/** Helps to keep the amounts of all measures in one array. */
public final class Measures {
  public static final List<Measure> ALL = List.of(Measure.values());

  private Measures() {}

  /** Returns a measure's place in arrays of amounts. Stored formats rely on it: only append. */
  @SuppressWarnings("EnumOrdinal")
  public static int index(Measure measure) {
    return measure.ordinal();
  }

  /** Returns the amount, or NaN if it is negative or too large to have been measured. */
  public static double orUnknown(double amount) {
    return amount >= 0 && amount <= Measure.LARGEST ? amount : Double.NaN;
  }
}
