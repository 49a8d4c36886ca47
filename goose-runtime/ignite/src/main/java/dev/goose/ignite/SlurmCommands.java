package dev.goose.ignite;

import static java.util.Objects.requireNonNullElse;

import dev.goose.GooseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Slurm's programs, for the jobs of one driver. Those share a name that no other job has. */
final class SlurmCommands {
  /**
   * The user's variables that would filter a listing or a cancellation, or change what a job is.
   */
  private static final Pattern MISLEADING =
      Pattern.compile("(SQUEUE|SCANCEL|SINFO)_.*|SBATCH_(ARRAY_INX|WAIT|CLUSTERS|MEM_PER_[CG]PU)");

  private static final Pattern SUBMITTED = Pattern.compile("(?m)^(\\d+)(;.*)?$");
  private static final Pattern NODE = Pattern.compile("(\\d+)\\+? (\\d+)\\+? (\\S+)");

  /** Older versions give the status of {@code wait}, and newer ones the code and the signal. */
  private static final Pattern JOB =
      Pattern.compile("(\\d+) +(\\w+) +(\\d+)(?::(\\d+))? +(\\S+) +(\\S+) *(.*)");

  private static final Pattern TIME = Pattern.compile("(?:(?:(\\d+)-)?(\\d+):)?(\\d+):(\\d+)");

  private static final int SIGNALLED = 128;

  /** A node of a partition. */
  record Host(int cores, long memory, String address) {}

  /**
   * A job as {@code squeue} lists it. The exit code is as a shell gives it, and a time is null if
   * there is no limit.
   */
  record Status(
      String state,
      int exitCode,
      @Nullable Duration limit,
      @Nullable Duration left,
      String reason) {
    boolean isPending() {
      return state.equals("PENDING");
    }

    /** Returns whether it is queued or has a node, and is not on its way out. */
    boolean isLive() {
      return Set.of("PENDING", "CONFIGURING", "RUNNING", "SUSPENDED", "STOPPED").contains(state);
    }
  }

  final String jobName = "goose-" + UUID.randomUUID();

  /** Returns a program's builder, without the variables that would mislead it. */
  static ProcessBuilder builder(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(MISLEADING.asMatchPredicate());
    return builder;
  }

  /** Returns a partition's nodes, and throws if it has none. */
  List<Host> hostsOf(String partition) {
    List<Host> hosts =
        run("sinfo", "--noheader", "--partition=" + partition, "--format=%c %m %o")
            .lines()
            .map(line -> NODE.matcher(line.strip()))
            .filter(Matcher::matches)
            .map(
                node ->
                    new Host(
                        Integer.parseInt(node.group(1)),
                        Long.parseLong(node.group(2)) << 20,
                        node.group(3)))
            .toList();
    if (hosts.isEmpty()) {
      throw new GooseException(
          "Slurm has no partition '%s' with nodes. It has %s."
              .formatted(partition, run("sinfo", "--noheader", "--format=%R").lines().toList()));
    }
    return hosts;
  }

  /** Queues a script, and returns the job's id. */
  String submit(List<String> options, String script) {
    List<String> command = new ArrayList<>(List.of("sbatch"));
    command.addAll(options);
    command.addAll(List.of("--parsable", "--job-name=" + jobName));
    String printed = Command.run(builder(command), script);
    Matcher id = SUBMITTED.matcher(printed);
    if (!id.find()) {
      throw new GooseException("sbatch gave no job's id, but printed: " + printed.strip());
    }
    return id.group(1);
  }

  /** Returns the jobs by id. Slurm lists those that have ended for some minutes, with no sacct. */
  Map<String, Status> list() {
    String fields = "--Format=JobID:24,State:24,exit_code:12,TimeLimit:20,TimeLeft:20,Reason:200";
    return parse(
        run("squeue", "--noheader", "--all", "--me", "--states=all", "--name=" + jobName, fields));
  }

  static Map<String, Status> parse(String listing) {
    Map<String, Status> jobs = new HashMap<>();
    for (String line : listing.lines().toList()) {
      Matcher job = JOB.matcher(line.strip());
      if (job.matches()) {
        long first = Long.parseLong(job.group(3));
        int code = (int) (job.group(4) == null ? first >> 8 & 0xff : first);
        int signal = job.group(4) == null ? (int) (first & 0x7f) : Integer.parseInt(job.group(4));
        jobs.put(
            job.group(1),
            new Status(
                job.group(2),
                signal > 0 ? SIGNALLED + signal : code,
                timeOf(job.group(5)),
                timeOf(job.group(6)),
                job.group(7)));
      }
    }
    return jobs;
  }

  /** Returns the ids of the listed jobs that are live, but for some that are wanted. */
  static List<String> straysIn(Map<String, Status> listed, List<String> wanted) {
    return listed.entrySet().stream()
        .filter(job -> job.getValue().isLive() && !wanted.contains(job.getKey()))
        .map(Map.Entry::getKey)
        .toList();
  }

  void cancel(String job) {
    run("scancel", job);
  }

  /** Reads {@code [[days-]hours:]minutes:seconds}. Any other text, as UNLIMITED, gives null. */
  private static @Nullable Duration timeOf(String text) {
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      return null;
    }
    IntToLongFunction part = group -> Long.parseLong(requireNonNullElse(time.group(group), "0"));
    return Duration.ofDays(part.applyAsLong(1))
        .plusHours(part.applyAsLong(2))
        .plusMinutes(part.applyAsLong(3))
        .plusSeconds(part.applyAsLong(4));
  }

  private static String run(String... command) {
    return Command.run(builder(List.of(command)), "");
  }
}
