package dev.goose.internal.tables.files;

import dev.goose.tables.TableException;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds a format's files under a folder. It passes over what other programs keep beside their data:
 * names that start with a dot, and folders and marker files that start with an underscore.
 */
final class FileListing extends SimpleFileVisitor<Path> {
  private final Path root;
  private final Pattern extension;
  private final Predicate<Path> enters;
  private final Predicate<Path> takes;

  /** The parts of a glob that start as a hidden name does, and so ask for such names. */
  private final List<PathMatcher> hiddenWanted;

  private final List<Path> files = new ArrayList<>();

  /** Folders that match and are named like files, which is how Spark writes a table. */
  private final List<Path> tableFolders = new ArrayList<>();

  private FileListing(
      Path root,
      Pattern extension,
      Predicate<Path> enters,
      Predicate<Path> takes,
      List<PathMatcher> hiddenWanted) {
    this.root = root;
    this.extension = extension;
    this.enters = enters;
    this.takes = takes;
    this.hiddenWanted = hiddenWanted;
  }

  /** Returns the files of a format in a folder, and at any depth in its partitions and tables. */
  static List<Path> ofFolder(Path folder, String format) throws IOException {
    Pattern extension = extensionOf(format);
    Predicate<Path> hasExtension = path -> extension.matcher(nameOf(path)).find();
    // All that is under a partition or a table belongs to it, whatever the folders in between.
    Predicate<Path> holdsRows = hasExtension.or(path -> Partition.isNamed(nameOf(path)));
    Predicate<Path> enters = path -> holdsRows.test(folder) || holdsRows.test(path.getName(0));
    return new FileListing(folder, extension, enters, hasExtension, List.of()).walk();
  }

  /** Returns the files that match a glob, whatever the case of their extension. */
  static List<Path> ofGlob(Path folder, String glob, String format) throws IOException {
    Pattern extension = extensionOf(format);
    FileSystem system = folder.getFileSystem();
    List<String> parts = List.of(glob.split(Pattern.quote(system.getSeparator()), -1));
    List<PathMatcher> matchers =
        withAndWithoutFolders(lowerExtension(glob, extension), system.getSeparator())
            .map(form -> system.getPathMatcher("glob:" + form))
            .toList();
    List<PathMatcher> hiddenWanted =
        parts.stream()
            .filter(part -> part.startsWith(".") || part.startsWith("_"))
            .map(part -> system.getPathMatcher("glob:" + part))
            .toList();
    FileListing listing =
        new FileListing(
            folder,
            extension,
            path -> glob.contains("**") || path.getNameCount() < parts.size(),
            path -> {
              Path lower = system.getPath(lowerExtension(path.toString(), extension));
              return matchers.stream().anyMatch(it -> it.matches(path) || it.matches(lower));
            },
            hiddenWanted);
    List<Path> found = listing.walk();
    for (Path table : listing.tableFolders) {
      if (found.stream().noneMatch(file -> file.startsWith(table))) {
        throw new TableException(
            "%s: it matches %s, but is a folder. To read the files in it, name the folder above, or use **."
                .formatted(table, glob));
      }
    }
    return found;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
    if (folder.equals(root)) {
      return FileVisitResult.CONTINUE;
    } else if (isHidden(folder, Partition.isNamed(nameOf(folder)))) {
      return FileVisitResult.SKIP_SUBTREE;
    }
    Path relative = root.relativize(folder);
    if (enters.test(relative)) {
      return FileVisitResult.CONTINUE;
    } else if (hasExtension(folder) && takes.test(relative)) {
      tableFolders.add(folder);
    }
    return FileVisitResult.SKIP_SUBTREE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
    // A broken link is taken, so that reading it fails where its rows would otherwise be missed.
    if (!attributes.isOther()
        && !isHidden(file, hasExtension(file))
        && takes.test(root.relativize(file))) {
      files.add(file);
    }
    return FileVisitResult.CONTINUE;
  }

  /** A folder that cannot be opened, such as {@code lost+found}, matters only if it is wanted. */
  @Override
  public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
    Path relative = root.relativize(path);
    if (path.equals(root)
        || (!isHidden(path, hasExtension(path) || Partition.isNamed(nameOf(path)))
            && (enters.test(relative) || takes.test(relative)))) {
      throw failure;
    }
    return FileVisitResult.CONTINUE;
  }

  private List<Path> walk() throws IOException {
    Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, this);
    LakehouseCheck.refuse(
        Stream.concat(Stream.of(root), files.stream().map(Path::getParent)).toList());
    files.sort(null);
    Set<Path> all = new HashSet<>(files);
    for (Path file : files) {
      if (all.contains(file.resolveSibling(nameOf(file) + ".gz"))) {
        throw new TableException(
            file
                + ": a .gz file of the same name is beside it, so its rows might count twice. Remove one, or name the files with a glob.");
      }
    }
    return files;
  }

  private boolean isHidden(Path path, boolean looksLikeData) {
    String name = nameOf(path);
    return (name.startsWith(".") || (name.startsWith("_") && !looksLikeData))
        && hiddenWanted.stream().noneMatch(part -> part.matches(path.getFileName()));
  }

  private boolean hasExtension(Path path) {
    return extension.matcher(nameOf(path)).find();
  }

  /** To Java, two stars and a slash stand for at least one folder. To others, for any number. */
  private static Stream<String> withAndWithoutFolders(String glob, String separator) {
    int at = glob.indexOf("**" + separator);
    if (at < 0) {
      return Stream.of(glob);
    }
    int end = at + 2 + separator.length();
    boolean wholePart = at == 0 || glob.startsWith(separator, at - separator.length());
    return withAndWithoutFolders(glob.substring(end), separator)
        .flatMap(
            rest ->
                Stream.of(
                    glob.substring(0, end) + rest, glob.substring(0, wholePart ? at : end) + rest));
  }

  private static Pattern extensionOf(String format) {
    return Pattern.compile("(?i)\\." + format + "(\\.gz)?$");
  }

  private static String lowerExtension(String name, Pattern extension) {
    return extension.matcher(name).replaceFirst(found -> found.group().toLowerCase(Locale.ROOT));
  }

  private static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }
}
