package dev.goose.internal.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * A jar or a folder of classes inside a jar, as an executable jar of Spring Boot has. Only the
 * launcher's own loader can read it there, so it is copied out, for as long as this JVM lasts.
 *
 * @param name its path inside the outer jar, which is empty for the whole of that
 */
record NestedEntry(Path outer, String name) {
  /** Spring Boot writes {@code jar:nested:a.jar/!b.jar!/} from 3.2, and the first form before. */
  private static final Pattern FORMS =
      Pattern.compile("jar:(?:file:(.+?)!/|nested:(.+?)/!)(.*?)/?(?:!/)?");

  private static final Map<NestedEntry, Path> COPIES = new HashMap<>();

  /** Returns what a loader's URL names, or null if that is not inside a jar. */
  static @Nullable NestedEntry at(URL url) {
    Matcher parts = FORMS.matcher(url.toString());
    if (!parts.matches()) {
      return null;
    }
    String outer = decode(parts.group(parts.group(1) == null ? 2 : 1));
    return new NestedEntry(new File(outer).toPath().normalize(), decode(parts.group(3)));
  }

  /** Returns it as a jar of its own, whose name still tells a library from the user's code. */
  Path toJar() throws IOException {
    return name.isEmpty() ? outer : copy(any -> true);
  }

  /** Returns a jar of what the outer jar has besides some entries, such as its META-INF. */
  static Path restOf(Path outer, List<NestedEntry> nested) throws IOException {
    return new NestedEntry(outer, "")
        .copy(file -> nested.stream().noneMatch(entry -> entry.includes(file)));
  }

  private boolean includes(String file) {
    return file.equals(name) || file.startsWith(name + "/");
  }

  private Path copy(Predicate<String> wanted) throws IOException {
    synchronized (COPIES) {
      Path copy = COPIES.get(this);
      if (copy == null || !Files.exists(copy)) {
        copy = write(wanted);
        COPIES.put(this, copy);
      }
      return copy;
    }
  }

  private Path write(Predicate<String> wanted) throws IOException {
    try (ZipFile jar = new ZipFile(outer.toFile())) {
      ZipEntry entry = jar.getEntry(name);
      boolean isJar = entry != null && !entry.isDirectory();
      Path folder = Files.createTempDirectory("goose-nested");
      Path copy = folder.resolve(isJar ? new File(name).getName() : "classes.jar");
      folder.toFile().deleteOnExit();
      copy.toFile().deleteOnExit();
      if (isJar) {
        try (InputStream in = jar.getInputStream(entry)) {
          Files.copy(in, copy);
        }
      } else {
        try (var writer = new JarWriter(new BufferedOutputStream(Files.newOutputStream(copy)))) {
          writer.addAll(jar, name.isEmpty() ? "" : name + "/", wanted);
        }
      }
      return copy;
    }
  }

  private static String decode(String path) {
    return URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
  }
}
