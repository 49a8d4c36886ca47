package dev.goose.internal.cache.keys;

import dev.goose.internal.cache.ContentDigest;
import dev.goose.internal.cache.FileFingerprints;
import dev.goose.internal.code.ClassPath;
import dev.goose.internal.code.ReadAnalysis;
import dev.goose.internal.code.Reads;
import dev.goose.internal.code.StaticDigest;
import dev.goose.internal.code.TaskCode;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.ValueDigest;
import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The present state of what tasks read besides their arguments, for one run. */
final class ReadFingerprints {
  /**
   * What one step reads.
   *
   * @param digests each thing that can be known, by the words that would tell of a change in it
   * @param unknown the first thing that cannot
   * @param classes the user's classes of which its result may hold instances
   */
  record Found(
      Map<String, String> digests,
      Reads.@Nullable Unknown unknown,
      Set<Class<?>> classes,
      Settings settings) {}

  /**
   * What one step reads, of the things that a task could change in its own JVM.
   *
   * @param digests each static field and setting, by its description
   * @param fields the descriptions of the static fields that the step reads or writes
   */
  record Settings(Map<String, String> digests, Set<String> fields) {
    static final Settings NONE = new Settings(Map.of(), Set.of());
  }

  private record Static(String digest, StaticDigest contents, List<Path> paths) {}

  /** The classes whose constants tasks read, and so may return. */
  final Set<String> constantOwners = new TreeSet<>();

  private final CodeFingerprints code;
  private final FileFingerprints files;
  private final Map<Field, Static> statics = new HashMap<>();

  /** How to take again each digest that a key has been made from. */
  private final Map<String, Supplier<String>> used = new TreeMap<>();

  ReadFingerprints(CodeFingerprints code, FileFingerprints files) {
    this.code = code;
    this.files = files;
  }

  /** Returns what some code reads, given the classes of the objects that it may be handed. */
  Found of(TaskCode task, Set<Class<?>> given) {
    ClassPath classPath = code.classPathOf(task.owner());
    ReadAnalysis analysis = new ReadAnalysis(classPath);
    Reads reads = analysis.from(Set.of(task), given, field -> contentsOf(field, classPath));
    Map<String, String> digests = new TreeMap<>();
    Settings settings = new Settings(new HashMap<>(), new HashSet<>());
    Stream.concat(reads.statics().stream(), reads.staticsWritten().stream())
        .forEach(
            each -> settings.fields().add(describe("static field", StaticDigest.nameOf(each))));
    BiConsumer<String, Supplier<String>> add =
        (what, digest) -> {
          String now = digest.get();
          used.put(what, digest);
          settings.digests().put(what, now);
          digests.put(what + " changed", now);
        };
    add.accept("the default time zone", () -> TimeZone.getDefault().getID());
    add.accept("the default locale or character set", ReadFingerprints::textDefaults);
    for (String name : reads.variables()) {
      add.accept(describe("environment variable", name), () -> digest(System.getenv(), name));
    }
    for (String name : reads.properties()) {
      add.accept(describe("system property", name), () -> digest(System.getProperties(), name));
    }
    if (reads.usesWorkingDirectory()) {
      add.accept("the working directory", () -> Path.of("").toAbsolutePath().toString());
    }
    if (reads.readsResources()) {
      digests.put("the class path changed", classPath.everything(files::of));
    }
    if (reads.countsCores()) {
      add.accept("the number of cores", () -> "" + Runtime.getRuntime().availableProcessors());
    }
    Reads.Unknown unknown = reads.unknown();
    for (Field field : reads.statics()) {
      String name = StaticDigest.nameOf(field);
      if (Modifier.isFinal(field.getModifiers())) {
        constantOwners.add(field.getDeclaringClass().getName());
      }
      if (!classPath.canRead(field)) {
        continue; // What its initialiser will read is among the task's reads.
      } else if (reads.usesOnlyNameOf(field)) {
        add.accept(
            describe("static field", name),
            () -> new StaticDigest(new Hasher(), classPath).ofField(field));
        continue;
      }
      Static value = inspect(field, classPath);
      value.paths().forEach(files::of);
      add.accept(describe("static field", name), () -> inspect(field, classPath).digest());
      unknown = unknown == null ? doubtOf(name, field, value.contents()) : unknown;
    }
    for (Map.Entry<String, Reads.Unknown> file : reads.files().entrySet()) {
      Path path = pathOf(file.getKey());
      if (path != null && (Files.isRegularFile(path) || Files.notExists(path))) {
        digests.put("the file '" + path + "' changed", files.of(path));
      } else if (unknown == null) {
        unknown = file.getValue(); // A folder may be all of a disk, of which little is read.
      }
    }
    return new Found(digests, unknown, analysis.instantiated(), settings);
  }

