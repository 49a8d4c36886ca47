package dev.goose.ignite;

import dev.goose.annotations.DataFile;
import dev.goose.codec.Codec;
import dev.goose.codec.CodecException;
import dev.goose.codec.Encoded;
import dev.goose.ignite.Messages.Blob;
import dev.goose.ignite.Messages.Parcel;
import dev.goose.ignite.Messages.Stored;
import dev.goose.storage.Lease;
import dev.goose.storage.ScratchFile;
import dev.goose.storage.ScratchSpace;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Brings values from other nodes' depots, with one request for all that one node holds. */
record Fetcher(Node node, UUID run, Codec codec, ScratchSpace scratch) {
  /** Takes each value that arrives. It must hold whichever of the files it wants kept. */
  interface Receiver {
    void receive(Stored stored, String name, @Nullable Object value, List<Lease> files, long bytes);
  }

  private interface Sink {
    void write(byte[] bytes) throws IOException;
  }

  /** Fetches some values, trying each of their holders, and returns those that none could give. */
  List<Stored> fetch(Collection<Stored> wanted, Receiver receiver) {
    List<Stored> missing = new ArrayList<>();
    Collection<Stored> left = wanted;
    for (int choice = 0; !left.isEmpty(); choice++) {
      Map<UUID, List<Stored>> byHolder = new LinkedHashMap<>();
      for (Stored stored : left) {
        if (choice < stored.holders().size()) {
          byHolder
              .computeIfAbsent(stored.holders().get(choice), unused -> new ArrayList<>())
              .add(stored);
        } else {
          missing.add(stored);
        }
      }
      List<Stored> failed = new ArrayList<>();
      byHolder.forEach(
          (holder, own) ->
              failed.addAll(own.subList(fetchFrom(holder, own, receiver), own.size())));
      left = failed;
    }
    return missing;
  }

  /** Returns how many of the values arrived. */
  private int fetchFrom(UUID holder, List<Stored> wanted, Receiver receiver) {
    List<Long> ids = wanted.stream().map(Stored::id).toList();
    int arrived = 0;
    try {
      while (arrived < ids.size()) {
        List<Parcel> parcels =
            node.call(
                holder, new Messages.Fetch(run, List.copyOf(ids.subList(arrived, ids.size()))));
        if (parcels.isEmpty()) {
          break;
        }
        for (Parcel parcel : parcels) {
          unpack(holder, wanted.get(arrived), parcel, receiver);
          arrived++;
        }
      }
    } catch (NodeLostException e) {
      // The rest may be had from another holder.
    }
    return arrived;
  }

  private void unpack(UUID holder, Stored stored, Parcel parcel, Receiver receiver)
      throws NodeLostException {
    String name = parcel.value().name();
    List<ScratchFile> files = new ArrayList<>();
    try {
      ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(parcel.value().length()));
      download(holder, parcel.value(), bytes::put);
      long total = bytes.capacity();
      for (Blob blob : parcel.files()) {
        ScratchFile file = scratch.create(blob.name(), name, List.of());
        files.add(file);
        try (OutputStream out = Files.newOutputStream(file.path())) {
          download(holder, blob, out::write);
        }
        total += file.measure();
      }
      Object value = codec.decode(new Encoded(bytes.array(), List.<DataFile>copyOf(files)));
      receiver.receive(stored, name, value, List.copyOf(files), total);
    } catch (CodecException e) {
      throw Depot.cannotTravel(name, e);
    } catch (IOException e) {
      throw new UncheckedIOException("Could not write a file of '" + name + "'", e);
    } finally {
      files.forEach(Lease::release);
    }
  }

  private void download(UUID holder, Blob blob, Sink sink) throws NodeLostException, IOException {
    sink.write(blob.head());
    for (long offset = blob.head().length; offset < blob.length(); offset += Messages.CHUNK) {
      sink.write(node.call(holder, new Messages.Chunk(run, blob.ticket(), offset)));
    }
  }
}
