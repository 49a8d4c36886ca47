package dev.goose.internal.cache;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Scratch;
import dev.goose.internal.codec.Encoded;
import dev.goose.internal.codec.Payload;
import dev.goose.internal.storage.ScratchFile;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of one result: a header, the encoded value, its files, and a checksum of all
 * that. No value is decoded until the checksum has been read.
 */
public final class EntryFile {
  private static final int MAGIC = 0x474f4f53;
  private static final int VERSION = 2;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int HEADER_BYTES = 512;

  /**
   * What an entry says of itself.
   *
   * @param named the digests of what the paths in the value named when it was made
   */
  public record Header(String key, String task, Instant made, Map<Path, String> named) {}

  /** An entry as read, with all its stored bytes if it is small. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Contents(Header header, Encoded value, byte @Nullable [] whole) {}

  private final long size;
  private final CRC32C checksum = new CRC32C();
  private final InputStream unchecked;
  private final DataInputStream in;
  private boolean skipped;

  private EntryFile(InputStream raw, long size) {
    this.size = size;
    unchecked = raw;
    in = new DataInputStream(new CheckedInputStream(unchecked, checksum));
  }

  static void write(OutputStream raw, Header header, Encoded value) throws IOException {
    CRC32C checksum = new CRC32C();
    var out =
        new DataOutputStream(new BufferedOutputStream(new CheckedOutputStream(raw, checksum)));
    out.writeInt(MAGIC);
    out.writeInt(VERSION);
    out.writeUTF(header.key());
    out.writeUTF(header.task());
    out.writeLong(header.made().toEpochMilli());
    out.writeInt(header.named().size());
    for (Map.Entry<Path, String> named : header.named().entrySet()) {
      out.writeUTF(named.getKey().toString());
      out.writeUTF(named.getValue());
    }
    out.writeLong(value.bytes().length());
    value.bytes().writeTo(out);
    out.writeInt(value.files().size());
    for (DataFile file : value.files()) {
      writeFile(out, file);
    }
    out.flush();
    out.writeInt((int) checksum.getValue());
    out.flush();
  }

  /** Returns an entry's header, unchecked. */
  public static Header peek(Path file) throws IOException {
    try (InputStream raw = new BufferedInputStream(Files.newInputStream(file), HEADER_BYTES)) {
      return new EntryFile(raw, 0).header();
    }
  }

  /**
   * Checks as much of an entry as is quick to: its layout and length, and if it is small its
   * checksum.
   */
  public static Contents check(Path file, String key) throws IOException {
    return read(file, key, null);
  }

  /** Reads and checks an entry, putting its files in scratch space. */
  static Contents read(Path file, String key, @Nullable Scratch scratch) throws IOException {
    try (SeekableByteChannel channel = Files.newByteChannel(file)) {
      long size = channel.size();
      InputStream in = Channels.newInputStream(channel);
      if (size > BUFFER_BYTES) {
        return new EntryFile(new BufferedInputStream(in, BUFFER_BYTES), size)
            .contents(key, scratch, null);
      }
      byte[] whole = new byte[(int) size];
      new DataInputStream(in).readFully(whole);
      return read(whole, key, scratch);
    }
  }

  static Contents read(byte[] whole, String key, @Nullable Scratch scratch) throws IOException {
    return new EntryFile(new ByteArrayInputStream(whole), whole.length)
        .contents(key, scratch, whole);
  }

  private static void writeFile(DataOutputStream out, DataFile file) throws IOException {
    Map<String, Path> members = ScratchFile.contentsOf(file);
    out.writeUTF(String.valueOf(file.path().getFileName()));
    out.writeInt(members.size());
    for (Map.Entry<String, Path> named : members.entrySet()) {
      Path member = named.getValue();
      long length = Files.isDirectory(member) ? -1 : Files.size(member);
      out.writeUTF(named.getKey());
      out.writeLong(length);
      if (length >= 0) {
        out.writeBoolean(Files.isExecutable(member));
        require(Files.copy(member, out) == length, member + " changed while it was copied");
      }
    }
  }

  private Header header() throws IOException {
    require(in.readInt() == MAGIC && in.readInt() == VERSION, "it is of another format");
    String key = in.readUTF();
    String task = in.readUTF();
    Instant made = Instant.ofEpochMilli(in.readLong());
    Map<Path, String> named = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      try {
        named.put(Path.of(in.readUTF()), in.readUTF());
      } catch (InvalidPathException e) {
        throw new IOException("it holds a name that no file can have", e);
      }
    }
    return new Header(key, task, made, named);
  }

  private Contents contents(String key, @Nullable Scratch scratch, byte @Nullable [] whole)
      throws IOException {
    Header header = header();
    require(header.key().equals(key), "it belongs to another key");
    long length = in.readLong();
    require(length >= 0 && length <= Math.min(size, Integer.MAX_VALUE), "it is truncated");
    byte[] bytes = new byte[scratch == null ? 0 : (int) length];
    in.readFully(bytes);
    skip(length - bytes.length);
    List<DataFile> files = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      String name = in.readUTF();
      Path folder = null;
      if (scratch != null) {
        DataFile file = scratch.create(name);
        files.add(file);
        Files.delete(file.path()); // Its task may have made a folder of it.
        folder = ScratchFile.rootOf(file);
      }
      for (int members = in.readInt(); members > 0; members--) {
        readMember(folder);
      }
    }
    int expected = (int) checksum.getValue();
    require((in.readInt() == expected || skipped) && in.read() < 0, "its checksum is wrong");
    return new Contents(header, new Encoded(Payload.of(bytes), files), whole);
  }

  private void readMember(@Nullable Path folder) throws IOException {
    String name = in.readUTF();
    long length = in.readLong();
    boolean executable = length >= 0 && in.readBoolean();
    if (folder == null) {
      skip(length);
      return;
    }
    Path member = folder.resolve(name).normalize();
    require(member.startsWith(folder.normalize()), "it names a file outside its folder");
    if (length < 0) {
      Files.createDirectories(member);
      return;
    }
    try (OutputStream out = Files.newOutputStream(member)) {
      copy(length, out);
    }
    require(
        !executable || member.toFile().setExecutable(true), name + " cannot be made executable");
  }

  private void skip(long length) throws IOException {
    if (length > BUFFER_BYTES) {
      unchecked.skipNBytes(length);
      skipped = true;
    } else {
      in.skipNBytes(length);
    }
  }

  private void copy(long length, OutputStream out) throws IOException {
    byte[] buffer = new byte[(int) Math.max(0, Math.min(BUFFER_BYTES, length))];
    for (long left = length; left > 0; left -= buffer.length) {
      int count = (int) Math.min(buffer.length, left);
      in.readFully(buffer, 0, count);
      out.write(buffer, 0, count);
    }
  }

  private static void require(boolean holds, String fault) throws IOException {
    if (!holds) {
      throw new IOException(fault);
    }
  }
}
