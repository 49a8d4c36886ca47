package dev.goose.internal.run;

import dev.goose.Run;
import java.util.Locale;
import java.util.Set;

/** Prints a run's plan and profile when it closes, if the environment asks. */
public final class EnvironmentOutput {
  private static final boolean EXPLAIN = isOn("GOOSE_EXPLAIN");
  private static final boolean PROFILE = isOn("GOOSE_PROFILE");

  private EnvironmentOutput() {}

  public static void print(Run<?> run) {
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
