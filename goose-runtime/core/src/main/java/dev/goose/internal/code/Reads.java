package dev.goose.internal.code;

import java.lang.reflect.Field;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What some code can read besides its arguments. The default zone and locale are not listed, since
 * too much of the JDK reads them to tell.
 */
public final class Reads {
  /** A name that stands for all variables, or all properties. */
  public static final String ALL = "*";

  /** The variables and properties that differ between two starts of the same program. */
  public static final Set<String> SET_FOR_EACH_PROCESS =
      Set.of("_", "OLDPWD", "SHLVL", "sun.java.command", "user.timezone");

  /**
   * A read whose result cannot be known without running the code.
   *
   * @param what such as "Prices.load reads the clock, by Instant.now"
   * @param remedy what to take as an input in its place
   */
  public record Unknown(String what, String remedy) {}

  private static final Comparator<Field> BY_NAME = Comparator.comparing(Field::toString);

  private final Set<String> variables = new TreeSet<>();
  private final Set<String> properties = new TreeSet<>();
  final Set<Field> statics = new TreeSet<>(BY_NAME);
  final Set<Field> staticsReadInFull = new HashSet<>();
  final Set<Field> staticsWritten = new TreeSet<>(BY_NAME);
  final Set<String> texts = new HashSet<>();
  private final Set<OutsideAccess> accesses = EnumSet.noneOf(OutsideAccess.class);

  /** The paths that are made from literals, each with the call that would read it. */
  private final Map<String, Unknown> literalPaths = new TreeMap<>();

  private final Set<String> literalOutputs = new TreeSet<>();
  private @Nullable Unknown unknown;

  /** The first path that is made from other text, which is unknown only if files are read. */
  private @Nullable Unknown unknownPath;

  private boolean buildsOtherPaths;

  Reads() {}

  /** Returns the names of the environment variables. */
  public Set<String> variables() {
    return variables;
  }

  /** Returns the names of the system properties. */
  public Set<String> properties() {
    return properties;
  }

  /** Returns the static fields whose values can shape the result. */
  public Set<Field> statics() {
    return statics;
  }

  /** Returns whether one of those is a path whose file the code never reads. */
  public boolean usesOnlyNameOf(Field field) {
    return !staticsReadInFull.contains(field);
  }

  /** Returns the static fields that the code assigns, or whose objects it adds to. */
  public Set<Field> staticsWritten() {
    return staticsWritten;
  }

  /** Returns the files that literals name and the code may read, each with the call that does. */
  public Map<String, Unknown> files() {
    return accesses.contains(OutsideAccess.READ) ? literalPaths : Map.of();
  }

  /** Returns every literal that is made into a path, to read or to write. */
  public Set<String> paths() {
    Set<String> paths = new TreeSet<>(literalOutputs);
    paths.addAll(literalPaths.keySet());
    return paths;
  }

  /** Returns the literal texts in the user's code. */
  public Set<String> texts() {
    return texts;
  }

  /** Returns whether the code reads or writes any file. */
  public boolean usesFiles() {
    return accesses.contains(OutsideAccess.READ)
        || accesses.contains(OutsideAccess.WRITE)
        || accesses.contains(OutsideAccess.WRITE_BY_NAME)
        || accesses.contains(OutsideAccess.PROGRAM);
  }

  /** Returns whether the code draws unseeded random numbers, or makes a generator of them. */
  public boolean isRandom() {
    return accesses.contains(OutsideAccess.RANDOMNESS) || accesses.contains(OutsideAccess.CLOCK);
  }

  /** Returns whether the code looks at anything that a task may have to make first. */
  boolean looksOutside() {
    return !Collections.disjoint(
        accesses, Set.of(OutsideAccess.READ, OutsideAccess.PROGRAM, OutsideAccess.SERVICE));
  }

  /** Returns whether the code makes a path from text that is not one literal. */
  public boolean buildsPaths() {
    return unknownPath != null || buildsOtherPaths;
  }

  /** Returns whether the code, or a library that it calls, reads from the class path. */
  public boolean readsResources() {
    return accesses.contains(OutsideAccess.RESOURCE);
  }

  /** Returns whether the code starts a program. */
  public boolean startsPrograms() {
    return accesses.contains(OutsideAccess.PROGRAM);
  }

  /** Returns whether the code asks how many cores there are. */
  public boolean countsCores() {
    return accesses.contains(OutsideAccess.CORES);
  }

  /** Returns whether the code makes a path absolute. */
  public boolean usesWorkingDirectory() {
    return accesses.contains(OutsideAccess.WORKING_DIRECTORY);
  }

  /** Returns whether the code turns bytes into text, or back, without naming a character set. */
  public boolean usesDefaultCharset() {
    return accesses.contains(OutsideAccess.DEFAULT_CHARSET);
  }

  /** Returns the first read that cannot be known beforehand, if there is one. */
  public @Nullable Unknown unknown() {
    return unknown == null && accesses.contains(OutsideAccess.READ) ? unknownPath : unknown;
  }

  void add(MethodSummary.Outside outside, String caller) {
    OutsideAccess access = outside.access();
    String subject = outside.subject();
    String what = caller + " " + access.verb() + ", by " + outside.call();
    accesses.add(access == OutsideAccess.READ_BY_NAME ? OutsideAccess.READ : access);
    switch (access) {
      case VARIABLE -> variables.add(subject == null ? ALL : subject);
      case PROPERTY -> properties.add(subject == null ? ALL : subject);
      case CLOCK -> doubt(what, "take the time as an input");
      case RANDOMNESS -> doubt(what, "take a seed as an input");
      case PROGRAM, SERVICE -> doubt(what, "move that call to an uncached task upstream");
      case WRITE_BY_NAME -> {
        buildsOtherPaths |= subject == null;
        Optional.ofNullable(subject).ifPresent(literalOutputs::add);
      }
      case READ_BY_NAME, NEW_PATH, NEIGHBOUR -> {
        Unknown read = new Unknown(what, "take the file or its folder as a Path input");
        if (subject != null) {
          literalPaths.putIfAbsent(subject, read);
        } else if (unknownPath == null) {
          unknownPath = read;
        }
      }
      default -> {}
    }
  }

  private void doubt(String what, String remedy) {
    if (unknown == null) {
      unknown = new Unknown(what, remedy);
    }
  }
}