  /** Returns whether any of a step's settings has changed, or any of some of its static fields. */
  boolean hasChanged(Settings then, Set<String> fields) {
    try {
      return then.digests().keySet().stream()
          .filter(what -> fields.contains(what) || !then.fields().contains(what))
          .anyMatch(
              what ->
                  !Objects.requireNonNull(used.get(what)).get().equals(then.digests().get(what)));
    } catch (UnsureException | ConcurrentModificationException e) {
      return true;
    }
  }

  /** Makes later questions look at static fields again, since tasks may have set them. */
  void forget() {
    statics.clear();
  }

  /** Returns a digest of all, files apart, that keys have been made from, as it is now. */
  String now() {
    forget();
    try {
      return Hasher.of(used.values().stream().map(Supplier::get).toArray(String[]::new));
    } catch (UnsureException e) {
      return e.reason();
    }
  }

  private @Nullable StaticDigest contentsOf(Field field, ClassPath classPath) {
    if (!classPath.canRead(field)) {
      return null;
    }
    // A path holds no code, and its file is not to be looked at unless the task reads it.
    boolean path = field.getType() == Path.class || field.getType() == File.class;
    return path ? new StaticDigest(new Hasher(), classPath) : inspect(field, classPath).contents();
  }

  private Static inspect(Field field, ClassPath classPath) {
    Static known = statics.get(field);
    if (known == null) {
      List<Path> paths = new ArrayList<>();
      StaticDigest contents =
          new StaticDigest(new Hasher(), classPath) {
            @Override
            protected boolean addSpecial(Object value) {
              if (value instanceof Path || value instanceof File) {
                paths.add(value instanceof File file ? file.toPath() : (Path) value);
              }
              return super.addSpecial(value)
                  || ContentDigest.addOutside(
                      value, hasher, files, path -> hasher.add(files.of(path)));
            }

            @Override
            protected boolean passesOverGenerators() {
              return false; // Nothing says whether the task draws from one.
            }

            @Override
            protected void meetClass(Class<?> type) {
              super.meetClass(type);
              hasher.add(code.ofInstances(type));
            }
          };
      known = new Static(contents.ofField(field), contents, paths);
      statics.put(field, known);
    }
    return known;
  }

  /** A final field's pools and connections are known by the code that made them. */
  private static Reads.@Nullable Unknown doubtOf(String name, Field field, StaticDigest contents) {
    Class<?> opaque = contents.opaque();
    if (contents.isRandom()) {
      return new Reads.Unknown(
          "it draws from the static generator " + name, "make one in the task, from a seed");
    } else if (opaque != null && !Modifier.isFinal(field.getModifiers())) {
      return new Reads.Unknown(
          "it reads the static field " + name + ", which holds a " + opaque.getName(),
          "make the field final");
    }
    return null;
  }

  private static String textDefaults() {
    return Hasher.of(
        Locale.getDefault().toLanguageTag(),
        Locale.getDefault(Locale.Category.FORMAT).toLanguageTag(),
        Locale.getDefault(Locale.Category.DISPLAY).toLanguageTag(),
        Charset.defaultCharset().name(),
        System.lineSeparator());
  }

  private static String describe(String kind, String name) {
    return name.equals(Reads.ALL) ? "some " + kind : "the " + kind + " " + name;
  }

  /** Digests a setting, or all of them, so that no secret is written in the cache. */
  private static String digest(Map<?, ?> settings, String name) {
    Map<String, String> chosen = new TreeMap<>();
    if (name.equals(Reads.ALL)) {
      settings.forEach((key, value) -> chosen.put(key.toString(), value.toString()));
      chosen.keySet().removeAll(Reads.SET_FOR_EACH_PROCESS);
    } else if (settings.get(name) != null) {
      chosen.put(name, settings.get(name).toString());
    }
    return new ValueDigest(new Hasher()).of(chosen);
  }

  private static @Nullable Path pathOf(String literal) {
    try {
      return Path.of(literal);
    } catch (InvalidPathException e) {
      return null;
    }
  }
}
