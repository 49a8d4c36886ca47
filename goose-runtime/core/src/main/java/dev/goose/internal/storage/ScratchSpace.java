package dev.goose.internal.storage;

import dev.goose.annotations.DataFile;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.report.StoredFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** The files of one run on one worker. Nothing is made on disk until a task asks. Thread-safe. */
public final class ScratchSpace implements AutoCloseable {
  private static final String SPILL = "spilled values";

  private final StorageOptions options;
  private final String worker;
  private final DoubleSupplier clock;
  private final List<ScratchFile> files = new ArrayList<>();
  private final Set<ScratchFile> delivered = new HashSet<>();
  private @Nullable RunFolder folder;
  private @Nullable Path outputs;
  private final Set<ScratchFile> spillFiles = new HashSet<>();

  /** How many outputs need the spill files after the run has closed. */
  private int keepers;

  private long bytes;
  private boolean overBudget;
  private boolean closed;

  /**
   * Opens a space, and clears away those of runs that were killed.
   *
   * @param clock the seconds since the run began
   */
  public ScratchSpace(StorageOptions options, String worker, DoubleSupplier clock) {
    this.options = options;
    this.worker = worker;
    this.clock = clock;
    if (Files.isDirectory(options.scratch())) {
      RunFolder.sweep(options.scratch());
    }
  }

  /** Creates an empty file, whose one holder is the caller. */
  public synchronized ScratchFile create(String name, String task, List<Object> keys) {
    if (closed) {
      throw new IllegalStateException("The run has ended, so '" + task + "' can make no files");
    }
    checkName(name);
    return newFile(name, task, keys);
  }

  /** Creates an empty file for some of a task's values, whose one holder is the caller. */
  public synchronized ScratchFile createSpillFile(String task) {
    if (closed && keepers == 0) {
      throw new UncheckedIOException(new ClosedChannelException());
    }
    ScratchFile file = newFile(SPILL, task, List.of());
    spillFiles.add(file);
    return file;
  }

  /** Keeps the spill files when this closes, until the action that it returns has been run. */
  public synchronized Runnable keepSpillFiles() {
    keepers++;
    return () -> {
      synchronized (this) {
        if (--keepers == 0 && closed) {
          deleteAll();
        }
      }
    };
  }

  private ScratchFile newFile(String name, String task, List<Object> keys) {
    try {
      if (folder == null) {
        folder = RunFolder.create(options.scratch());
      }
      Path own = Files.createDirectory(folder.path().resolve(Integer.toString(files.size())));
      ScratchFile file = new ScratchFile(this, Files.createFile(own.resolve(name)), task, keys);
      files.add(file);
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException("Could not create '" + name + "' in " + options.scratch(), e);
    }
  }

  /**
   * Returns a lease on the files that a task's result holds, or null if it holds none.
   *
   * @param within everything that the task could have put in it
   * @param requested whether the caller is to get it, by when its files will have moved
   * @throws IllegalArgumentException if it holds the path of a file without the file
   */
  public @Nullable Lease claim(@Nullable Object result, List<Lease> within, boolean requested) {
    List<Lease> held = search().leases(result, within, requested);
    return held.isEmpty() ? null : Lease.over(held);
  }

  /** As {@link #claim}, but returns the leases themselves, and adds no holder. */
  public List<Lease> leasesIn(@Nullable Object result, List<Lease> within) {
    return search().leases(result, within, false);
  }

  /** Returns the data files that a table reads. */
  public List<DataFile> dataFilesIn(Deferred table) {
    List<DataFile> found = new ArrayList<>();
    for (Object source : table.sources()) {
      if ((source instanceof Path path ? fileAt(path) : source) instanceof DataFile file) {
        found.add(file);
      }
    }
    return found;
  }

  /** Returns the paths of other files that a value holds, unless it cannot all be looked into. */
  public Optional<Set<Path>> pathsIn(@Nullable Object value) {
    return search().otherPaths(value);
  }

