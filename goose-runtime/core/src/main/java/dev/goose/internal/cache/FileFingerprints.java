package dev.goose.internal.cache;

import dev.goose.annotations.DataFile;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.storage.ScratchFile;
import dev.goose.internal.value.Hasher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The digests of what paths name: a file, all that is in a folder, or the matches of a glob. */
public final class FileFingerprints {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  /** Below this, reading a file costs little more than looking up what it held. */
  private static final long WORTH_REMEMBERING_BYTES = 1 << 20;

  /** A file changed this recently could change again within the same tick of its clock. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  /**
   * What a path names at one time.
   *
   * @param stamp differs once any of its files is touched, even if the content is then put back;
   *     empty where that is no matter
   */
  public record State(String stamp, String digest) {
    @Override
    public String toString() {
      return stamp + digest;
    }
  }

  private enum Look {
    CONTENT,
    STAMPS,
    STAMPS_WITH_FOLDERS
  }

  private final CacheStore store;
  private final Map<Path, State> known = new HashMap<>();
  private final Map<Path, State> met = new HashMap<>();
  private final Map<String, String> byStamp = new HashMap<>();

  public FileFingerprints(CacheStore store) {
    this.store = store;
  }

  /** Returns the digest of what a path named when this was first asked. */
  public String of(Path path) {
    State state = state(path);
    met.put(path.toAbsolutePath(), state);
    return state.digest();
  }

  /** As {@link #of(Path)}, for a file that the run itself may write again with the same content. */
  State ofRewritable(Path path) {
    State state = state(path);
    met.putIfAbsent(path.toAbsolutePath(), new State("", state.digest()));
    return state;
  }

  /** Returns the digest of a data file and its side files, wherever they lie. */
  public String of(DataFile file) {
    return Hasher.of(
        String.valueOf(file.path().getFileName()), now(ScratchFile.rootOf(file), Look.CONTENT));
  }

  State state(Path path) {
    return known.computeIfAbsent(
        path.toAbsolutePath(),
        absolute -> new State(now(absolute, Look.STAMPS), now(absolute, Look.CONTENT)));
  }

  /** Returns the paths asked about since this was last called. */
  public Map<Path, State> takeMet() {
    Map<Path, State> taken = Map.copyOf(met);
    met.clear();
    return taken;
  }

  /** Returns whether a path was in some state when this was first asked. */
  public boolean matches(Path path, State expected) {
    try {
      State found = state(path);
      return found.digest().equals(expected.digest())
          && (expected.stamp().isEmpty() || found.stamp().equals(expected.stamp()));
    } catch (UnsureException e) {
      return false;
    }
  }

  /** Returns what differs once a file is touched, or has come and gone, without reading any. */
  public String stampWithFolders(Path path) {
    return now(path, Look.STAMPS_WITH_FOLDERS);
  }

  /** Makes later questions look at the files again. */
  public void forget() {
    known.clear();
  }

  private String now(Path path, Look look) {
    try {
      if (Files.isRegularFile(path)) {
        return look == Look.CONTENT ? content(path) : new Stamp(path).text;
      } else if (Files.isDirectory(path)) {
        return tree(path, Integer.MAX_VALUE, file -> true, look);
      } else if (Files.exists(path)) {
        throw new UnsureException(path + " is a device or a pipe");
      }
      Path folder = path;
      while (folder != null && !Files.exists(folder)) {
        folder = folder.getParent();
      }
      String glob = folder == null ? "" : folder.relativize(path).toString();
      if (folder == null || !WILDCARD.matcher(glob).find()) {
        return "absent";
      }
      int depth =
          glob.contains("**") ? Integer.MAX_VALUE : path.getNameCount() - folder.getNameCount();
      // Readers differ on letter case, and on whether ** may stand for no folder, so match widely.
      String widest = glob.replace("**/", "**").toLowerCase(Locale.ROOT);
      PathMatcher exact = folder.getFileSystem().getPathMatcher("glob:" + glob);
      PathMatcher wide = folder.getFileSystem().getPathMatcher("glob:" + widest);
      return tree(
          folder,
          depth,
          file ->
              exact.matches(file)
                  || wide.matches(Path.of(file.toString().toLowerCase(Locale.ROOT))),
          look);
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw new UnsureException(path + " cannot be read: " + e);
    }
  }

  private String tree(Path folder, int depth, PathMatcher matcher, Look look) throws IOException {
    List<Path> members;
    try (Stream<Path> all = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
      members =
          all.filter(member -> !store.holds(member))
              .map(folder::relativize)
              .filter(member -> !member.startsWith(".goose") && matcher.matches(member))
              .sorted()
              .toList();
    }
    Hasher hasher = new Hasher().add(folder(folder, look));
    for (Path member : members) {
      Path path = folder.resolve(member);
      hasher.add(member.toString());
      // A glob may match a folder, whose contents lie below the depth of the walk.
      boolean walked = depth == Integer.MAX_VALUE && matcher.matches(member.resolve("any"));
      hasher.add(walked && Files.isDirectory(path) ? folder(path, look) : now(path, look));
    }
    return hasher.finish();
  }

  private static String folder(Path folder, Look look) throws IOException {
    return look == Look.STAMPS_WITH_FOLDERS ? new Stamp(folder).text : "folder";
  }

  private String content(Path file) throws IOException {
    Stamp stamp = new Stamp(file);
    if (!stamp.reliable) {
      return Hasher.of(file);
    }
    String digest = byStamp.get(stamp.text);
    if (digest == null) {
      String name = "file " + file;
      boolean large = stamp.bytes >= WORTH_REMEMBERING_BYTES;
      digest = large ? store.note(name).get(stamp.text) : null;
      if (digest == null) {
        digest = Hasher.of(file);
        if (large && stamp.text.equals(new Stamp(file).text)) {
          store.note(name, Map.of(stamp.text, digest));
        }
      }
      byStamp.put(stamp.text, digest);
    }
    return digest;
  }

  /** What a file system tells of a file without reading it. */
  private static final class Stamp {
    final String text;
    final long bytes;

    /**
     * Whether the text must differ if the content does. Programs can set a file's time of
     * modification, but not the time at which its inode changed.
     */
    final boolean reliable;

    Stamp(Path file) throws IOException {
      boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
      Map<String, Object> found =
          Files.readAttributes(
              file, unix ? "unix:ctime,dev,ino,size,lastModifiedTime" : "size,lastModifiedTime");
      StringBuilder all = new StringBuilder();
      for (Object part : new TreeMap<>(found).values()) {
        all.append(part instanceof FileTime time ? time.to(TimeUnit.NANOSECONDS) : part)
            .append(' ');
      }
      text = all.toString();
      bytes = (Long) Objects.requireNonNull(found.get("size"));
      reliable =
          found.get("ctime") instanceof FileTime changed
              && changed.toInstant().plus(SETTLING).isBefore(Instant.now());
    }
  }
}
