package dev.goose.internal.store;

import dev.goose.internal.codec.ByteSource;
import dev.goose.internal.codec.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;

/** Where a value can be had again, once it has left the heap. */
sealed interface Backing {
  /** Returns the value's objects by their numbers, of which the first is the value. */
  List<Object> read(Snapshot.Originals originals) throws IOException;

  /** Returns the objects that a copy has in common with the value anyway. */
  List<Object> referred();

  void release();

  /** Some bytes of a spill file, on which it has a hold. */
  record InFile(SpillFiles.SpillFile file, long offset, long length, List<Object> referred)
      implements Backing {
    @Override
    public List<Object> read(Snapshot.Originals originals) throws IOException {
      var bytes = new ByteSource((position, into) -> file.read(offset + position, into), length);
      try {
        return Snapshot.restore(bytes, referred, originals);
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
    }

    @Override
    public void release() {
      file.release();
    }
  }

  /**
   * The value's origin.
   *
   * @param shared whether other values may hold its objects, which a new value must then be given
   */
  record AtOrigin(Origin.Reload reload, boolean shared) implements Backing {
    @Override
    public List<Object> read(Snapshot.Originals originals) throws IOException {
      Object value = reload.get();
      if (!shared) {
        return List.of(value);
      }
      Snapshot fresh = Snapshot.of(value, List.of());
      List<Object> objects = fresh.objects();
      boolean replaced =
          IntStream.range(0, objects.size())
              .anyMatch(
                  number -> originals.choose(number, objects.get(number)) != objects.get(number));
      return replaced
          ? Snapshot.restore(new ByteSource(fresh.bytes()), fresh.referred(), originals)
          : objects;
    }

    @Override
    public List<Object> referred() {
      return List.of();
    }

    @Override
    public void release() {
      reload.release();
    }
  }
}
