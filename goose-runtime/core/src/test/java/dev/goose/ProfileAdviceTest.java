package dev.goose;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.flow.Blueprint;
import dev.goose.report.Profile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which tasks the profile says should have {@code cpus = 0}. */
class ProfileAdviceTest {
  @TempDir Path folder;

  @Test
  void onlyATaskThatHoldsACoreAndWaitsForTheOutsideIsSeenToWait() {
    Blueprint.Builder<Object> pipeline = Blueprint.builder("P");
    AtomicBoolean started = new AtomicBoolean();
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Object> computed = new CompletableFuture<>();
    Gate joined = new Gate();
    pipeline.task("declared").cpus(0).returns(in -> awaitNetwork());
    pipeline
        .task("network")
        .performs(
            in -> {
              awaitNetwork();
              computed.complete(1);
              joined.pass();
              done.set(true);
              return null;
            });
    pipeline
        .task("joining")
        .returns(
            in -> {
              // Until another thread is at work, to block would rightly count as waiting.
              while (!started.get()) {
                Thread.onSpinWait();
              }
              return List.of(computed.get(), joined.open());
            });
    pipeline
        .task("computing")
        .performs(
            in -> {
              started.set(true);
              while (!done.get()) {
                Thread.onSpinWait();
              }
              return null;
            });

    try (Goose goose = Fixtures.builder(folder).threads(3).build()) {
      List<Profile.Entry> entries = goose.run(pipeline.build().bind()).report().profile().entries();

      assertThat(
              entries.stream()
                  .filter(entry -> entry.waitedSeconds() > 0)
                  .map(Profile.Entry::task)
                  .toList())
          .containsExactly("network");
    }
  }

  @Test
  void theRemedyIsGivenIfTheWaitWasLongAndMostOfTheTime() {
    var profile =
        new Profile(
            List.of(
                new Profile.Entry("quote", 500, 100, 0.5, 98),
                new Profile.Entry("mixed", 500, 100, 0.5, 40),
                new Profile.Entry("brief", 1, 0.2, 0, 0.2)),
            List.of());

    assertThat(profile.toString().lines().filter(line -> line.contains("cpus = 0")).toList())
        .containsExactly(
            "'quote' held a core while it waited, for about 98.0 s of its 100 s. Give it cpus = 0, so that it holds none.");
  }

  private static Object awaitNetwork() throws IOException {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server.setSoTimeout(600);
      return server.accept();
    } catch (SocketTimeoutException e) {
      return "nobody came";
    }
  }
}
