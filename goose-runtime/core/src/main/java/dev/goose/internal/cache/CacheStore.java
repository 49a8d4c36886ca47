package dev.goose.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.storage.DiskSpace;
import dev.goose.internal.value.Hasher;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * The folder of cached results. Any number of JVMs may share it with no lock: a file appears whole,
 * by a rename, and one that vanishes is a miss.
 *
 * <pre>
 * v1/entries/KEY   a result; its time of modification is that of its last use
 * v1/epochs/NAME   changes when a task is refreshed, and is never evicted
 * v1/notes/NAME    what earlier runs saw, to save time and to explain misses
 * v1/named/STEP/   the files that results were seen to name; never evicted
 * v1/versions/STEP/ the checksums of the values that a step has given; never evicted
 * v1/orders/NAME   the order that a set's keys first had; never evicted
 * v1/discards      why results that were computed are not here
 * v1/identity/ID   an empty file, by which a worker knows that it sees the driver's folder
 * v1/pledges/ID    what a pass that has not ended may have stored
 * v1/partial/      files being written
 * </pre>
 */
public final class CacheStore {
  public static final System.Logger LOG = System.getLogger("dev.goose");

  /** A partial file that has not grown for this long was left by a run that was killed. */
  private static final Duration ABANDONED = Duration.ofHours(1);

  /** The name under which all tasks are refreshed at once. */
  private static final String ALL = "*";

  private static final String UNREADABLE = "(unreadable)";

  /** The entries of one task. */
  public record Usage(String task, long entries, long bytes, Instant lastUsed) {
    private Usage plus(Usage other) {
      Instant latest = lastUsed.isAfter(other.lastUsed) ? lastUsed : other.lastUsed;
      return new Usage(task, entries + other.entries, bytes + other.bytes, latest);
    }
  }

  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private record Listed(Path file, long bytes, Instant used) {}

  private final Path root;
  private final Path entries;
  private final Path epochs;
  private final Path notes;
  private final Path discoveredFiles;
  private final Path versions;
  private final Path firstOrders;
  private final Path identity;
  private final Path partial;
  public final DiscardLog discards;
  public final Path pendingWrites;

  /** Names a store, and touches nothing yet. */
  public CacheStore(Path folder) {
    root = folder.toAbsolutePath().normalize().resolve("v1");
    entries = root.resolve("entries");
    epochs = root.resolve("epochs");
    notes = root.resolve("notes");
    discoveredFiles = root.resolve("named");
    versions = root.resolve("versions");
    firstOrders = root.resolve("orders");
    identity = root.resolve("identity");
    discards = new DiscardLog(root.resolve("discards"));
    partial = root.resolve("partial");
    pendingWrites = root.resolve("pledges");
  }

  /** Returns what each task has stored, in order of name. */
  public List<Usage> usage() throws IOException {
    Map<String, Usage> byTask = new TreeMap<>();
    for (Listed entry : list(entries)) {
      String task = taskOf(entry);
      byTask.merge(task, new Usage(task, 1, entry.bytes(), entry.used()), Usage::plus);
    }
    return List.copyOf(byTask.values());
  }

  /** Deletes every result, and returns how many there were. */
  public int clear() throws IOException {
    if (Files.notExists(root)) {
      return 0;
    }
    // A run that is under way may yet store results that rest on the notes which go here.
    open();
    newEpoch(ALL);
    for (Path folder : List.of(discoveredFiles, versions)) {
      for (Path step : filesIn(folder)) {
        delete(list(step));
        boolean unused = step.toFile().delete();
      }
    }
    delete(list(notes));
    delete(list(firstOrders));
    delete(list(partial));
    return delete(list(entries));
  }

  /**
   * Deletes the results of tasks, named simply or in full, and returns how many there were. The
   * results of all tasks downstream of them become misses too.
   */
  public int refresh(Collection<String> tasks) throws IOException {
    open();
    for (String task : tasks) {
      newEpoch(task);
    }
    List<Listed> theirs = new ArrayList<>();
    for (Listed entry : list(entries)) {
      String task = taskOf(entry);
      if (tasks.contains(task) || tasks.contains(task.substring(task.lastIndexOf('.') + 1))) {
        theirs.add(entry);
      }
    }
    return delete(theirs);
  }

  /** Makes the folders. Reading an entry runs code, so it refuses any that others can get at. */
  public void open() throws IOException {
    boolean posix = root.getFileSystem().supportedFileAttributeViews().contains("posix");
    Files.createDirectories(Objects.requireNonNull(root.getParent()));
    if (posix) {
      var ownerOnly = PosixFilePermissions.fromString("rwx------");
      Files.createDirectories(root, PosixFilePermissions.asFileAttribute(ownerOnly));
      PosixFileAttributes found = Files.readAttributes(root, PosixFileAttributes.class);
      Path probe = Files.createTempFile(root, "owner", null);
      boolean own = Files.getOwner(probe).equals(found.owner());
      Files.delete(probe);
      if (!own || !ownerOnly.containsAll(found.permissions())) {
        throw new IOException(
            root + " must belong to this user, and be closed to others (chmod 700)");
      }
    }
    for (Path folder :
        List.of(
            entries,
            epochs,
            notes,
            discoveredFiles,
            versions,
            firstOrders,
            identity,
            partial,
            pendingWrites)) {
      Files.createDirectories(folder);
    }
  }

