package dev.goose.ignite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.goose.GooseException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Runs a brief program, with no shell. */
final class Command {
  /** A busy Slurm controller can take a minute to answer. */
  static final Duration LIMIT = Duration.ofMinutes(2);

  private Command() {}

  /**
   * Returns what a program prints on standard output, given its standard input.
   *
   * @throws GooseException with its standard error, if it fails or takes too long
   */
  static String run(ProcessBuilder builder, String input) {
    String program = builder.command().get(0);
    Process process = start(builder);
    CompletableFuture<String> out = read(process.getInputStream());
    CompletableFuture<String> err = read(process.getErrorStream());
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException e) {
      // It has refused its arguments, and its exit code will say so.
    }
    try {
      if (process.onExit().get(LIMIT.toSeconds(), SECONDS).exitValue() != 0) {
        throw new GooseException(program + " failed: " + err.get().strip());
      }
      return out.get();
    } catch (TimeoutException e) {
      throw new GooseException(program + " did not answer within " + LIMIT.toSeconds() + " s", e);
    } catch (ExecutionException e) {
      throw new GooseException("Could not read what " + program + " printed: " + e.getCause(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted while waiting for " + program);
    } finally {
      process.destroyForcibly();
    }
  }

  /**
   * Starts a program.
   *
   * @throws GooseException if it cannot
   */
  static Process start(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new GooseException(
          "Could not run %s. Is it installed, and on the driver's PATH? %s"
              .formatted(builder.command().get(0), e.getMessage()),
          e);
    }
  }

  /** Runs something that blocks on a program's pipe. */
  static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "goose-pipe");
    thread.setDaemon(true);
    thread.start();
  }

  private static CompletableFuture<String> read(InputStream stream) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (stream) {
            return new String(stream.readAllBytes(), UTF_8);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        Command::inBackground);
  }
}
