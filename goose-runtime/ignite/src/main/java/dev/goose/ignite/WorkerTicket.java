package dev.goose.ignite;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * All that a launched worker needs in order to join its driver. It arrives on standard input, which
 * other users cannot see.
 *
 * @param id by which the driver knows it
 * @param key the path of the key store, or over SSH its content in Base64
 * @param firstPort the first to try, or 0 for any
 * @param cores 0 for all that its machine has
 * @param memory 0 for its heap's limit
 * @param scratch empty for its machine's temporary folder
 */
record WorkerTicket(
    Kind kind,
    String id,
    String driverHost,
    int driverPort,
    String key,
    int firstPort,
    int cores,
    long memory,
    int gpus,
    List<String> labels,
    String scratch) {
  /** How a worker was started. */
  enum Kind {
    TRIAL,
    SLURM,
    SSH
  }

  /** Returns one for a worker of a driver, with the user's options and a size. */
  static WorkerTicket of(Kind kind, String id, Network driver, String key, LaunchOptions options) {
    return new WorkerTicket(
        kind,
        id,
        driver.host(),
        driver.port(),
        key,
        Objects.requireNonNullElse(options.port, 0),
        Objects.requireNonNullElse(options.cores, 0),
        Objects.requireNonNullElse(options.memory, 0L),
        Objects.requireNonNullElse(options.gpus, 0),
        options.labels,
        Objects.requireNonNullElse(options.scratch, ""));
  }

  static WorkerTicket read(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    List<String> labels = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      labels.add(in.readUTF());
    }
    return new WorkerTicket(
        Kind.valueOf(in.readUTF()),
        in.readUTF(),
        in.readUTF(),
        in.readInt(),
        in.readUTF(),
        in.readInt(),
        in.readInt(),
        in.readLong(),
        in.readInt(),
        labels,
        in.readUTF());
  }

  byte[] toBytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(labels.size());
      for (String label : labels) {
        out.writeUTF(label);
      }
      out.writeUTF(kind.name());
      out.writeUTF(id);
      out.writeUTF(driverHost);
      out.writeInt(driverPort);
      out.writeUTF(key);
      out.writeInt(firstPort);
      out.writeInt(cores);
      out.writeLong(memory);
      out.writeInt(gpus);
      out.writeUTF(scratch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Leaves out the key. */
  @Override
  public String toString() {
    return "the ticket of worker " + id;
  }
}
