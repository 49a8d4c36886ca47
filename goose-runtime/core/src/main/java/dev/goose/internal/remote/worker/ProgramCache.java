package dev.goose.internal.remote.worker;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.goose.GooseException;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.program.Program;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.LruCache;
import dev.goose.internal.value.Hasher;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The programs that a worker ran last, with their class loaders and jars. A loader is closed, and
 * the jars that no other has are left to the {@link JarStore}, once no program or run holds it.
 * Thread-safe.
 */
final class ProgramCache {
  static final int MOST_PROGRAMS = 16;

  /** A program, and the version of the user's code that it is of. */
  record Installed(Program program, Code code, Messages.Install request) {
    /** Gives up one hold on the code. */
    void release() {
      code.letGo();
    }
  }

  private final Path folder;
  private final @Nullable JarStore store;
  private final List<String> sharedPackages;
  private final Map<String, Code> versions = new HashMap<>();
  private final LruCache<UUID, Installed> programs =
      new LruCache<>(MOST_PROGRAMS, each -> 1, Installed::release);

  /**
   * Keeps the jars that are in use in a folder.
   *
   * @param store has them for longer. With none, the driver's are read where they are.
   */
  ProgramCache(Path folder, @Nullable JarStore store, List<String> sharedPackages) {
    this.sharedPackages = sharedPackages;
    this.folder = folder;
    this.store = store;
  }

  /** Keeps a program, unless it returns the hashes of jars that must be sent first. */
  synchronized List<String> install(Messages.Install wanted) {
    List<String> lacking =
        wanted.jars().stream()
            .filter(jar -> !jar.isWorkers())
            .map(Messages.Jar::name)
            .distinct()
            .filter(jar -> !obtain(jar))
            .toList();
    if (lacking.isEmpty()) {
      programs.get(wanted.program(), unused -> compile(wanted));
    }
    return lacking;
  }

  /** Returns a program with a hold for the caller, or null if it is not here. */
  synchronized @Nullable Installed take(UUID program) {
    Installed found = programs.find(program);
    if (found != null) {
      found.code().retain();
    }
    return found;
  }

  /**
   * Trades a hold on a program for one on the same in a new class loader, whose static fields no
   * task has touched.
   */
  synchronized Installed reload(Installed used) {
    Messages.Install request = used.request();
    try {
      versions.remove(request.version());
      Installed fresh = compile(request);
      programs.forget(request.program());
      programs.get(request.program(), unused -> fresh).code().retain();
      return fresh;
    } finally {
      used.release();
    }
  }

  /** Takes the next bytes of a jar. A chunk that is not full is the last. */
  void receive(Messages.JarChunk chunk) {
    Path jar = pathOf(chunk.hash());
    Path part = partOf(chunk.driver());
    try {
      if (chunk.offset() == 0) {
        Files.deleteIfExists(part);
      }
      Files.write(part, chunk.bytes(), CREATE, APPEND);
      if (chunk.bytes().length == Messages.CHUNK) {
        return;
      }
      if (!Hasher.of(part).equals(chunk.hash())) {
        throw new GooseException(
            "A jar on the class path has changed since the driver started; restart it");
      }
      Objects.requireNonNull(store).keep(chunk.hash(), part);
      Files.move(part, jar, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new GooseException("A worker could not keep a jar in " + folder + ": " + e, e);
    }
  }

  /** Deletes what a driver that has gone had sent of its last jar. */
  void forget(String driver) {
    delete(partOf(driver));
  }

  private boolean obtain(String jar) {
    return store == null || Files.exists(pathOf(jar)) || store.copy(jar, pathOf(jar));
  }

  private Installed compile(Messages.Install wanted) {
    Code code = versions.get(wanted.version());
    if (code == null) {
      code = new Code(wanted.version(), wanted.jars());
      versions.put(wanted.version(), code);
    } else {
      code.retain();
    }
    try {
      var source = (Pass.Source) Objects.requireNonNull(code.codec.decode(wanted.source()));
      return new Installed(source.compile(), code, wanted);
    } catch (CodecException | LinkageError e) {
      code.letGo();
      throw new GooseException("A worker could not load the pipeline: " + e.getMessage(), e);
    }
  }

  private Path partOf(String driver) {
    return folder.resolve(Hasher.of(driver) + ".part");
  }

  private Path pathOf(String jar) {
    if (store == null) {
      return Path.of(jar);
    } else if (!jar.matches("[0-9a-f]{64}")) {
      throw new IllegalArgumentException("'" + jar + "' is not the hash of a jar");
    }
    return folder.resolve(jar + ".jar");
  }

  private static void delete(Path path) {
    File file = path.toFile();
    if (!file.delete() && file.exists()) {
      Peers.LOG.log(System.Logger.Level.WARNING, "Could not delete " + file);
    }
  }

  /** A version of the user's code. */
  final class Code extends Lease {
    final UserLoader loader;
    final Codec codec;
    final WorkerStatics statics;

    private final String version;
    private final List<String> jars;

    private Code(String version, List<Messages.Jar> jars) {
      super(List.of());
      this.version = version;
      this.jars = jars.stream().filter(jar -> !jar.isWorkers()).map(Messages.Jar::name).toList();
      loader =
          UserLoader.open(
              jars,
              jar -> jar.isWorkers() ? OwnJars.get().pathOf(jar.digest()) : pathOf(jar.name()),
              sharedPackages);
      codec = new Codec(loader);
      statics = new WorkerStatics(loader, codec);
    }

    private void letGo() {
      synchronized (ProgramCache.this) {
        release();
      }
    }

    @Override
    protected void free() {
      versions.remove(version, this);
      try {
        loader.close();
      } catch (IOException e) {
        Peers.LOG.log(System.Logger.Level.WARNING, "Could not close a jar: " + e);
      }
      if (store != null) {
        Set<String> unused = new HashSet<>(jars);
        versions.values().forEach(other -> other.jars.forEach(unused::remove));
        unused.forEach(jar -> delete(pathOf(jar)));
      }
    }
  }
}
