package dev.goose.internal.remote.protocol;

import dev.goose.GooseException;
import dev.goose.internal.code.ClassPath;
import dev.goose.internal.code.Reads;
import dev.goose.internal.code.StaticDigest;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.storage.Sizes;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.PrivateAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The part of a driver's JVM that a pass's tasks can read. A worker takes on what can be set, and
 * checks the rest.
 *
 * @param locales the language tags of the default locale, then those for formatting and display
 * @param properties by name, with null for one that is not set
 * @param allProperties whether any other property must be unset, since the code may read any
 * @param variables the digest of each environment variable, so that no secret travels
 */
public record DriverEnvironment(
    String zone,
    List<String> locales,
    Map<String, @Nullable String> properties,
    boolean allProperties,
    Map<String, String> variables,
    List<StaticField> statics) {
  /** Properties that describe the JVM, or that GOOSE and its libraries set for themselves. */
  private static final Pattern OF_THE_JVM =
      Pattern.compile(
          "(java|jdk|sun|com\\.sun|os|user|file|line|path|native|stdin|stdout|stderr|goose|org\\.sqlite)\\..*"
              + "|(?i)ignite.*");

  private static final double MOST_SENT_BYTES = 1e6;

  /**
   * A static field and its value.
   *
   * @param value the value itself, if it is small, can travel, and a worker may be able to set it
   */
  @SuppressWarnings("ArrayRecordComponent") // Compared by its digest.
  public record StaticField(String owner, String name, String digest, byte @Nullable [] value) {
    private String identity() {
      return owner + "." + name + "=" + digest;
    }
  }

  /** Returns the present state of what a program reads. */
  public static DriverEnvironment of(ProgramReads reads, Codec codec) {
    boolean allProperties = reads.properties().contains(Reads.ALL);
    Map<String, @Nullable String> properties = new TreeMap<>();
    reads.properties().forEach(name -> properties.put(name, System.getProperty(name)));
    if (allProperties) {
      ownProperties().forEach(name -> properties.put(name, System.getProperty(name)));
    }
    // Each worker has a temporary folder of its own.
    properties.keySet().removeAll(Set.of(Reads.ALL, "java.io.tmpdir"));
    Set<String> names = new TreeSet<>(reads.variables());
    if (names.remove(Reads.ALL)) {
      names.addAll(System.getenv().keySet());
      names.removeAll(Reads.SET_FOR_EACH_PROCESS);
    }
    Map<String, String> variables = new TreeMap<>();
    names.forEach(name -> variables.put(name, digestOfVariable(name)));
    List<StaticField> statics = new ArrayList<>();
    for (Field field : reads.statics()) {
      try {
        if (reads.code().canRead(field)) {
          codec.keepConstantsOf(field.getDeclaringClass().getName());
          statics.add(describe(field, reads.code(), codec));
        }
      } catch (UnsureException e) {
        // Its class works only on the workers, so nothing here can have set it.
      }
    }
    return new DriverEnvironment(
        TimeZone.getDefault().getID(), localesNow(), properties, allProperties, variables, statics);
  }

  /** Returns the static fields whose values are not as they were in an earlier state. */
  public List<StaticField> staticsChangedSince(DriverEnvironment earlier) {
    Set<String> known =
        earlier.statics.stream().map(StaticField::identity).collect(Collectors.toSet());
    return statics.stream().filter(field -> !known.contains(field.identity())).toList();
  }

  public static List<String> localesNow() {
    return List.of(
        Locale.getDefault().toLanguageTag(),
        Locale.getDefault(Locale.Category.FORMAT).toLanguageTag(),
        Locale.getDefault(Locale.Category.DISPLAY).toLanguageTag());
  }

  public static boolean isOfTheJvm(String property) {
    return OF_THE_JVM.matcher(property).matches();
  }

  /** Returns the names of the properties that this JVM's user has set. */
  public static List<String> ownProperties() {
    return System.getProperties().stringPropertyNames().stream()
        .filter(name -> !isOfTheJvm(name))
        .toList();
  }

  private static StaticField describe(Field field, ClassPath code, Codec codec) {
    StaticDigest contents = new StaticDigest(Hasher.checksum(), code);
    String digest = contents.ofField(field);
    if (contents.isRandom() && !code.initialiserOf(field.getDeclaringClass()).isRandom()) {
      throw new GooseException(
          "A task draws from the seeded static generator %s, whose numbers each worker would repeat. Make one in the task, from a seed and its key."
              .formatted(StaticDigest.nameOf(field)));
    }
    Object value = PrivateAccess.read(PrivateAccess.open(field), null);
    boolean settable =
        !Modifier.isFinal(field.getModifiers())
            || value instanceof Map
            || value instanceof Collection;
    byte[] bytes;
    try {
      bytes = settable && Sizes.of(value) <= MOST_SENT_BYTES ? codec.encode(value) : null;
    } catch (CodecException e) {
      bytes = null;
    }
    return new StaticField(field.getDeclaringClass().getName(), field.getName(), digest, bytes);
  }

  public static String digestOfVariable(String name) {
    String value = System.getenv(name);
    return value == null ? "" : Hasher.of(name, value);
  }
}