  /** Returns a name that tells this store from any other at the same path on another machine. */
  public String identity() throws IOException {
    List<Path> names = filesIn(identity);
    Path name = names.isEmpty() ? Files.createFile(identity.resolve(randomName())) : names.get(0);
    return String.valueOf(name.getFileName());
  }

  boolean hasIdentity(String name) {
    return Files.exists(identity.resolve(name));
  }

  /** The folder is private, so a name need not be hard to guess. */
  public static String randomName() {
    return Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  Path firstOrder(String name) {
    return firstOrders.resolve(name);
  }

  Path versions(String step) {
    return versions.resolve(step);
  }

  boolean holds(Path path) {
    return path.normalize().startsWith(root);
  }

  Path discoveredFiles(String step) {
    return discoveredFiles.resolve(step);
  }

  public Path entry(String key) {
    return entries.resolve(key);
  }

  public void discard(String key, String reason) {
    try {
      if (Files.deleteIfExists(entry(key))) {
        discards.add(List.of(key), reason);
      }
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "Could not delete a cached result: " + e);
    }
  }

  /** Returns what changes whenever a task is refreshed by any of its names. */
  public String epoch(TaskId task) {
    return epoch(ALL) + epoch(task.name()) + epoch(task.qualifiedName());
  }

  private String epoch(String name) {
    try {
      return Hasher.of(epochs.resolve(Hasher.of(name)));
    } catch (NoSuchFileException e) {
      return "";
    } catch (IOException e) {
      throw new UnsureException("the record of its refreshes is unreadable: " + e);
    }
  }

  private void newEpoch(String name) throws IOException {
    write(
        epochs.resolve(Hasher.of(name)),
        out -> out.write(UUID.randomUUID().toString().getBytes(UTF_8)));
  }

  /** Returns a note, which is empty if it is missing or damaged. */
  public Map<String, String> note(String name) {
    return CheckedProperties.read(notes.resolve(Hasher.of(name)));
  }

  public void note(String name, Map<String, String> note) {
    try {
      write(notes.resolve(Hasher.of(name)), out -> CheckedProperties.write(out, note));
    } catch (IOException e) {
      LOG.log(System.Logger.Level.DEBUG, "Could not write a note in " + notes, e);
    }
  }

  /** Writes a file whole or not at all, and returns its size. */
  public long write(Path target, Content content) throws IOException {
    Path file = partial.resolve(randomName());
    try {
      try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
        content.writeTo(out);
      }
      long bytes = Files.size(file);
      Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
      return bytes;
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  /** Evicts the entries that were used longest ago, until the rest fit and the disk has room. */
  public void trim(long mostBytes) {
    try {
      Instant longAgo = Instant.now().minus(ABANDONED);
      delete(list(partial).stream().filter(file -> file.used().isBefore(longAgo)).toList());
      List<Listed> all = list(entries);
      long excess = all.stream().mapToLong(Listed::bytes).sum() - mostBytes;
      evict(all, excess, "it was evicted, to keep the cache within its limit");
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "Could not trim the cache in " + root + ": " + e);
    }
    makeRoom(shortfall());
  }

  /**
   * Evicts the entries that were used longest ago, up to some bytes, and returns if there were any.
   */
  public boolean makeRoom(long bytes) {
    try {
      return bytes > 0
          && evict(list(entries), bytes, "it was evicted, as the disk was nearly full");
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "Could not trim the cache in " + root + ": " + e);
      return false;
    }
  }

  long shortfall() {
    return DiskSpace.shortfall(root);
  }

  private boolean evict(List<Listed> all, long bytes, String reason) throws IOException {
    all.sort(Comparator.comparing(Listed::used));
    List<String> keys = new ArrayList<>();
    long left = bytes;
    for (Listed entry : all) {
      if (left > 0) {
        Files.deleteIfExists(entry.file());
        keys.add(String.valueOf(entry.file().getFileName()));
        left -= entry.bytes();
      }
    }
    discards.add(keys, reason);
    return !keys.isEmpty();
  }

  private static String taskOf(Listed entry) {
    try {
      return EntryFile.peek(entry.file()).task();
    } catch (IOException e) {
      return UNREADABLE;
    }
  }

  private static int delete(List<Listed> files) throws IOException {
    for (Listed listed : files) {
      Files.deleteIfExists(listed.file());
    }
    return files.size();
  }

  private static List<Listed> list(Path folder) throws IOException {
    List<Listed> found = new ArrayList<>();
    for (Path file : filesIn(folder)) {
      try {
        var attributes = Files.readAttributes(file, BasicFileAttributes.class);
        found.add(new Listed(file, attributes.size(), attributes.lastModifiedTime().toInstant()));
      } catch (NoSuchFileException e) {
        // Another run has just evicted it.
      }
    }
    return found;
  }

  public static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (UncheckedIOException e) {
      throw new IOException(e);
    }
  }
}
