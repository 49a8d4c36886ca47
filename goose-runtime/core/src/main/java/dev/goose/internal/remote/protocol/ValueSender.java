package dev.goose.internal.remote.protocol;

import dev.goose.GooseException;
import dev.goose.annotations.DataFile;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.codec.Encoded;
import dev.goose.internal.codec.Payload;
import dev.goose.internal.remote.protocol.Messages.Bytes;
import dev.goose.internal.remote.protocol.Messages.PackedValue;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.ScratchFile;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.store.Handle;
import dev.goose.internal.store.PinnedInputs;
import dev.goose.internal.store.ValueStore;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gives the values in one run's store to any node that asks. Thread-safe. */
public final class ValueSender {
  /** Bytes of a value that have not all gone, and what keeps their file alive until they have. */
  private record Outgoing(long value, long length, ByteReader source, Lease lease) {}

  private interface ByteReader {
    byte[] read(long offset, int length) throws IOException;
  }

  private final Codec codec;
  private final ScratchSpace scratch;
  private final ValueStore values;
  private final Map<Long, Outgoing> outgoing = new ConcurrentHashMap<>();
  private final AtomicLong transfers = new AtomicLong();

  public ValueSender(Codec codec, ValueStore values) {
    this.values = values;
    this.codec = codec;
    scratch = values.scratch();
  }

  /** Says that a named value cannot travel, and why. */
  public static GooseException cannotTravel(String name, CodecException cause) {
    return new GooseException(
        "The value of '%s' cannot travel between machines: %s. Pass plain data, or make it a @Resource."
            .formatted(name, cause.getMessage()),
        cause);
  }

  public static GooseException cannotRead(String name, IOException cause) {
    return new GooseException("Could not read a file of '" + name + "': " + cause, cause);
  }

  /** Answers a request to a run's sender, which is null if the run is closed. */
  public static Object serve(@Nullable ValueSender sender, Messages.Download<?> request) {
    if (request instanceof Messages.Chunk chunk) {
      return sender == null ? new byte[0] : sender.chunk(chunk.transfer(), chunk.offset());
    }
    return sender == null ? List.of() : sender.pack(((Messages.Fetch) request).ids());
  }

  /** Frees values, and what is left of transfers of them that were given up. */
  public void free(List<Long> ids) {
    values.free(ids);
    outgoing.forEach(
        (transfer, sending) -> {
          if (!values.has(sending.value())) {
            finish(transfer);
          }
        });
  }

  /** Gives up the transfers that are left, when the run ends. */
  public void close() {
    outgoing.keySet().forEach(this::finish);
  }

  /** Packs as many values as make a message, up to one that is not here. */
  public List<PackedValue> pack(List<Long> ids) {
    List<PackedValue> packedValues = new ArrayList<>();
    Message message = new Message();
    for (long id : ids) {
      ValueStore.Entry entry = message.room > 0 ? values.retain(id) : null;
      if (entry == null) {
        break;
      }
      packedValues.add(message.pack(id, entry));
    }
    return packedValues;
  }

  private byte[] chunk(long transfer, long offset) {
    Outgoing sending = outgoing.get(transfer);
    try {
      if (sending == null) {
        return new byte[0];
      }
      int length = (int) Math.min(Messages.CHUNK, sending.length() - offset);
      byte[] bytes = sending.source().read(offset, length);
      if (offset + length == sending.length()) {
        finish(transfer);
      }
      return bytes;
    } catch (IOException e) {
      if (outgoing.containsKey(transfer)) {
        throw new GooseException("Could not read a file that was being sent: " + e, e);
      }
      return new byte[0]; // It was freed meanwhile.
    }
  }

  private void finish(long transfer) {
    Outgoing sending = outgoing.remove(transfer);
    if (sending != null) {
      sending.lease().release();
    }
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
  private final class Message {
    private int room = Messages.CHUNK;

    /** Packs a value, and gives up the caller's hold on it. */
    PackedValue pack(long id, ValueStore.Entry entry) {
      List<ScratchFile> saved = new ArrayList<>();
      // Its bytes are taken from the value itself, as they are asked for.
      Lease pin = PinnedInputs.pinWhileHeld(entry.handle());
      try {
        Encoded encoded =
            codec.encode(
                Handle.peek(entry.handle()),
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
        Payload bytes = encoded.bytes();
        Bytes head = bytesOf(id, entry.name(), bytes.length(), bytes::slice, List.of(pin));
        List<Messages.Folder> folders = new ArrayList<>();
        for (DataFile file : encoded.files()) {
          folders.add(folder(id, file, held));
        }
        return new PackedValue(id, head, folders);
      } catch (CodecException e) {
        throw cannotTravel(entry.name(), e);
      } catch (IOException e) {
        throw cannotRead(entry.name(), e);
      } finally {
        saved.forEach(Lease::release);
        pin.release();
        Handle.release(entry.handle());
      }
    }

    private Messages.Folder folder(long id, DataFile file, List<Lease> held) throws IOException {
      if (!(file instanceof ScratchFile) && Files.isDirectory(file.path())) {
        throw new IOException(file.path() + " is a folder that no task made");
      }
      String name = String.valueOf(file.path().getFileName());
      var folder =
          new Messages.Folder(name, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (Map.Entry<String, Path> each : ScratchFile.contentsOf(file).entrySet()) {
        Path path = each.getValue();
        if (Files.isDirectory(path)) {
          folder.folders().add(each.getKey());
        } else {
          ByteReader source = (from, length) -> read(path, from, length);
          folder.files().add(bytesOf(id, each.getKey(), Files.size(path), source, held));
          if (Files.isExecutable(path)) {
            folder.executable().add(each.getKey());
          }
        }
      }
      return folder;
    }

    private Bytes bytesOf(long id, String name, long length, ByteReader source, List<Lease> held)
        throws IOException {
      byte[] head = source.read(0, (int) Math.min(room, length));
      room -= head.length;
      long transfer = transfers.incrementAndGet();
      if (head.length < length) {
        outgoing.put(transfer, new Outgoing(id, length, source, Lease.over(held)));
      }
      return new Bytes(name, length, head, transfer);
    }
  }
}
