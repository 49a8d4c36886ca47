package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.annotations.DataFile;
import dev.goose.ignite.Messages.Blob;
import dev.goose.ignite.Messages.Parcel;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.codec.Encoded;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.ScratchFile;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.store.Handle;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values that one node holds for one run, which it gives to any node that asks. Thread-safe.
 */
final class Depot {
  /** A value's handle, and the name to blame if it cannot travel. */
  private record Entry(Object handle, String name) {}

  /** A blob of a value that has not all gone, and what keeps its file alive until it has. */
  private record Outgoing(long value, long length, Source source, Lease lease) {}

  private interface Source {
    byte[] read(long offset, int length) throws IOException;
  }

  private final Codec codec;
  private final ScratchSpace scratch;
  private final Map<Long, Entry> entries = new ConcurrentHashMap<>();
  private final Map<Long, Outgoing> outgoing = new ConcurrentHashMap<>();
  private final AtomicLong tickets = new AtomicLong();

  Depot(Codec codec, ScratchSpace scratch) {
    this.codec = codec;
    this.scratch = scratch;
  }

  /** Says that a named value cannot travel, and why. */
  static GooseException cannotTravel(String name, CodecException cause) {
    return new GooseException(
        "The value of '%s' cannot travel between machines: %s. Pass plain data, or make it a @Resource."
            .formatted(name, cause.getMessage()),
        cause);
  }

  static GooseException cannotRead(String name, IOException cause) {
    return new GooseException("Could not read a file of '" + name + "': " + cause, cause);
  }

  /**
   * Returns a data file and its side files and folders, in the order of their paths within its
   * folder.
   */
  static Map<String, Path> contentsOf(DataFile file) throws IOException {
    if (!(file instanceof ScratchFile)) {
      if (Files.isDirectory(file.path())) {
        throw new IOException(file.path() + " is a folder that no task made");
      }
      // It has no folder of its own, and its neighbours are none of the run's business.
      return Map.of(String.valueOf(file.path().getFileName()), file.path());
    }
    Path folder = Objects.requireNonNull(file.path().getParent());
    Map<String, Path> contents = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      paths
          .skip(1)
          .filter(path -> Files.isRegularFile(path) || Files.isDirectory(path))
          .forEach(
              path ->
                  contents.put(
                      folder.relativize(path).toString().replace(File.separatorChar, '/'), path));
    }
    return contents;
  }

  /** Answers a request to a run's depot, which has nothing if the run is closed. */
  static Object serve(@Nullable Depot depot, Messages.Download<?> request) {
    if (request instanceof Messages.Chunk chunk) {
      return depot == null ? new byte[0] : depot.chunk(chunk.ticket(), chunk.offset());
    }
    return depot == null ? List.of() : depot.pack(((Messages.Fetch) request).ids());
  }

  /** Keeps a value, taking over the caller's hold on it. */
  void put(long id, Object handle, String name) {
    if (entries.putIfAbsent(id, new Entry(handle, name)) != null) {
      Handle.release(handle);
    }
  }

  boolean has(long id) {
    return entries.containsKey(id);
  }

  /** Returns a value's handle with a new hold for the caller, or null if it is not here. */
  @Nullable Object take(long id) {
    Entry entry = retained(id);
    return entry == null ? null : entry.handle();
  }

  /** Frees values, and what is left of transfers of them that were given up. */
  void free(List<Long> ids) {
    for (long id : ids) {
      Entry entry = entries.remove(id);
      Handle.release(entry == null ? null : entry.handle());
    }
    outgoing.forEach(
        (ticket, blob) -> {
          if (!has(blob.value())) {
            finish(ticket);
          }
        });
  }

  /** Returns parcels of as many values as make a message, up to one that is not here. */
  List<Parcel> pack(List<Long> ids) {
    List<Parcel> parcels = new ArrayList<>();
    Packing packing = new Packing();
    for (long id : ids) {
      Entry entry = packing.room > 0 ? retained(id) : null;
      if (entry == null) {
        break;
      }
      parcels.add(packing.pack(id, entry));
    }
    return parcels;
  }

  private byte[] chunk(long ticket, long offset) {
    Outgoing blob = outgoing.get(ticket);
    try {
      if (blob == null) {
        return new byte[0];
      }
      int length = (int) Math.min(Messages.CHUNK, blob.length() - offset);
      byte[] bytes = blob.source().read(offset, length);
      if (offset + length == blob.length()) {
        finish(ticket);
      }
      return bytes;
    } catch (IOException e) {
      if (outgoing.containsKey(ticket)) {
        throw new GooseException("Could not read a file that was being sent: " + e, e);
      }
      return new byte[0]; // It was freed meanwhile.
    }
  }

  private void finish(long ticket) {
    Outgoing blob = outgoing.remove(ticket);
    if (blob != null) {
      blob.lease().release();
    }
  }

  private @Nullable Entry retained(long id) {
    return entries.computeIfPresent(
        id,
        (same, entry) -> {
          Handle.retain(entry.handle());
          return entry;
        });
  }

  private static byte[] read(Path file, long offset, int length) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      byte[] bytes = new byte[length];
      in.seek(offset);
      in.readFully(bytes);
      return bytes;
    }
  }

  /** The making of one message. What does not fit is left to be asked for. */
  private final class Packing {
    private int room = Messages.CHUNK;

    /** Packs a value, and gives up the caller's hold on it. */
    Parcel pack(long id, Entry entry) {
      List<ScratchFile> saved = new ArrayList<>();
      try {
        Encoded encoded =
            codec.encode(
                Handle.valueOf(entry.handle()),
                name -> {
                  saved.add(scratch.create(name, entry.name(), List.of()));
                  return saved.get(saved.size() - 1);
                });
        saved.forEach(ScratchFile::measure);
        List<Lease> held = new ArrayList<>(saved);
        Lease own = Handle.leaseOf(entry.handle());
        if (own != null) {
          held.add(own);
        }
        byte[] bytes = encoded.bytes();
        Source value = (from, length) -> Arrays.copyOfRange(bytes, (int) from, (int) from + length);
        Blob head = blob(id, entry.name(), bytes.length, value, List.of());
        List<Messages.Folder> folders = new ArrayList<>();
        for (DataFile file : encoded.files()) {
          folders.add(folder(id, file, held));
        }
        return new Parcel(id, head, folders);
      } catch (CodecException e) {
        throw cannotTravel(entry.name(), e);
      } catch (IOException e) {
        throw cannotRead(entry.name(), e);
      } finally {
        saved.forEach(Lease::release);
        Handle.release(entry.handle());
      }
    }

    private Messages.Folder folder(long id, DataFile file, List<Lease> held) throws IOException {
      String name = String.valueOf(file.path().getFileName());
      var folder =
          new Messages.Folder(name, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (Map.Entry<String, Path> each : contentsOf(file).entrySet()) {
        Path path = each.getValue();
        if (Files.isDirectory(path)) {
          folder.folders().add(each.getKey());
        } else {
          Source source = (from, length) -> read(path, from, length);
          folder.files().add(blob(id, each.getKey(), Files.size(path), source, held));
          if (Files.isExecutable(path)) {
            folder.executable().add(each.getKey());
          }
        }
      }
      return folder;
    }

    private Blob blob(long id, String name, long length, Source source, List<Lease> held)
        throws IOException {
      byte[] head = source.read(0, (int) Math.min(room, length));
      room -= head.length;
      long ticket = tickets.incrementAndGet();
      if (head.length < length) {
        outgoing.put(ticket, new Outgoing(id, length, source, Lease.over(held)));
      }
      return new Blob(name, length, head, ticket);
    }
  }
}
