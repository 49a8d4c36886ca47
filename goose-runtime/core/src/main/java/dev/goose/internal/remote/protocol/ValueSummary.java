package dev.goose.internal.remote.protocol;

import dev.goose.annotations.DataFile;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.storage.ContentChecksum;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.storage.Folders;
import dev.goose.internal.storage.ScratchFile;
import dev.goose.internal.store.Origin;
import org.jspecify.annotations.Nullable;

/** A value's size and checksum, to tell whether two versions of it differ by accident. */
public record ValueSummary(long bytes, long checksum) {
  private static final long UNCHECKED = 0;
  private static final long WORTH_PROVING_BYTES = 1 << 20;

  /**
   * Reads all of a value. A table is computed only if it has several readers, as one alone cannot
   * meet two versions of it, and then only in the columns that they can see.
   */
  public static ValueSummary of(@Nullable Object value, Codec.Outline outline, Demand demand) {
    long bytes = outline.bytes().length();
    for (DataFile file : outline.files()) {
      bytes += Folders.size(ScratchFile.rootOf(file));
    }
    boolean shared = demand.readers() > (demand.requested() ? 0 : 1);
    return new ValueSummary(
        bytes, ContentChecksum.of(value, table -> shared ? checksumOf(table, demand) : 0));
  }

  /**
   * Summarises a value that may be spilled, or returns null if that must wait until it is stored.
   * One that provably comes out the same each time needs no checksum.
   */
  public static @Nullable ValueSummary ofLarge(Object value, @Nullable Origin origin, Codec codec) {
    try {
      Codec.Outline outline = codec.outlineWithoutLoading(value);
      if (!outline.files().isEmpty() || !outline.deferred().isEmpty()) {
        return null;
      }
      long bytes = outline.bytes().length();
      boolean proven = bytes >= WORTH_PROVING_BYTES && origin != null && origin.isDeterministic();
      return new ValueSummary(bytes, proven ? UNCHECKED : ContentChecksum.of(value, table -> 0));
    } catch (CodecException e) {
      return null;
    }
  }

  /** Returns whether two versions of a value can be taken to be equal. */
  public boolean matches(ValueSummary other) {
    return checksum == other.checksum || checksum == UNCHECKED || other.checksum == UNCHECKED;
  }

  private static long checksumOf(Deferred table, Demand demand) {
    try {
      return table.checksum(demand.view());
    } catch (RuntimeException e) {
      // The fault is for its readers to meet. Nothing is known to equal what could not be read.
      return System.nanoTime();
    }
  }
}
