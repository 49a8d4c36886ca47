package dev.goose.internal.code;

import dev.goose.flow.Body;
import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.PrivateAccess;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Where one task's code comes from, as things stand when this is made. Folders, and the jar that
 * holds the task, are the user's code, which is digested method by method. Other jars are
 * dependencies, which count as a whole. Thread-safe.
 */
public final class ClassPath {
  /** Who wrote a class, which decides how far it is searched for what it reads. */
  public enum Author {
    /** The JDK, GOOSE or a logging library, whose calls are known without reading them. */
    PLATFORM,
    /** A released library. */
    LIBRARY,
    /** The user, in the pipeline's own project or another. */
    USER
  }

  private static final List<String> GOOSE_PACKAGES =
      Stream.of("annotations", "flow", "internal", "tables")
          .map(name -> "dev.goose." + name + ".")
          .toList();

  private static final Pattern RELEASED_JAR = Pattern.compile(".*-\\d+\\.(?!.*SNAPSHOT).*jar");

  private static final ClassValue<Optional<Path>> HOMES =
      new ClassValue<>() {
        @Override
        protected Optional<Path> computeValue(Class<?> type) {
          CodeSource source = type.getProtectionDomain().getCodeSource();
          try {
            return Optional.ofNullable(
                source == null ? null : SearchPath.fileAt(source.getLocation()));
          } catch (IOException e) {
            return Optional.empty(); // It then counts as the user's, and is searched in full.
          }
        }
      };

  // A loader keeps the jars that it has opened, so they are read once for each.
  private static final Map<ClassLoader, Map<Path, String>> JARS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final ClassLoader loader;
  private final @Nullable Path home;
  private final String organisation;
  private final Map<Class<?>, ClassFile> files = new ConcurrentHashMap<>();
  private final Map<Path, Boolean> folders = new ConcurrentHashMap<>();
  private final Map<Class<?>, Reads> initialisers = new ConcurrentHashMap<>();
  private volatile @Nullable String dependencies;

  /** Takes the class path of one of the user's classes. */
  public ClassPath(Class<?> root) {
    loader = Objects.requireNonNullElse(root.getClassLoader(), ClassLoader.getSystemClassLoader());
    home = homeOf(root);
    organisation = organisationOf(root);
  }

  static @Nullable Path homeOf(Class<?> type) {
    return HOMES.get(type).orElse(null);
  }

  /** Returns what is equal for any two classes whose class paths are. */
  public static Object keyOf(Class<?> root) {
    return Arrays.asList(root.getClassLoader(), homeOf(root), organisationOf(root));
  }

  /** Returns who wrote a class. A jar is a library if its name has a release's version. */
  Author authorOf(Class<?> type) {
    if (ClassShape.isJdk(type) || isGoose(type) || Logging.includes(type.getName())) {
      return Author.PLATFORM;
    }
    Path own = homeOf(type);
    if (own == null || isFolder(own) || organisationOf(type).equals(organisation)) {
      return Author.USER;
    }
    // A jar that GOOSE is shaded into has the other libraries too.
    boolean released =
        own.equals(home)
            ? own.equals(homeOf(Body.class))
            : RELEASED_JAR.matcher(String.valueOf(own.getFileName())).matches();
    return released ? Author.LIBRARY : Author.USER;
  }

  boolean isDigestedByMethod(Class<?> type) {
    if (ClassShape.isJdk(type) || isGoose(type)) {
      return false;
    }
    Path own = homeOf(type);
    return own == null || own.equals(home) || isFolder(own);
  }

  /** Returns what it takes to give a class's static fields their first values. */
  public Reads initialiserOf(Class<?> type) {
    return initialisers.computeIfAbsent(
        type,
        unused ->
            new ReadAnalysis(this)
                .from(Set.of(new TaskCode(type, "<clinit>")), Set.of(), field -> null));
  }

  /**
   * Returns whether a static field can be read now without changing what a run does. Its class may
   * load a file on first use, which an earlier task has yet to write.
   */
  public boolean canRead(Field field) {
    Class<?> owner = field.getDeclaringClass();
    return PrivateAccess.isInitialised(owner) || !initialiserOf(owner).looksOutside();
  }

  ClassFile file(Class<?> type) {
    return files.computeIfAbsent(type, ClassFile::read);
  }

  /** Returns the digest of the JDK's version and of every jar but the user's own. */
  public String dependencies() {
    if (dependencies != null) {
      return dependencies;
    }
    Hasher hasher = new Hasher().add(Runtime.version().toString());
    jars().entrySet().stream()
        .filter(jar -> !jar.getKey().equals(home) || jar.getKey().equals(homeOf(Body.class)))
        .map(Map.Entry::getValue)
        .forEach(hasher::add);
    dependencies = hasher.finish();
    return dependencies;
  }

  /** Returns the digest of all the user's classes and resources, for code that reflects. */
  public String everything(Function<Path, String> digestOfFolder) {
    if (home == null) {
      throw new UnsureException("it uses reflection, and its class path cannot be listed");
    }
    Hasher hasher = new Hasher().add(jars().getOrDefault(home, ""));
    Stream.concat(Stream.of(home), entries().stream())
        .distinct()
        .filter(entry -> Files.isDirectory(entry) || !jars().containsKey(entry))
        .forEach(entry -> hasher.add(digestOfFolder.apply(entry)));
    return hasher.finish();
  }

  /** Returns whether a class is one of those of GOOSE's own that tasks meet. */
  public static boolean isGoose(Class<?> type) {
    return GOOSE_PACKAGES.stream().anyMatch(type.getName()::startsWith);
  }

  private boolean isFolder(Path entry) {
    return folders.computeIfAbsent(entry, Files::isDirectory);
  }

  /** Returns the first two parts of a class's package, such as {@code com.acme}. */
  private static String organisationOf(Class<?> type) {
    String name = type.getPackageName();
    int second = name.indexOf('.', name.indexOf('.') + 1);
    return second < 0 ? name : name.substring(0, second);
  }

  private Map<Path, String> jars() {
    return JARS.computeIfAbsent(
        loader,
        unused -> {
          Map<Path, String> jars = new LinkedHashMap<>();
          entries().stream().filter(Files::isRegularFile).forEach(jar -> jars.put(jar, index(jar)));
          return jars;
        });
  }

  private List<Path> entries() {
    try {
      return SearchPath.of(loader);
    } catch (IOException e) {
      throw new UnsureException("the class path cannot be listed: " + e);
    }
  }

  /** Digests a jar's index, which has each member's checksum, so a mere rebuild is no change. */
  private static String index(Path jar) {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      Hasher hasher = new Hasher();
      zip.stream()
          .filter(member -> !member.getName().equals("META-INF/MANIFEST.MF"))
          .filter(member -> !member.getName().startsWith("META-INF/maven/"))
          .forEach(
              member -> hasher.add(member.getName() + member.getSize() + ":" + member.getCrc()));
      return hasher.finish();
    } catch (IOException e) {
      return "unreadable"; // And so to a class loader too.
    }
  }
}
