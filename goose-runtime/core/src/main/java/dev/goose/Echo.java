package dev.goose;

import java.util.Locale;
import java.util.Set;

/** Prints a run's plan and profile when it closes, if the environment asks. */
final class Echo {
  private static final boolean EXPLAIN = isOn("GOOSE_EXPLAIN");
  private static final boolean PROFILE = isOn("GOOSE_PROFILE");

  private Echo() {}

  static void print(Run<?> run) {
    if (EXPLAIN) {
      System.err.println(run.explain());
    }
    if (PROFILE) {
      System.err.println(run.profile());
    }
  }

  private static boolean isOn(String variable) {
    String value = System.getenv(variable);
    return value != null
        && !Set.of("", "0", "false", "no", "off").contains(value.strip().toLowerCase(Locale.ROOT));
  }
}