  private synchronized FileSearch search() {
    return new FileSearch(this, folder == null ? null : folder.path());
  }

  /** Moves every file under a lease out of scratch space, for the caller to keep. */
  public void deliver(Lease lease) {
    Set<Lease> seen = new HashSet<>();
    Deque<Lease> pending = new ArrayDeque<>(List.of(lease));
    try {
      while (!pending.isEmpty()) {
        Lease next = pending.pop();
        if (next instanceof ScratchFile file) {
          deliver(file);
        } else if (seen.add(next)) {
          next.delivered();
          pending.addAll(next.parts());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Could not move an output to " + options.outputs(), e);
    }
  }

  /** Returns whether the caller has changed or moved a delivered file. It tells of each once. */
  public synchronized boolean forgetTouchedOutputs() {
    return delivered.removeIf(ScratchFile::wasTouched);
  }

  /** Returns the name of the worker whose space this is. */
  public String worker() {
    return worker;
  }

  /** Returns the bytes of the finished files that are in scratch space now. */
  public synchronized long bytes() {
    return bytes;
  }

  /** Returns every file so far; those that still exist are given as lasting until {@code end}. */
  public synchronized List<StoredFile> files(double end) {
    List<StoredFile> all = new ArrayList<>();
    files.forEach(file -> all.add(file.describe(worker, end)));
    return all;
  }

  /** Returns whether the files have ever passed the budget. */
  public synchronized boolean passedBudget() {
    return overBudget;
  }

  /** Deletes every file that was not delivered. */
  @Override
  public synchronized void close() {
    if (!closed && keepers == 0) {
      deleteAll();
    } else if (!closed) {
      files.stream().filter(file -> !spillFiles.contains(file)).forEach(ScratchFile::delete);
    }
    closed = true;
  }

  private void deleteAll() {
    if (folder != null) {
      folder.delete();
      files.forEach(ScratchFile::gone);
    }
  }

  /** Returns the file in whose own folder a path lies, if there is one. */
  synchronized @Nullable ScratchFile fileAt(Path path) {
    Path normal = path.toAbsolutePath().normalize();
    if (folder == null || !normal.startsWith(folder.path())) {
      return null;
    }
    String own = folder.path().relativize(normal).getName(0).toString();
    return own.matches("[0-9]{1,9}") && Integer.parseInt(own) < files.size()
        ? files.get(Integer.parseInt(own))
        : null;
  }

  /** Returns the seconds since the run began. */
  public double now() {
    return clock.getAsDouble();
  }

  /** Returns where files go, and how long they stay. */
  public StorageOptions options() {
    return options;
  }

  synchronized void account(long change) {
    bytes += change;
    if (bytes > options.budget() && !overBudget) {
      overBudget = true;
      String message =
          "The storage budget of %s cannot be met: %s of files are needed at once. The run goes on,"
              + " starting one producer at a time while it is over.";
      System.getLogger("dev.goose")
          .log(
              System.Logger.Level.WARNING,
              message.formatted(
                  Quantities.formatBytes((double) options.budget()),
                  Quantities.formatBytes((double) bytes)));
    }
  }

  private synchronized void deliver(ScratchFile file) throws IOException {
    file.deliver(outputFolder());
    delivered.add(file);
  }

  private Path outputFolder() throws IOException {
    if (outputs == null) {
      outputs = Files.createTempDirectory(Files.createDirectories(options.outputs()), "run-");
    }
    return outputs;
  }

  private static void checkName(String name) {
    boolean plain;
    try {
      plain = name.equals(String.valueOf(Path.of(name).getFileName()));
    } catch (InvalidPathException e) {
      plain = false;
    }
    if (!plain || name.isBlank() || name.equals(".") || name.equals("..")) {
      throw new IllegalArgumentException(
          "'" + name + "' is not a plain file name, such as \"prices.csv\"");
    }
  }
}
