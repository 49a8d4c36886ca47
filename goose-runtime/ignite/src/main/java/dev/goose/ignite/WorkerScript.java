package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.spi.WorkerService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import javax.cache.Cache;
import org.apache.ignite.Ignite;

/**
 * The lines of POSIX shell that start a worker on another machine. Whatever a user has named goes
 * through {@link #quote}, and so stays text.
 */
final class WorkerScript {
  private WorkerScript() {}

  /**
   * Returns the jar that such a worker runs from, in a launcher's own folder. Newer builds may push
   * the original out of the {@link UserFolder} while workers are still to start.
   */
  static Path jarKeptIn(Path folder) {
    Path jar =
        WorkerService.jarOf(
            UserFolder.prepared(), List.of(LaunchedWorker.class, Ignite.class, Cache.class));
    Path kept = folder.resolve(String.valueOf(jar.getFileName()));
    try {
      return Files.createLink(kept, jar);
    } catch (IOException | UnsupportedOperationException noLinks) {
      try {
        return Files.copy(jar, kept);
      } catch (IOException e) {
        throw new GooseException("Could not copy the workers' jar to " + folder + ": " + e, e);
      }
    }
  }

  /** Returns one word of shell that stands for some text. */
  static String quote(Object text) {
    return "'" + text.toString().replace("'", "'\\''") + "'";
  }

  /**
   * Returns lines that define {@code fail}, enter the driver's working directory if it is there,
   * and set {@code java} to a program of the driver's release.
   */
  static String prepare(LaunchOptions options) {
    String candidates =
        options.java == null
            ? quote(JvmFlags.tool("java")) + " ${JAVA_HOME:+\"$JAVA_HOME/bin/java\"} java"
            : quote(options.java);
    return """
    fail() { printf '%%s\\n' "$1" >&2; exit %1$d; }
    cd %2$s 2>/dev/null
    java= tried=
    for candidate in %3$s; do
      version=$("$candidate" -version 2>&1 </dev/null)
      case $?:$version in
        0:*' version "%4$d'[.\\"+-]*) java=$candidate; break ;;
        0:*) found="is Java $(printf '%%s\\n' "$version" | sed -n 's/.* version "\\([^"]*\\)".*/\\1/p')" ;;
        127:*) found='is not there' ;;
        *) found="failed: $version" ;;
      esac
      tried="$tried '$candidate' $found."
    done
    [ -n "$java" ] ||
      fail "$(uname -n) has no Java %4$d, which is the driver's release.$tried Install it, or name it with java()."
    """
        .formatted(
            LaunchedWorker.FAILED_EXIT,
            quote(Path.of("").toAbsolutePath()),
            candidates,
            Runtime.version().feature());
  }

  /** Returns the command that runs a worker, once {@code jar} and {@code name} are set too. */
  static String command(LaunchOptions options) {
    List<String> flags = new ArrayList<>(JvmFlags.forAnotherMachine());
    if (options.memory != null) {
      flags.add("-Xmx" + options.memory / 1024 + "k");
    }
    if (options.cores != null) {
      flags.add("-XX:ActiveProcessorCount=" + options.cores);
    }
    flags.addAll(options.javaOptions);
    return "\"$java\" %s -cp \"$jar\" %s \"$name\""
        .formatted(
            flags.stream().map(WorkerScript::quote).collect(Collectors.joining(" ")),
            LaunchedWorker.class.getName());
  }
}
