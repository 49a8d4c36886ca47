package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.internal.code.SearchPath;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.value.Hasher;
import dev.goose.spi.NodeLostException;
import dev.goose.spi.RemoteExecutor;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The classes that one of the driver's loaders has, and how workers come by them. Thread-safe. */
final class ShippedClassPath {
  /** What workers with the same jars of their own are sent. */
  private record Shipment(
      String version, List<Messages.Jar> jars, Map<String, ShippedJar.Bytes> byHash) {}

  /** Reading a class path takes long, so each executor does it once for each loader. */
  private static final Map<RemoteExecutor, Map<ClassLoader, SoftReference<ShippedClassPath>>>
      KNOWN = new WeakHashMap<>();

  /** Writes and reads values of these classes. */
  final Codec codec;

  final UUID id = UUID.randomUUID();
  private final List<Path> entries;
  private final List<Path> sent;
  private final Map<Set<Long>, Shipment> shipments = new HashMap<>();
  private @Nullable Deque<ShippedJar> jars;

  private ShippedClassPath(ClassLoader loader, Predicate<Path> isSent) {
    codec = new Codec(loader);
    try {
      entries = SearchPath.of(loader);
      sent = entries.stream().filter(isSent).toList();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static synchronized ShippedClassPath of(RemoteExecutor executor, ClassLoader loader) {
    var byLoader = KNOWN.computeIfAbsent(executor, unused -> new WeakHashMap<>());
    SoftReference<ShippedClassPath> kept = byLoader.get(loader);
    ShippedClassPath known = kept == null ? null : kept.get();
    if (known == null) {
      known = new ShippedClassPath(loader, executor::isSentToWorkers);
      byLoader.put(loader, new SoftReference<>(known));
    }
    return known;
  }

  /** Gives a worker a program, and first the jars that it lacks. */
  void install(RemoteWorker worker, UUID program, byte[] source) throws NodeLostException {
    if (worker.description.sharesDisk()) {
      List<Messages.Jar> paths =
          entries.stream().map(path -> new Messages.Jar(path.toString(), List.of())).toList();
      worker.call(new Messages.Install(program, id.toString(), paths, source));
      return;
    }
    try {
      Shipment shipment = shipmentFor(worker.call(new Messages.ListOwnJars()));
      var install = new Messages.Install(program, shipment.version(), shipment.jars(), source);
      synchronized (worker.uploading) {
        List<String> lacking = worker.call(install);
        while (!lacking.isEmpty()) {
          upload(worker, shipment, lacking);
          lacking = worker.call(install);
        }
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Returns the class path for a worker whose own jars and their folders have some digests. */
  private synchronized Shipment shipmentFor(long[] own) throws IOException {
    Set<Long> digests = LongStream.of(own).boxed().collect(Collectors.toSet());
    Shipment known = shipments.get(digests);
    if (known != null) {
      return known;
    }
    Deque<Messages.Jar> listed = new ArrayDeque<>();
    Map<String, ShippedJar.Bytes> byHash = new HashMap<>();
    Hasher version = new Hasher();
    // A worker looks in its own jars last, so it can stand in only for a folder's last entry.
    Set<String> later = new HashSet<>();
    for (ShippedJar jar : jarsFromLast()) {
      List<String> borrowed = jar.borrowable(digests, folder -> !later.contains(folder));
      later.addAll(jar.folders());
      if (digests.contains(jar.whole.digest())) {
        listed.addFirst(Messages.Jar.ofWorker(jar.whole.digest()));
      } else {
        ShippedJar.Content content = jar.without(borrowed);
        listed.addFirst(new Messages.Jar(content.hash(), borrowed));
        byHash.put(content.hash(), content.bytes());
      }
      version.add(listed.getFirst().toString());
    }
    Shipment shipment = new Shipment(version.finish(), List.copyOf(listed), byHash);
    shipments.put(digests, shipment);
    return shipment;
  }

  /** Returns the entries as they were when a worker first needed them. */
  private Deque<ShippedJar> jarsFromLast() throws IOException {
    if (jars == null) {
      Deque<ShippedJar> read = new ArrayDeque<>();
      for (Path entry : sent) {
        Optional.ofNullable(ShippedJar.of(entry)).ifPresent(read::addFirst);
      }
      jars = read;
    }
    return jars;
  }

  private static void upload(RemoteWorker worker, Shipment shipment, List<String> hashes)
      throws IOException, NodeLostException {
    List<Messages.JarChunk> chunks = new ArrayList<>();
    int room = Messages.CHUNK;
    for (String hash : hashes) {
      try (InputStream in = Objects.requireNonNull(shipment.byHash().get(hash)).open()) {
        byte[] bytes;
        long offset = 0;
        do {
          bytes = in.readNBytes(Messages.CHUNK);
          if (bytes.length > room) {
            worker.call(new Messages.Upload(chunks));
            chunks = new ArrayList<>();
            room = Messages.CHUNK;
          }
          chunks.add(new Messages.JarChunk(worker.driver, hash, offset, bytes));
          room -= bytes.length;
          offset += bytes.length;
        } while (bytes.length == Messages.CHUNK);
      }
    }
    worker.call(new Messages.Upload(chunks));
  }

  private static GooseException unreadable(IOException cause) {
    return new GooseException("Could not read the class path, for the workers: " + cause, cause);
  }
}
