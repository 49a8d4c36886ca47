package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.annotations.DataFile;
import dev.goose.ignite.Messages.Blob;
import dev.goose.ignite.Messages.Parcel;
import dev.goose.ignite.Messages.Stored;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.codec.Encoded;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.ScratchFile;
import dev.goose.internal.storage.ScratchSpace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One bringing of values from other nodes' depots, with one request for many that a node holds. */
final class Fetcher {
  private static final int MOST_IN_A_REQUEST = 2_000;

  /** Takes each value that arrives. It must hold whichever of the files it wants kept. */
  interface Receiver {
    void receive(long id, String name, @Nullable Object value, List<Lease> files);
  }

  private interface Sink {
    void write(byte[] bytes) throws IOException;
  }

  private final Node node;
  private final UUID run;
  private final Codec codec;
  private final ScratchSpace scratch;
  private final BooleanSupplier cancelled;
  private final Receiver receiver;
  private final Map<Long, Stored> missing = new LinkedHashMap<>();
  private long bytes;

  Fetcher(
      Node node,
      UUID run,
      Codec codec,
      ScratchSpace scratch,
      BooleanSupplier cancelled,
      Receiver receiver) {
    this.node = node;
    this.run = run;
    this.codec = codec;
    this.scratch = scratch;
    this.cancelled = cancelled;
    this.receiver = receiver;
  }

  /**
   * Fetches some values, trying each of their holders, and returns those that have not come.
   *
   * @param enclosed parcels that the first holders have sent unasked
   */
  Collection<Long> fetch(Collection<Stored> wanted, List<Parcel> enclosed) {
    wanted.forEach(stored -> missing.put(stored.id(), stored));
    for (Parcel parcel : enclosed) {
      Stored stored = missing.get(parcel.id());
      if (stored != null) {
        unpack(stored.holders().get(0), parcel);
      }
    }
    for (int choice = 0; !missing.isEmpty(); choice++) {
      Map<UUID, List<Long>> byHolder = new LinkedHashMap<>();
      for (Stored stored : missing.values()) {
        if (choice < stored.holders().size()) {
          UUID holder = stored.holders().get(choice);
          byHolder.computeIfAbsent(holder, unused -> new ArrayList<>()).add(stored.id());
        }
      }
      if (byHolder.isEmpty()) {
        break;
      }
      byHolder.forEach(this::fetchFrom);
    }
    return missing.keySet();
  }

  /** Returns how much has come. */
  long bytes() {
    return bytes;
  }

  private void fetchFrom(UUID holder, List<Long> ids) {
    for (int next = 0; next < ids.size(); ) {
      List<Long> some = ids.subList(next, Math.min(ids.size(), next + MOST_IN_A_REQUEST));
      List<Parcel> parcels = ask(holder, new Messages.Fetch(run, new ArrayList<>(some)));
      if (parcels == null) {
        return;
      }
      parcels.forEach(parcel -> unpack(holder, parcel));
      next += Math.max(1, parcels.size());
    }
  }

  /** Passes on a parcel's value, unless the rest of it is not to be had. */
  private void unpack(UUID holder, Parcel parcel) {
    String name = parcel.value().name();
    List<ScratchFile> files = new ArrayList<>();
    try {
      ByteBuffer encoded = ByteBuffer.allocate(Math.toIntExact(parcel.value().length()));
      if (!download(holder, parcel.value(), encoded::put)) {
        return;
      }
      for (Messages.Folder folder : parcel.files()) {
        ScratchFile file = scratch.create(folder.name(), name, List.of());
        files.add(file);
        if (!download(holder, folder, file.path())) {
          return;
        }
        file.measure();
      }
      Object value = codec.decode(new Encoded(encoded.array(), List.<DataFile>copyOf(files)));
      receiver.receive(parcel.id(), name, value, List.copyOf(files));
      missing.remove(parcel.id());
    } catch (CodecException e) {
      throw Depot.cannotTravel(name, e);
    } catch (IOException e) {
      throw new GooseException("Could not write a file of '" + name + "': " + e, e);
    } finally {
      files.forEach(Lease::release);
    }
  }

  private boolean download(UUID holder, Messages.Folder folder, Path file) throws IOException {
    Path root = Objects.requireNonNull(file.getParent());
    if (folder.files().stream().noneMatch(blob -> blob.name().equals(folder.name()))) {
      Files.delete(file); // Its task made a folder of it, or wrote only side files.
    }
    for (String inner : folder.folders()) {
      Files.createDirectory(root.resolve(inner));
    }
    for (Blob blob : folder.files()) {
      Path path = root.resolve(blob.name());
      try (OutputStream out = Files.newOutputStream(path)) {
        if (!download(holder, blob, out::write)) {
          return false;
        }
      }
    }
    folder.executable().forEach(name -> root.resolve(name).toFile().setExecutable(true));
    return true;
  }

  /** Returns whether all of a blob came. */
  private boolean download(UUID holder, Blob blob, Sink sink) throws IOException {
    sink.write(blob.head());
    for (long offset = blob.head().length; offset < blob.length(); ) {
      byte[] chunk = ask(holder, new Messages.Chunk(run, blob.ticket(), offset));
      if (chunk == null || chunk.length == 0) {
        return false;
      }
      sink.write(chunk);
      offset += chunk.length;
    }
    bytes += blob.length();
    return true;
  }

  /** Returns a holder's reply, or null if it is lost or nobody wants the reply any more. */
  private <R> @Nullable R ask(UUID holder, Messages.Download<R> request) {
    try {
      return cancelled.getAsBoolean() || holder.equals(node.id) ? null : node.call(holder, request);
    } catch (NodeLostException e) {
      return null;
    }
  }
}
