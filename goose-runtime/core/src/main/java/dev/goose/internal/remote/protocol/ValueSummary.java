package dev.goose.internal.remote.protocol;

import dev.goose.annotations.DataFile;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.storage.ContentChecksum;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.storage.Folders;
import dev.goose.internal.storage.ScratchFile;
import org.jspecify.annotations.Nullable;

/** A value's size and checksum, to tell whether two versions of it differ by accident. */
public record ValueSummary(long bytes, long checksum) {
  /**
   * Reads all of a value. A table is computed only if it has several readers, as one alone cannot
   * meet two versions of it, and then only in the columns that they can see.
   */
  public static ValueSummary of(@Nullable Object value, Codec.Outline outline, Demand demand) {
    long bytes = outline.bytes().length;
    for (DataFile file : outline.files()) {
      bytes += Folders.size(ScratchFile.rootOf(file));
    }
    boolean shared = demand.readers() > (demand.requested() ? 0 : 1);
    return new ValueSummary(
        bytes, ContentChecksum.of(value, table -> shared ? checksumOf(table, demand) : 0));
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
