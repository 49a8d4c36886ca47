package dev.goose.ignite;

import dev.goose.annotations.DataFile;
import dev.goose.codec.Codec;
import dev.goose.codec.CodecException;
import dev.goose.codec.Encoded;
import dev.goose.ignite.Messages.Blob;
import dev.goose.ignite.Messages.Parcel;
import dev.goose.schedule.Handle;
import dev.goose.storage.Lease;
import dev.goose.storage.ScratchFile;
import dev.goose.storage.ScratchSpace;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The values that one node holds for one run, which it gives to any node that asks. Thread-safe.
 */
final class Depot {
  /** A value's handle, and the name to blame if it cannot travel. */
  private record Entry(Object handle, String name) {}

  /** The rest of a blob, and what to do once it has all gone. */
  private record Outgoing(long length, Source source, Runnable done) {}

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
  static IllegalStateException cannotTravel(String name, CodecException cause) {
    return new IllegalStateException(
        "The value of '%s' cannot travel between machines: %s. Pass plain data, or make it a @Resource."
            .formatted(name, cause.getMessage()),
        cause);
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

  void free(List<Long> ids) {
    for (long id : ids) {
      Entry entry = entries.remove(id);
      Handle.release(entry == null ? null : entry.handle());
    }
  }

  /** Returns parcels of the first few values, or none if one of them is not here. */
  List<Parcel> pack(List<Long> ids) {
    List<Parcel> parcels = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < ids.size() && bytes < Messages.CHUNK; i++) {
      Entry entry = retained(ids.get(i));
      if (entry == null) {
        return List.of();
      }
      Parcel parcel = pack(entry);
      parcels.add(parcel);
      bytes += parcel.value().length() + parcel.files().stream().mapToLong(Blob::length).sum();
    }
    return parcels;
  }

  byte[] chunk(long ticket, long offset) {
    Outgoing blob = outgoing.get(ticket);
    if (blob == null) {
      throw new IllegalStateException("A transfer was asked for after it had ended");
    }
    byte[] bytes = read(blob, offset);
    if (offset + bytes.length == blob.length()) {
      outgoing.remove(ticket);
    }
    return bytes;
  }

  private @Nullable Entry retained(long id) {
    return entries.computeIfPresent(
        id,
        (same, entry) -> {
          Handle.retain(entry.handle());
          return entry;
        });
  }

  private Parcel pack(Entry entry) {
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
      List<Blob> files = new ArrayList<>();
      for (DataFile file : encoded.files()) {
        files.add(blobOf(file.path(), Lease.over(held)));
      }
      byte[] bytes = encoded.bytes();
      Source source =
          (offset, length) -> Arrays.copyOfRange(bytes, (int) offset, (int) offset + length);
      return new Parcel(blob(entry.name(), new Outgoing(bytes.length, source, () -> {})), files);
    } catch (CodecException e) {
      throw cannotTravel(entry.name(), e);
    } catch (IOException e) {
      throw new UncheckedIOException("Could not read a file of '" + entry.name() + "'", e);
    } finally {
      saved.forEach(Lease::release);
      Handle.release(entry.handle());
    }
  }

  private Blob blobOf(Path file, Lease lease) throws IOException {
    Source source =
        (offset, length) -> {
          try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            byte[] bytes = new byte[length];
            in.seek(offset);
            in.readFully(bytes);
            return bytes;
          }
        };
    return blob(
        String.valueOf(file.getFileName()), new Outgoing(Files.size(file), source, lease::release));
  }

  private Blob blob(String name, Outgoing whole) {
    long ticket = tickets.incrementAndGet();
    if (whole.length() > Messages.CHUNK) {
      outgoing.put(ticket, whole);
    }
    return new Blob(name, whole.length(), read(whole, 0), ticket);
  }

  private static byte[] read(Outgoing blob, long offset) {
    try {
      byte[] bytes =
          blob.source().read(offset, (int) Math.min(Messages.CHUNK, blob.length() - offset));
      if (offset + bytes.length == blob.length()) {
        blob.done().run();
      }
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
