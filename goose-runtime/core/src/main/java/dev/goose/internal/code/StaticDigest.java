package dev.goose.internal.code;

import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.LocalOnly;
import dev.goose.internal.value.PrivateAccess;
import dev.goose.internal.value.ValueDigest;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The digest of what a static field holds now. It passes over loggers and the caches inside a
 * library's objects, which change with use and shape no result.
 */
public class StaticDigest extends ValueDigest {
  private final ClassPath classPath;
  private final Set<Class<?>> classes = new LinkedHashSet<>();
  private @Nullable Class<?> opaque;
  private boolean random;
  private boolean skippedCache;

  public StaticDigest(Hasher hasher, ClassPath classPath) {
    super(hasher);
    this.classPath = classPath;
  }

  /** Returns the digest of a field's value, or throws {@link UnsureException}. */
  public final String ofField(Field field) {
    try {
      return of(PrivateAccess.read(PrivateAccess.open(field), null));
    } catch (UnsureException e) {
      throw e;
    } catch (UnsupportedOperationException e) {
      opaque = field.getType(); // It is a library's collection that cannot be listed.
      return "";
    } catch (RuntimeException | LinkageError e) {
      throw new UnsureException(nameOf(field) + " cannot be read: " + e);
    }
  }

  /** Returns what a user would call a field. */
  public static String nameOf(Field field) {
    String owner = field.getDeclaringClass().getName();
    String name = field.isSynthetic() ? "values()" : field.getName();
    return owner.substring(owner.lastIndexOf('.') + 1).replace('$', '.') + "." + name;
  }

  /** Returns the classes in the value that the JDK does not define. */
  final Set<Class<?>> classes() {
    return classes;
  }

  /** Returns the class of a part that could not be looked into, if there was one. */
  public final @Nullable Class<?> opaque() {
    return opaque;
  }

  /** Returns whether all of the value was looked into. */
  final boolean isComplete() {
    return opaque == null && !skippedCache;
  }

  /** Returns whether to leave out a library's generators, which many of its objects hold unused. */
  protected boolean passesOverGenerators() {
    return true;
  }

  /** Returns whether the value holds a generator, whose draws depend on the order of all calls. */
  public final boolean isRandom() {
    return random;
  }

  @Override
  protected boolean addSpecial(Object value) {
    boolean generator = value instanceof RandomGenerator;
    random |= generator;
    boolean ofLibrary =
        value.getClass().getPackageName().contains(".random")
            && classPath.authorOf(value.getClass()) == ClassPath.Author.LIBRARY;
    return generator
        || (ofLibrary && passesOverGenerators())
        || Logging.includes(value.getClass().getName());
  }

  @Override
  protected void meetClass(Class<?> type) {
    classes.add(type);
  }

  /** The user's own class may be closeable, and still hold settings. */
  @Override
  protected final boolean isOpaque(Class<?> type) {
    Class<?> base = type;
    while (classPath.authorOf(base) == ClassPath.Author.USER && !Proxy.isProxyClass(base)) {
      base = base.getSuperclass();
    }
    return ClassShape.isTiedToJvm(base);
  }

  @Override
  protected final void meetOpaque(Object value) {
    opaque = value.getClass();
  }

  @Override
  protected final boolean counts(Field field, @Nullable Object held) {
    if (field.isAnnotationPresent(LocalOnly.class)) {
      return false; // It holds only what GOOSE has worked out from the other fields.
    }
    boolean cache =
        (field.getModifiers() & (Modifier.TRANSIENT | Modifier.VOLATILE)) != 0
            || held instanceof ConcurrentHashMap;
    boolean skipped =
        cache && classPath.authorOf(field.getDeclaringClass()) == ClassPath.Author.LIBRARY;
    skippedCache |= skipped;
    return !skipped;
  }
}
