package dev.goose.ignite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.goose.spi.Departure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A worker at the far end of one SSH connection, with which it ends. The connection's input carries
 * a script, then GOOSE's jar if the script asks for it, and then the worker's ticket.
 */
final class SshWorker implements WorkerProcess {
  /**
   * All that the host's login shell sees, whichever shell that is. It runs a script that arrives as
   * one line, and reads nothing past it.
   */
  private static final String COMMAND = "sh -c 'IFS= read -r s && eval \"$(printf %b \"$s\")\"'";

  private static final String SEND_JAR = "goose: send the jar";
  private static final String SEND_TICKET = "goose: send the ticket";

  /** The exit code of {@code ssh} for a fault of its own. */
  private static final int NO_CONNECTION = 255;

  /** A login may hang, as on a file system that is down. This allows for a slow copy of the jar. */
  private static final int STARTING_MINUTES = 10;

  private static final int LINES_KEPT = 12;
  private static final int STOPPING_SECONDS = 30;

  private final String name;
  private final Process ssh;
  private final Deque<String> lastLines = new ArrayDeque<>();

  /** Completes once all that it printed has been read. */
  private final CompletableFuture<Void> outputRead = new CompletableFuture<>();

  private volatile boolean ticketSent;

  /** Connects, given the command line of {@code ssh} up to the host's name. */
  SshWorker(
      String name, List<String> connect, Path jar, LaunchOptions options, WorkerTicket ticket) {
    this.name = name;
    List<String> command = new ArrayList<>(connect);
    command.add(COMMAND);
    ssh = Command.start(new ProcessBuilder(command).redirectErrorStream(true));
    Command.inBackground(() -> converse(jar, options, ticket));
    CompletableFuture.delayedExecutor(STARTING_MINUTES, MINUTES).execute(this::giveUpIfStarting);
    // A connection that ssh shares with later ones may hold the pipe open.
    var unused = ssh.onExit().thenRun(() -> outputRead.completeOnTimeout(null, 2, SECONDS));
  }

  @Override
  public @Nullable Departure ending() {
    if (ssh.isAlive() || !outputRead.isDone()) {
      return null;
    } else if (ssh.exitValue() != NO_CONNECTION) {
      return Departures.exited(ssh.exitValue());
    }
    return new Departure(
        Departure.Cause.STOPPED,
        ticketSent
            ? "Its connection was lost."
            : "ssh could not connect. It must be able to log in with no prompt, to a host whose key it knows.");
  }

  @Override
  public synchronized String lastOutput() {
    return String.join("\n", lastLines);
  }

  /** Ends the worker's input, and the connection if the host does not then end it. */
  @Override
  public void stop() {
    if (ticketSent) {
      LocalWorkers.endInput(ssh);
      CompletableFuture.delayedExecutor(STOPPING_SECONDS, SECONDS).execute(this::disconnect);
    } else {
      disconnect();
    }
  }

  void disconnect() {
    // Unlike the process's own method, this does not wait for a write to its input.
    ssh.toHandle().destroy();
  }

  @Override
  public String toString() {
    return "The worker on " + name;
  }

  private void giveUpIfStarting() {
    if (!ticketSent && ssh.isAlive()) {
      keep("(It had not started Java after " + STARTING_MINUTES + " minutes.)");
      disconnect();
    }
  }

  private void converse(Path jar, LaunchOptions options, WorkerTicket ticket) {
    try (BufferedReader printed = ssh.inputReader(UTF_8)) {
      String script = script(jar, options).replace("\\", "\\\\").replace("\n", "\\n") + "\n";
      send(out -> out.write(script.getBytes(UTF_8)));
      // A login script may have printed half a line before these.
      for (String line = printed.readLine(); line != null; line = printed.readLine()) {
        if (!ticketSent && line.endsWith(SEND_JAR)) {
          send(out -> Files.copy(jar, out));
        } else if (!ticketSent && line.endsWith(SEND_TICKET)) {
          send(out -> out.write(ticket.toBytes()));
          ticketSent = true;
        } else {
          keep(line);
        }
      }
    } catch (IOException e) {
      keep(e.toString());
      disconnect();
    } finally {
      outputRead.complete(null);
    }
  }

  private interface Message {
    void writeTo(OutputStream out) throws IOException;
  }

  private void send(Message message) {
    try {
      message.writeTo(ssh.getOutputStream());
      ssh.getOutputStream().flush();
    } catch (IOException e) {
      // The far end has gone, or will at the end of its input, and prints why.
      LocalWorkers.endInput(ssh);
    }
  }

  private synchronized void keep(String line) {
    lastLines.add(line);
    if (lastLines.size() > LINES_KEPT) {
      lastLines.remove();
    }
  }

  /** Hosts may share a home folder, so the script never replaces a jar that another has open. */
  private String script(Path jar, LaunchOptions options) throws IOException {
    return WorkerScript.prepare(options)
        + """
        name=%1$s
        folder=${GOOSE_CLUSTER_HOME:-$HOME/.goose/cluster}
        (umask 077 && mkdir -p -- "$folder") || fail "Could not make $folder."
        case $(ls -ldL -- "$folder") in drwx--[-S]---*) [ -O "$folder" ] ;; *) false ;; esac ||
          fail "$folder must be yours, and closed to other users, since GOOSE runs code from it."
        jar=$folder/%2$s
        if [ ! -f "$jar" ]; then
          draft=$(mktemp "$folder/goose-worker.XXXXXX") || fail "Could not write in $folder."
          echo '%4$s'
          head -c %3$d >"$draft" && [ $(wc -c <"$draft") -eq %3$d ] &&
            { ln -- "$draft" "$jar" 2>/dev/null || [ -f "$jar" ] || mv -- "$draft" "$jar"; } ||
            { rm -f -- "$draft"; fail "Could not copy GOOSE to $folder."; }
          rm -f -- "$draft"
          (cd -- "$folder" && ls -t goose-worker-*.jar | tail -n +4 | xargs rm -f)
        fi
        touch -- "$jar"
        echo '%5$s'
        %6$s
        exit $?
        """
            .formatted(
                WorkerScript.quote(name),
                WorkerScript.quote(String.valueOf(jar.getFileName())),
                Files.size(jar),
                SEND_JAR,
                SEND_TICKET,
                WorkerScript.command(options));
  }
}
