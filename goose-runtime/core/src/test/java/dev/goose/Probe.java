package dev.goose;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Lets tasks and their test talk through files, so that they need not share a JVM. */
public record Probe(Path folder) {
  /** Returns a probe with a new folder of its own. */
  public static Probe in(Path parent) {
    try {
      Probe probe = new Probe(Files.createTempDirectory(parent, "probe"));
      Files.write(probe.log(), new byte[0], CREATE, APPEND);
      return probe;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds a line to the log, even on an interrupted thread, and returns it. */
  public String log(String line) {
    try (FileOutputStream out = new FileOutputStream(log().toFile(), true)) {
      out.write((line + "\n").getBytes(StandardCharsets.UTF_8));
      return line;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<String> lines() {
    return lines("");
  }

  public List<String> lines(String prefix) {
    try (var in = new FileInputStream(log().toFile())) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> line.startsWith(prefix))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits, whatever interrupts it, until a line with a prefix is logged, and returns the first. */
  public String await(String prefix) {
    return await(prefix, 1);
  }

  /** As {@link #await(String)}, but until there are several such lines. */
  public String await(String prefix, int count) {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    while (lines(prefix).size() < count) {
      if (end - System.nanoTime() < 0) {
        throw new AssertionError("Fewer than " + count + " logged '" + prefix + "'");
      }
      Thread.interrupted();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
    return lines(prefix).get(0);
  }

  /** Runs some code, and logs "crowded" if more than a limit are then within the same name. */
  public Object within(String name, int limit, Callable<Object> code) throws Exception {
    File room = folder.resolve("room-" + name).toFile();
    room.mkdirs();
    File mark = new File(room, UUID.randomUUID().toString());
    try {
      if (mark.createNewFile() && room.list().length > limit) {
        log("crowded " + name);
      }
      return code.call();
    } finally {
      mark.delete();
    }
  }

  public void clear() {
    try {
      Files.write(log(), new byte[0]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path log() {
    return folder.resolve("log");
  }
}
