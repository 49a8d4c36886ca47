package dev.goose.internal.run;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.report.Progress;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressBarTest {

  private final ByteArrayOutputStream terminal = new ByteArrayOutputStream();
  private final ProgressBar bar = new ProgressBar(new PrintStream(terminal, true, UTF_8));

  @Test
  void aShortRunDrawsNothing() {
    bar.progressed(new Progress("P", 1, 2, Duration.ofSeconds(1)));
    bar.finished(null);

    assertThat(terminal.size()).isEqualTo(0);
  }

  @Test
  void aLongRunDrawsOneLineAndWipesIt() {
    bar.progressed(new Progress("com.acme.Momentum", 500, 2000, Duration.ofSeconds(65)));
    bar.finished(null);

    assertThat(terminal.toString(UTF_8))
        .isEqualTo("\r\033[KMomentum [######------------------] 500/2,000 tasks 1:05\r\033[K");
  }
}
