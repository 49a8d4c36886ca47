package dev.goose.internal.cache;

import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.value.Hasher;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * The checksums of the values that one step has given, by key. A step that has given two values for
 * one key is <em>unsteady</em>: something that no key shows decides its result, so its readers must
 * rest on the value itself. That changes their keys, and drops every hit made from either version.
 *
 * <p>A worker adds a record before any reader can see the value, so a kill loses none that matters.
 * Each appends to a file of its own name, in which a call has one record however often it is made.
 */
public final class Versions {
  private static final int RECORD_BYTES = 2 * Long.BYTES;

  private final CacheStore store;
  private final String step;
  private final Map<Path, Integer> bytesRead = new HashMap<>();
  private final Map<Long, Long> checksums = new HashMap<>();
  private boolean unsteady;

  /** Reads the records of a step, which is known by its own digest. */
  public Versions(CacheStore store, String step) {
    this.store = store;
    this.step = step;
    readMore();
  }

  /** Reads what has been added since, or throws {@link UnsureException}. */
  public void readMore() {
    try {
      for (Path file : CacheStore.filesIn(store.versions(step))) {
        int from = bytesRead.getOrDefault(file, 0);
        if (Files.size(file) >= from + RECORD_BYTES) {
          ByteBuffer records = ByteBuffer.wrap(Files.readAllBytes(file)).position(from);
          while (records.remaining() >= RECORD_BYTES) {
            long callKey = records.getLong();
            long checksum = records.getLong();
            unsteady |= checksums.computeIfAbsent(callKey, unused -> checksum) != checksum;
          }
          bytesRead.put(file, records.position());
        }
      }
    } catch (NoSuchFileException e) {
      // The cache is being cleared, which changes every key.
    } catch (IOException e) {
      throw new UnsureException("the record of its values is unreadable: " + e);
    }
  }

  public boolean isUnsteady() {
    return unsteady;
  }

  /** Returns what tells a worker how to record the value for a key. */
  public CacheAction.Version versionFor(String key) {
    long callKey = HexFormat.fromHexDigitsToLong(key, 0, 2 * Long.BYTES);
    return new CacheAction.Version(step, callKey, checksums.get(callKey));
  }

  /** A worker's files of records, for one run. Thread-safe. */
  static final class Writer implements AutoCloseable {
    private static final int MOST_OPEN = 64;

    private final CacheStore store;
    private final String name;
    private final Map<String, OutputStream> files = new HashMap<>();

    Writer(CacheStore store, String worker) {
      this.store = store;
      name = Hasher.of(worker);
    }

    /** Records a value's checksum, and returns whether it is the one that the key had before. */
    synchronized boolean add(CacheAction.Version version, long checksum) throws IOException {
      Long earlier = version.checksum();
      if (earlier != null && earlier == checksum) {
        return true;
      }
      OutputStream out = files.get(version.step());
      if (out == null) {
        if (files.size() == MOST_OPEN) {
          close();
        }
        Path folder = Files.createDirectories(store.versions(version.step()));
        File file = folder.resolve(name).toFile();
        out = new FileOutputStream(file, true);
        files.put(version.step(), out);
        // A full disk may have cut the last record short.
        out.write(new byte[Math.floorMod(-file.length(), RECORD_BYTES)]);
      }
      out.write(
          ByteBuffer.allocate(RECORD_BYTES).putLong(version.callKey()).putLong(checksum).array());
      return earlier == null;
    }

    @Override
    public synchronized void close() {
      for (OutputStream out : files.values()) {
        try {
          out.close();
        } catch (IOException e) {
          CacheStore.LOG.log(System.Logger.Level.DEBUG, "Could not close a record of values", e);
        }
      }
      files.clear();
    }
  }
}
