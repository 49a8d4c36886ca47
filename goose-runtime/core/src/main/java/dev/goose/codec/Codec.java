package dev.goose.codec;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.fory.Fory;
import org.apache.fory.logging.LoggerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the values of one class loader. Reading runs constructors of whatever classes
 * the bytes name, so read only what a trusted party wrote. Thread-safe.
 */
public final class Codec {
  private static final int DEEPEST_NESTING = 1_000;

  static {
    LoggerFactory.disableLogging(); // It prints to standard output.
  }

  private record Engine(Fory fory, SpecialTypes special) {}

  private final ClassLoader loader;
  private final Queue<Engine> idle = new ConcurrentLinkedQueue<>();

  public Codec(ClassLoader loader) {
    this.loader = loader;
  }

  /**
   * Returns a value's bytes and files.
   *
   * @param spare makes the files that deferred values are saved in, which the caller must free
   * @throws CodecException naming the type, if the value holds something tied to this JVM
   */
  public Encoded encode(@Nullable Object value, Scratch spare) {
    List<DataFile> files = new ArrayList<>();
    return new Encoded(write(value, files, spare), List.copyOf(files));
  }

  /** Returns the bytes of a value that holds no file. */
  public byte[] encode(@Nullable Object value) {
    Encoded encoded =
        encode(
            value,
            name -> {
              throw new CodecException("a table cannot be part of it");
            });
    if (!encoded.files().isEmpty()) {
      throw new CodecException("a DataFile cannot be part of it");
    }
    return encoded.bytes();
  }

  /** Returns the value, which holds the files given, in place of those that it was written with. */
  public @Nullable Object decode(Encoded encoded) {
    return with(encoded.files(), null, fory -> fory.deserialize(encoded.bytes()));
  }

  /** Returns a value that holds no file. */
  public @Nullable Object decode(byte[] bytes) {
    return decode(new Encoded(bytes, List.of()));
  }

  /**
   * Returns the length and checksum of a value's bytes and files, to tell whether two versions of
   * it differ by accident. Deferred values are left out, so as not to compute them.
   */
  public Digest digest(@Nullable Object value) {
    List<DataFile> files = new ArrayList<>();
    byte[] bytes = write(value, files, null);
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    long length = bytes.length;
    for (DataFile file : files) {
      try (InputStream in = Files.newInputStream(file.path())) {
        length += in.transferTo(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new Digest(length, (int) checksum.getValue());
  }

  /** What {@link #digest} returns. */
  public record Digest(long bytes, int checksum) {}

  private byte[] write(@Nullable Object value, List<DataFile> files, @Nullable Scratch spare) {
    return with(files, spare, fory -> fory.serialize(value));
  }

  private <T> T with(List<DataFile> files, @Nullable Scratch spare, Function<Fory, T> work) {
    Engine engine = idle.poll();
    if (engine == null) {
      engine = newEngine();
    }
    engine.special().use(files, spare);
    try {
      T result = work.apply(engine.fory());
      engine.special().use(List.of(), null);
      idle.add(engine); // One that failed may be in any state, and is dropped.
      return result;
    } catch (StackOverflowError e) {
      throw new CodecException("it is nested too deeply", e);
    } catch (RuntimeException e) {
      Throwable cause = e;
      while (!(cause instanceof CodecException) && cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw cause instanceof CodecException own ? own : new CodecException(cause.toString(), e);
    }
  }

  private Engine newEngine() {
    SpecialTypes special = new SpecialTypes();
    Fory fory =
        Fory.builder()
            .withXlang(false)
            .withCompatible(false)
            .withClassLoader(loader)
            .requireClassRegistration(false)
            .withRefTracking(true)
            .serializeEnumByName(true)
            .withCodegen(false) // Compiling serialisers would add a second to each JVM's start.
            .withMaxDepth(DEEPEST_NESTING)
            .withMaxGraphMemoryBytes(Long.MAX_VALUE)
            .withMaxUnbackedContainerItems(Integer.MAX_VALUE)
            .withSerializerFactory(special)
            .build();
    special.registerWith(fory);
    return new Engine(fory, special);
  }
}
