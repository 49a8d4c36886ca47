package dev.goose.internal.remote.protocol;

import dev.goose.GooseException;
import dev.goose.annotations.DataFile;
import dev.goose.internal.codec.ByteSource;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.memory.Heap;
import dev.goose.internal.remote.protocol.JobMessages.Stored;
import dev.goose.internal.remote.protocol.Messages.Bytes;
import dev.goose.internal.remote.protocol.Messages.PackedValue;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.ScratchFile;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.spi.NodeLostException;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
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
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fetches some values from other nodes' stores, with one request for many that a node holds. */
public final class ValueFetcher {
  private static final int MOST_IN_A_REQUEST = 2_000;

  /** Takes each value that arrives. It must hold whichever of the files it wants kept. */
  public interface Receiver {
    void receive(long id, String name, @Nullable Object value, List<Lease> files);
  }

  /** The rest of some bytes is not to be had. */
  private static final class CutShort extends UncheckedIOException {
    private static final long serialVersionUID = 1;

    CutShort() {
      super(new EOFException());
    }
  }

  private final Peers peers;
  private final UUID run;
  private final Codec codec;
  private final ScratchSpace scratch;
  private final BooleanSupplier cancelled;
  private final Receiver receiver;
  private final Map<Long, Stored> missing = new LinkedHashMap<>();
  private long bytes;

  public ValueFetcher(
      Peers peers,
      UUID run,
      Codec codec,
      ScratchSpace scratch,
      BooleanSupplier cancelled,
      Receiver receiver) {
    this.peers = peers;
    this.run = run;
    this.codec = codec;
    this.scratch = scratch;
    this.cancelled = cancelled;
    this.receiver = receiver;
  }

  /**
   * Fetches some values, trying each of their holders, and returns those that have not come.
   *
   * @param attached values that the first holders have sent unasked
   */
  public Collection<Long> fetch(Collection<Stored> wanted, List<PackedValue> attached) {
    wanted.forEach(stored -> missing.put(stored.id(), stored));
    for (PackedValue packed : attached) {
      Stored stored = missing.get(packed.id());
      if (stored != null) {
        unpack(stored.holders().get(0), packed);
      }
    }
    for (int choice = 0; !missing.isEmpty(); choice++) {
      Map<String, List<Long>> byHolder = new LinkedHashMap<>();
      for (Stored stored : missing.values()) {
        if (choice < stored.holders().size()) {
          String holder = stored.holders().get(choice);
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
  public long bytes() {
    return bytes;
  }

  private void fetchFrom(String holder, List<Long> ids) {
    for (int next = 0; next < ids.size(); ) {
      List<Long> some = ids.subList(next, Math.min(ids.size(), next + MOST_IN_A_REQUEST));
      List<PackedValue> packedValues = ask(holder, new Messages.Fetch(run, new ArrayList<>(some)));
      if (packedValues == null) {
        return;
      }
      packedValues.forEach(packed -> unpack(holder, packed));
      next += Math.max(1, packedValues.size());
    }
  }

  /** Passes on a value, unless the rest of it is not to be had. */
  private void unpack(String holder, PackedValue packed) {
    String name = packed.value().name();
    List<ScratchFile> files = new ArrayList<>();
    try {
      for (Messages.Folder folder : packed.files()) {
        ScratchFile file = scratch.create(folder.name(), name, List.of());
        files.add(file);
        download(holder, folder, file.path());
        file.measure();
      }
      long length = packed.value().length();
      Supplier<ByteSource> encoded =
          () -> new ByteSource(new Download(holder, packed.value()), length);
      Object value =
          Heap.JVM.allocate(
              length, () -> codec.decode(encoded.get(), List.<DataFile>copyOf(files)));
      receiver.receive(packed.id(), name, value, List.copyOf(files));
      missing.remove(packed.id());
    } catch (CutShort e) {
      // Another holder may have it.
    } catch (CodecException e) {
      throw ValueSender.cannotTravel(name, e);
    } catch (IOException e) {
      throw new GooseException("Could not write a file of '" + name + "': " + e, e);
    } finally {
      files.forEach(Lease::release);
    }
  }

  private void download(String holder, Messages.Folder folder, Path file) throws IOException {
    Path root = Objects.requireNonNull(file.getParent());
    if (folder.files().stream().noneMatch(content -> content.name().equals(folder.name()))) {
      Files.delete(file); // Its task made a folder of it, or wrote only side files.
    }
    for (String inner : folder.folders()) {
      Files.createDirectory(root.resolve(inner));
    }
    for (Bytes content : folder.files()) {
      Path path = root.resolve(content.name());
      try (OutputStream out = Files.newOutputStream(path)) {
        Download download = new Download(holder, content);
        for (long offset = 0; offset < content.length(); ) {
          byte[] chunk = download.chunkAt(offset);
          out.write(chunk);
          offset += chunk.length;
        }
      }
    }
    folder.executable().forEach(name -> root.resolve(name).toFile().setExecutable(true));
  }

  /** Returns a holder's reply, or null if it is lost or nobody wants the reply any more. */
  private <R> @Nullable R ask(String holder, Messages.Download<R> request) {
    try {
      return cancelled.getAsBoolean() || holder.equals(peers.address())
          ? null
          : peers.call(holder, request, new CompletableFuture<>());
    } catch (NodeLostException e) {
      return null;
    }
  }

  /** Some bytes as they come from their holder, in order. */
  private final class Download implements ByteSource.Reader {
    private final String holder;
    private final Bytes content;
    private ByteBuffer unread = ByteBuffer.allocate(0);

    Download(String holder, Bytes content) {
      this.holder = holder;
      this.content = content;
    }

    @Override
    public void read(long offset, ByteBuffer into) {
      if (!unread.hasRemaining()) {
        unread = ByteBuffer.wrap(chunkAt(offset));
      }
      int length = Math.min(unread.remaining(), into.remaining());
      into.put(unread.array(), unread.position(), length);
      unread.position(unread.position() + length);
    }

    byte[] chunkAt(long offset) {
      byte[] chunk =
          offset < content.head().length
              ? content.head()
              : ask(holder, new Messages.Chunk(run, content.transfer(), offset));
      if (chunk == null || chunk.length == 0) {
        throw new CutShort();
      }
      bytes += chunk.length;
      return chunk;
    }
  }
}
