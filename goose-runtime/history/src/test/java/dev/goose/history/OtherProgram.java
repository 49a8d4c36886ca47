package dev.goose.history;

import dev.goose.internal.history.store.JdbcStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A second JVM on the same store. */
public final class OtherProgram {
  public static final int RUNS = 300;

  private OtherProgram() {}

  public static Process start(String mode, String url) throws IOException {
    return start(mode, url, System.getProperty("java.class.path"));
  }

  static Process start(String mode, String url, String classPath) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    // SQLite's driver finds SLF4J among the tests' libraries, which would print a notice.
    String quiet = "-Dslf4j.internal.verbosity=ERROR";
    return new ProcessBuilder(
            java, quiet, "-cp", classPath, OtherProgram.class.getName(), mode, url)
        .redirectErrorStream(true)
        .start();
  }

  public static void main(String[] arguments) throws InterruptedException {
    if (arguments[0].equals("record")) {
      record(arguments[1]);
    } else {
      rollUpUntilKilled(arguments[1]);
    }
  }

  private static void record(String url) throws InterruptedException {
    try (History history = Rows.eager(url)) {
      for (int run = 0; run < RUNS; run++) {
        history.record(List.of(Rows.took("shared", 1)));
        Thread.sleep(2);
      }
    }
  }

  /** Prints the number of each batch before sending it. */
  private static void rollUpUntilKilled(String url) {
    try (Store store = JdbcStore.open(StoreUrl.of(url))) {
      for (int batch = 0; batch < 10_000; batch++) {
        System.out.println(batch);
        store.add(Rows.batch(batch));
        store.rollUp();
      }
    }
  }
}
