package dev.goose.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.internal.http.Messages;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The {@code goose} command. A subcommand reports a fault by throwing: the message becomes one line
 * on standard error, and the exit code is 1, or 2 for a mistake in the arguments.
 */
@Command(
    name = "goose",
    description = "Plans data pipelines, and keeps the history of their costs.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false)
public final class Main {
  private static final List<Class<?>> SUBCOMMANDS =
      List.of(
          OptimiseCommand.class,
          RecommendCommand.class,
          ServeCommand.class,
          StatsCommand.class,
          ViewCommand.class,
          WorkerCommand.class,
          CacheCommand.class);

  private Main() {}

  /** Runs the command and exits. */
  public static void main(String[] args) {
    PrintWriter out =
        new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, UTF_8)));
    PrintWriter err = new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true);
    int code = run(out, err, args);
    if (code == ExitCode.OK && System.out.checkError()) {
      code = fail(err, "the output could not be written");
    }
    System.exit(code);
  }

  /** Runs the command, and returns its exit code. */
  static int run(PrintWriter out, PrintWriter err, String... args) {
    try {
      return commandLine(args)
          .setOut(out)
          .setErr(err)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setExpandAtFiles(false)
          .setParameterExceptionHandler((e, unused) -> misuse(err, e))
          .setExecutionExceptionHandler((e, command, parsed) -> fail(err, describe(e)))
          .execute(args);
    } catch (OutOfMemoryError e) {
      return fail(err, describe(e));
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Describing every subcommand takes as long as a small job, so only one that is named is. */
  private static CommandLine commandLine(String... args) {
    CommandLine goose = new CommandLine(new Main());
    for (Class<?> subcommand : SUBCOMMANDS) {
      if (args.length > 0 && subcommand.getAnnotation(Command.class).name().equals(args[0])) {
        return goose.addSubcommand(subcommand);
      }
    }
    SUBCOMMANDS.forEach(goose::addSubcommand);
    return goose;
  }

  /** Returns what went wrong, in words for the user. */
  static String describe(Throwable fault) {
    if (fault instanceof UncheckedIOException unchecked) {
      return describe(Objects.requireNonNull(unchecked.getCause()));
    } else if (fault instanceof NoSuchFileException missing) {
      return missing.getFile() + ": there is no such file";
    } else if (fault instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission is denied";
    } else if (fault instanceof FileAlreadyExistsException existing) {
      return existing.getFile() + ": a file of that name is in the way";
    } else if (fault instanceof OutOfMemoryError) {
      return "out of memory; give Java more, as in java -Xmx8g -jar goose.jar";
    }
    boolean explained =
        fault instanceof IOException
            || fault instanceof IllegalArgumentException
            || fault instanceof IllegalStateException
            || fault.getClass().getName().startsWith("dev.goose.");
    return explained && fault.getMessage() != null ? fault.getMessage() : fault.toString();
  }

  /** Prints a fault as one line, and returns the exit code for it. */
  static int fail(PrintWriter err, String message) {
    say(err, message);
    return ExitCode.SOFTWARE;
  }

  /** Prints a fault or a warning as one line. */
  static void say(PrintWriter err, String message) {
    err.println("goose: " + oneLine(Messages.brief(StoreOption.withoutPasswords(message))));
  }

  /** Returns text from a file without the control characters that a terminal would obey. */
  static String oneLine(String text) {
    return text.replaceAll("\\p{Cc}[\\s\\p{Cc}]*", " ");
  }

  private static int misuse(PrintWriter err, ParameterException e) {
    String hint = "See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.";
    if (e instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      hint = "Did you mean " + unmatched.getSuggestions().get(0) + "?";
    }
    say(err, e.getMessage() + ". " + hint);
    return ExitCode.USAGE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"goose " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
