package dev.goose.internal.remote.worker;

import dev.goose.internal.execute.Interruptible;
import dev.goose.internal.remote.protocol.JarIndex;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.internal.value.PrivateAccess;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * Loads one version of a driver's code. It shares only the JDK's classes, GOOSE's and some named
 * packages with the worker. Where a jar has borrowed a folder of {@link OwnJars}, only the bytes
 * come from there, so the library has its own static fields and sees the user's other libraries.
 */
final class UserLoader extends URLClassLoader {
  private static final ClassLoader JDK = ClassLoader.getPlatformClassLoader();
  private static final ClassLoader WORKER = UserLoader.class.getClassLoader();

  static {
    registerAsParallelCapable();
  }

  /** For each borrowed folder, the jar that it was left out of. */
  private final Map<String, Path> borrowers = new HashMap<>();

  private final List<String> sharedPrefixes = new ArrayList<>(List.of("dev.goose."));

  private UserLoader() {
    // Java finds the JDK's own services through the parents, though nothing else comes from there.
    super("goose-user", new URL[0], ClassLoader.getSystemClassLoader());
  }

  /** Opens some jars, given where each is, and registers their JDBC drivers. */
  static UserLoader open(
      List<Messages.Jar> jars, Function<Messages.Jar, Path> pathOf, List<String> sharedPackages) {
    UserLoader loader = new UserLoader();
    sharedPackages.forEach(name -> loader.sharedPrefixes.add(name + "."));
    for (Messages.Jar jar : jars) {
      Path path = pathOf.apply(jar);
      loader.addURL(urlOf(path));
      jar.borrowed().forEach(folder -> loader.borrowers.put(folder, path));
    }
    new Interruptible().run(loader, () -> JdbcDrivers.register(loader));
    return loader;
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL ofJdk = JDK.getResource(name);
    return ofJdk != null ? ofJdk : findResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return findResources(name);
  }

  @Override
  public @Nullable URL findResource(String name) {
    URL shipped = super.findResource(name);
    return shipped != null ? shipped : findBorrowed(name);
  }

  @Override
  public Enumeration<URL> findResources(String name) throws IOException {
    List<URL> all = Collections.list(super.findResources(name));
    Optional.ofNullable(findBorrowed(name)).ifPresent(all::add);
    return Collections.enumeration(all);
  }

  /** Deregisters its JDBC drivers, which would keep all its classes, and closes its jars. */
  @Override
  public void close() throws IOException {
    try (InputStream in = JdbcDrivers.class.getResourceAsStream("JdbcDrivers.class")) {
      byte[] bytes = Objects.requireNonNull(in).readAllBytes();
      Class<?> copy = defineClass(JdbcDrivers.class.getName(), bytes, 0, bytes.length);
      PrivateAccess.open(copy.getDeclaredMethod("deregisterOwn")).invoke(null);
    } catch (ReflectiveOperationException e) {
      Peers.LOG.log(System.Logger.Level.WARNING, "Could not deregister a JDBC driver", e);
    } finally {
      super.close();
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Class<?> type = sharedPrefixes.stream().anyMatch(name::startsWith) ? fromWorker(name) : null;
    if (type != null) {
      return type;
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      try {
        return loaded != null ? loaded : JDK.loadClass(name);
      } catch (ClassNotFoundException e) {
        return findClass(name);
      }
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String file = name.replace('.', '/') + ".class";
    Path borrower = borrowers.get(JarIndex.folderOf(file));
    try {
      byte[] bytes =
          borrower == null || super.findResource(file) != null ? null : OwnJars.get().read(file);
      if (borrower == null || bytes == null) {
        return super.findClass(name);
      }
      definePackageOf(name, borrower);
      var source = new CodeSource(urlOf(borrower), (CodeSigner[]) null);
      return defineClass(name, bytes, 0, bytes.length, source);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  /** Gives a borrowed package the version in its own jar's manifest, which libraries read. */
  private void definePackageOf(String className, Path borrower) throws IOException {
    String name = className.substring(0, className.lastIndexOf('.'));
    if (getDefinedPackage(name) == null) {
      try (JarFile jar = new JarFile(borrower.toFile(), false)) {
        Manifest manifest = Objects.requireNonNullElseGet(jar.getManifest(), Manifest::new);
        definePackage(name, manifest, urlOf(borrower));
      } catch (IllegalArgumentException e) {
        // Another thread has just defined it.
      }
    }
  }

  private @Nullable URL findBorrowed(String name) {
    return borrowers.containsKey(JarIndex.folderOf(name)) ? OwnJars.get().find(name) : null;
  }

  private static @Nullable Class<?> fromWorker(String name) {
    try {
      return WORKER.loadClass(name);
    } catch (ClassNotFoundException e) {
      return null; // It is a module that only the driver has, such as the tables.
    }
  }

  private static URL urlOf(Path path) {
    try {
      return path.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
