package dev.goose.internal.execute;

import dev.goose.internal.cache.StoredResult;
import dev.goose.internal.storage.ScratchFile;
import dev.goose.internal.store.Origin;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A value's entry in the cache, which can stand in for a spill file. */
record CachedOrigin(StoredResult entry, ClassLoader loader) implements Origin {
  @Override
  public boolean isDeterministic() {
    return false;
  }

  @Override
  public @Nullable Reload prepare(double secondsByFile, Spills spills) {
    ScratchFile link = spills.createFile();
    if (!entry.linkFrom(link.path())) {
      link.release();
      return null;
    }
    return new Reload() {
      @Override
      public Object get() throws IOException {
        return entry.read(link.path(), loader);
      }

      @Override
      public void release() {
        link.release();
      }
    };
  }
}
