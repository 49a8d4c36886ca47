package dev.goose.spi;

import dev.goose.GooseException;
import dev.goose.internal.code.SearchPath;
import dev.goose.internal.remote.worker.WorkerJar;
import dev.goose.internal.remote.worker.WorkerNode;
import dev.goose.plan.WorkerSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Makes a JVM a worker. It runs the jobs of any driver that reaches it, with that driver's own
 * classes, and holds their values until it is told to free them. Thread-safe.
 */
public final class WorkerService implements AutoCloseable {
  /**
   * What a worker offers, and where it keeps files.
   *
   * @param spec its name in reports, and its slots, memory, GPUs and labels
   * @param scratch the folder for its files and the drivers' jars
   * @param storageBudget the bytes that its files should stay under, or {@link Long#MAX_VALUE}
   * @param sharesDisk whether it sees its drivers' files at the same paths. If so, it is sent no
   *     jars, and makes files in each run's own scratch folder.
   * @param sharedPackages the packages, with those below them, whose classes tasks are to share
   *     with this JVM, as they must those of an engine that it is part of. Of all others but
   *     GOOSE's and the JDK's, each program gets its own copy.
   */
  public record Options(
      WorkerSpec spec,
      Path scratch,
      long storageBudget,
      boolean sharesDisk,
      List<String> sharedPackages) {
    /** Copies the list. */
    public Options {
      sharedPackages = List.copyOf(sharedPackages);
    }

    /** Shares no more packages than a worker must. */
    public Options(WorkerSpec spec, Path scratch, long storageBudget, boolean sharesDisk) {
      this(spec, scratch, storageBudget, sharesDisk, List.of());
    }
  }

  private final WorkerNode node;

  private WorkerService(WorkerNode node) {
    this.node = node;
  }

  /**
   * Starts to answer the requests that come by a transport. It wraps {@code System.out} and {@code
   * System.err}, so that what tasks print reaches their drivers.
   *
   * @throws GooseException if it cannot make a folder in its scratch space
   */
  public static WorkerService start(Transport transport, Options options) {
    WorkerNode node = new WorkerNode(transport, options);
    transport.serve(node::answer);
    return new WorkerService(node);
  }

  /**
   * Returns the value of {@code -cp} with which another JVM on this machine can run a main class,
   * until this JVM ends. Unlike {@code java.class.path}, it is right under Maven, a test runner or
   * Spring Boot's launcher.
   *
   * @throws GooseException if it cannot be read
   */
  public static String classPathOf(Class<?> main) {
    try {
      return SearchPath.of(main.getClassLoader()).stream()
          .map(Path::toString)
          .collect(Collectors.joining(File.pathSeparator));
    } catch (IOException e) {
      throw new GooseException("Could not read the class path, for the workers: " + e, e);
    }
  }

  /**
   * Returns one jar with all that a worker on another machine needs of this JVM's class path:
   * GOOSE's runtime, its libraries, and the jars that hold some more classes. The jar is named by
   * its content, and is made only if the folder lacks it. The folder keeps the three that were used
   * last.
   *
   * @param folder one that no other user can write to
   * @param transport the worker's main class, and a class of each library that it uses
   * @throws GooseException if it cannot be made
   */
  public static Path jarOf(Path folder, List<Class<?>> transport) {
    try {
      return WorkerJar.in(folder, transport);
    } catch (IOException e) {
      throw new GooseException("Could not make the workers' jar in " + folder + ": " + e, e);
    }
  }

  /**
   * Stops the tasks and frees the values of a node that has gone, if it was a driver. It returns at
   * once.
   */
  public void forget(String address) {
    node.forget(address);
  }

  /** Stops all tasks, and deletes all files but the kept jars. Close the transport first. */
  @Override
  public void close() {
    node.close();
  }
}
