package dev.goose.ignite;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A shell that cancels a driver's jobs and deletes their folder, when a pipe from the driver ends.
 * The kernel ends that however the driver dies. The shell has a session of its own, so that a
 * signal to the driver's terminal or process group misses it.
 */
final class SlurmWatchdog implements AutoCloseable {
  /**
   * A driver that was killed may have left an sbatch running, and NFS keeps a folder while its
   * files are open. Either calls for a second round. The folder is deleted in the background, so
   * that a stalled file system cannot hold up the cancelling.
   */
  private static final String SCRIPT =
      """
      trap '' HUP INT TERM
      name=$1 folder=$2
      tidy() {
        rm -rf -- "$folder" &
        for attempt in 1 2 3 4 5 6 7 8 9 10; do scancel --name="$name" && break; sleep 30; done
        wait
      }
      read -r closed
      tidy
      if [ -z "$closed" ] || [ -e "$folder" ]; then { sleep 10; tidy; } & fi
      """;

  private static final Duration TIDYING = Duration.ofSeconds(20);

  private final String jobName;
  private final Process shell;

  /** If the driver is itself a job, Slurm kills the shell as soon as the driver has ended. */
  private final Thread atExit = new Thread(this::tidy, "goose-exit");

  SlurmWatchdog(String jobName, Path folder) {
    this.jobName = jobName;
    List<String> command =
        List.of("setsid", "sh", "-c", SCRIPT, "goose-watchdog", jobName, folder.toString());
    shell =
        Command.start(
            SlurmCommands.builder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD));
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  /** Has it tidy up now, and waits a while for that. */
  @Override
  public void close() {
    tidy();
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException exiting) {
      // The hook finds nothing left to do.
    }
  }

  private void tidy() {
    try (OutputStream pipe = shell.getOutputStream()) {
      pipe.write(new byte[] {'y', '\n'});
    } catch (IOException e) {
      // It has been killed, which its exit code shows.
    }
    if (!Polling.until(() -> !shell.isAlive(), TIDYING) || shell.exitValue() != 0) {
      Node.LOG.log(
          System.Logger.Level.WARNING,
          "Workers may still be in Slurm's queue. To be sure, run: scancel --name=" + jobName);
    }
  }
}
