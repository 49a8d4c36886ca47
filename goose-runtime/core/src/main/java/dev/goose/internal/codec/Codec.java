package dev.goose.internal.codec;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Scratch;
import dev.goose.internal.storage.Deferred;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the values of one class loader. Bytes can describe any object, so read only what
 * a trusted party wrote. Thread-safe.
 */
public final class Codec {
  /** A value's parts. Its bytes can be decoded only if there is nothing else to it. */
  public record Outline(Payload bytes, List<DataFile> files, List<Deferred> deferred) {}

  /** A deferred value that was saved in the file at a position. */
  record Saved(Deferred.Reopener reopener, int file) {}

  private final ClassLoader loader;
  private final Map<String, ClassLayout> layouts = new ConcurrentHashMap<>();

  private final Map<String, StaticConstants> constants = new ConcurrentHashMap<>();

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
    Function<Deferred, byte[]> save =
        deferred -> {
          DataFile file = spare.create("saved");
          files.add(file);
          int position = files.size() - 1;
          return encode(new Saved(deferred.save(file.path()), position));
        };
    Payload bytes = guarded(() -> new Encoder(this, files, save).write(value));
    return new Encoded(bytes, List.copyOf(files));
  }

  /** Returns the bytes of a value that holds no file. */
  public byte[] encode(@Nullable Object value) {
    Outline outline = outline(value);
    if (!outline.deferred().isEmpty()) {
      throw new CodecException("a table cannot be part of it");
    } else if (!outline.files().isEmpty()) {
      throw new CodecException("a DataFile cannot be part of it");
    }
    return outline.bytes().toArray();
  }

  /** Returns the value, which holds the files given, in place of those that it was written with. */
  public @Nullable Object decode(Encoded encoded) {
    return decode(new ByteSource(encoded.bytes()), encoded.files());
  }

  /** Returns a value as its bytes come, or throws {@link UncheckedIOException} if they stop. */
  public @Nullable Object decode(ByteSource bytes, List<DataFile> files) {
    return guarded(() -> new Decoder(this, bytes, files).read());
  }

  /** Returns a value that holds no file. */
  public @Nullable Object decode(byte[] bytes) {
    return decode(new ByteSource(bytes), List.of());
  }

  /** Returns what a value is made of, without computing the deferred values in it. */
  public Outline outline(@Nullable Object value) {
    return outline(value, true);
  }

  /** As {@link #outline}, but refuses a value for which spilled ones would have to be loaded. */
  public Outline outlineWithoutLoading(Object value) {
    return outline(value, false);
  }

  private Outline outline(@Nullable Object value, boolean mayLoad) {
    List<DataFile> files = new ArrayList<>();
    List<Deferred> deferred = new ArrayList<>();
    Function<Deferred, byte[]> note =
        each -> {
          deferred.add(each);
          return new byte[0];
        };
    Encoder encoder = new Encoder(this, files, note);
    encoder.mayLoad = mayLoad;
    return new Outline(guarded(() -> encoder.write(value)), files, deferred);
  }

  /** Has the constants of a class that tasks read stay themselves, wherever in a value they are. */
  public void keepConstantsOf(String className) {
    constants.computeIfAbsent(className, name -> StaticConstants.of(load(name)));
  }

  Collection<StaticConstants> constants() {
    return constants.values();
  }

  /** Returns the layout that a descriptor names, if this JVM's class has the same. */
  ClassLayout layout(String descriptor) {
    ClassLayout known = layouts.get(descriptor);
    if (known == null) {
      known = ClassLayout.named(descriptor, loader);
      layouts.put(descriptor, known);
    }
    return known;
  }

  Class<?> load(String name) {
    return ClassLayout.load(name, loader);
  }

  static <T extends @Nullable Object> T guarded(Supplier<T> work) {
    try {
      return work.get();
    } catch (CodecException | UncheckedIOException e) {
      throw e;
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      throw new CodecException(e.toString(), e);
    }
  }
}
