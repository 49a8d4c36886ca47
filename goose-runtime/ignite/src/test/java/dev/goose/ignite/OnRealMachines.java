package dev.goose.ignite;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Runs each test in a second JVM, which is in a private network with Slurm and sshd. Its working
 * directory and GOOSE's folder have names that a shell or sbatch would act on. That JVM serves all
 * such tests, and ends with this one.
 */
final class OnRealMachines implements InvocationInterceptor {
  /** If a shell ever reads this as code, it makes a file named "injected". */
  static final String AWKWARD = "-a b'c\"d $(cd ..; touch injected) `touch injected` %j \\n\ne*";

  /** Makes a worker start sooner, since these tests run little code. */
  static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  private static final Path OUTPUT = Path.of("target", "machines.log").toAbsolutePath();
  private static final String PATH = System.getenv("PATH") + ":/usr/sbin:/sbin";
  private static final String UNSHARE =
      "unshare --net --mount --uts --pid --mount-proc --kill-child";
  private static final String PASSED = "passed";
  private static final String FAILED = "failed";

  private static Process jvm;

  /** Runs each test that is named on standard input, and answers on standard output. */
  public static void main(String[] args) throws Exception {
    PrintStream answers = System.out;
    System.setOut(System.err);
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String[] names = line.split(" ", -1);
      Class<?> type = Class.forName(names[0]);
      try {
        type.getDeclaredMethod(names[1]).invoke(type.getDeclaredConstructor().newInstance());
        answers.println(PASSED);
      } catch (InvocationTargetException e) {
        e.getCause().printStackTrace();
        answers.println(FAILED);
      }
    }
    System.exit(0);
  }

  /** Returns what a program prints. */
  static String run(String... command) {
    return Command.run(new ProcessBuilder(command), "").strip();
  }

  static void await(String what, BooleanSupplier condition) {
    assertWithMessage(what).that(Polling.until(condition, Duration.ofMinutes(2))).isTrue();
  }

  static void assertNothingWasInjected() {
    assertWithMessage("files that a shell made from a name")
        .that(
            run(
                "find",
                "..",
                "/run/far home",
                "/run/slurm",
                "-ignore_readdir_race",
                "-name",
                "injected"))
        .isEmpty();
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> test,
      ExtensionContext unused)
      throws Exception {
    invocation.skip();
    boolean running = jvm != null && jvm.isAlive();
    int before = running ? (int) Files.size(OUTPUT) : 0;
    if (!running) {
      start();
    }
    String request = test.getTargetClass().getName() + " " + test.getExecutable().getName() + "\n";
    jvm.outputWriter(UTF_8).append(request).flush();
    // The JVM itself may print a warning there.
    Stream<String> answers =
        jvm.inputReader(UTF_8).lines().filter(Set.of(PASSED, FAILED)::contains);
    CompletableFuture<String> answer =
        CompletableFuture.supplyAsync(
            () -> answers.findFirst().orElse("ended"), Command::inBackground);
    String outcome = answer.completeOnTimeout("timed out", 4, MINUTES).join();
    if (!outcome.equals(PASSED)) {
      jvm.destroyForcibly().waitFor(); // The next test must not meet what this one has left.
    }
    byte[] printed = Files.readAllBytes(OUTPUT);
    assertWithMessage("%s", new String(printed, before, printed.length - before, UTF_8))
        .that(outcome)
        .isEqualTo(PASSED);
  }

  private static void start() throws Exception {
    boolean possible = isPossible();
    String advice =
        "This needs Linux, root, and: apt-get install slurmctld slurmd slurm-client munge openssh-server iproute2";
    assumeTrue(possible || System.getenv("CI") != null, advice);
    assertWithMessage(advice).that(possible).isTrue();
    List<String> command = new ArrayList<>(List.of(UNSHARE.split(" ", -1)));
    command.add("sh");
    command.add(Path.of(OnRealMachines.class.getResource("slurm-and-ssh.sh").toURI()).toString());
    command.add("/run/work/" + AWKWARD);
    command.addAll(java(OnRealMachines.class));
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(OUTPUT.toFile());
    builder.environment().put("PATH", PATH);
    builder.environment().put("GOOSE_CLUSTER_HOME", "/run/slurm/" + AWKWARD);
    jvm = builder.start();
  }

  /** Returns the command that runs a driver's main class. */
  static List<String> java(Class<?> main) {
    List<String> command = new ArrayList<>(List.of(JvmFlags.tool("java"), QUICK_START));
    command.addAll(JvmFlags.required());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    return command;
  }

  private static boolean isPossible() throws InterruptedException {
    String check =
        "for each in slurmctld slurmd sbatch munged sshd ssh ip; do command -v $each || exit; done; "
            + UNSHARE
            + " ip link add type veth";
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", check)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("PATH", PATH);
    try {
      return builder.start().waitFor() == 0;
    } catch (IOException noShell) {
      return false;
    }
  }
}
