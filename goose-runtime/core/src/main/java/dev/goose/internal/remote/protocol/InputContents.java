package dev.goose.internal.remote.protocol;

import dev.goose.annotations.DataFile;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.ValueDigest;
import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What some values hold that can mean something else on a worker: code, and relative paths. */
public final class InputContents extends ValueDigest {
  /** The URL of a database that is a file. A colon in the name marks one in memory, or a server. */
  private static final Pattern DATABASE_FILE =
      Pattern.compile(
          "jdbc:(?:sqlite|duckdb|h2|hsqldb|derby):(?:file:)?(?!.*mode=memory)([^:;?~/][^:;?]*|)([;?].*)?");

  public final Set<Class<?>> classes = new LinkedHashSet<>();

  /** The first relative path, if there is one. */
  public @Nullable String path;

  /** The first text that names something in the working directory, if any does. */
  public @Nullable String text;

  /** The first relative path that a database's URL holds, if there is one. */
  public @Nullable String database;

  /** Whether such a URL lacks its path, or has * or a format's % in place of its start. */
  public boolean buildsDatabasePath;

  /** Whether any path or text in them is absolute. */
  public boolean hasAbsolutePath;

  private final Set<String> localNames;

  private InputContents(Set<String> localNames) {
    super(Hasher.checksum());
    this.localNames = localNames;
  }

  /** Searches some values, given the names in the working directory. */
  public static InputContents of(List<?> values, Set<String> localNames) {
    InputContents contents = new InputContents(localNames);
    String unused = contents.of(values);
    return contents;
  }

  /** Returns whether some text is a relative path that starts with one of some names. */
  static boolean startsWithAny(String text, Set<String> names) {
    int slash = text.replace(File.separatorChar, '/').indexOf('/');
    String first = slash < 0 ? text : text.substring(0, slash);
    return (first.equals(".") || first.equals("..")) ? slash > 0 : names.contains(first);
  }

  /** Returns whether some text is an absolute path or a URI, and more than a separator. */
  static boolean isAbsolute(String text) {
    return text.length() > 1
        && (new File(text).isAbsolute() || text.contains("://") || text.startsWith("file:"));
  }

  @Override
  protected void meetText(String met) {
    if (text == null && !localNames.isEmpty() && startsWithAny(met, localNames)) {
      text = met;
    }
    hasAbsolutePath |= !localNames.isEmpty() && isAbsolute(met);
    if (met.startsWith("jdbc:")) {
      meetDatabase(met);
    }
  }

  @Override
  protected boolean addSpecial(Object value) {
    if (value instanceof Path || value instanceof File) {
      boolean absolute = isAbsolute(value.toString());
      hasAbsolutePath |= absolute;
      path = path != null || absolute ? path : value.toString();
      return true;
    }
    Class<?> element = value.getClass().getComponentType();
    // Tables and data files travel with their content.
    return value instanceof Deferred
        || value instanceof DataFile
        || (element != null && element.isPrimitive());
  }

  @Override
  protected void meetClass(Class<?> type) {
    classes.add(type);
  }

  private void meetDatabase(String url) {
    Matcher file = DATABASE_FILE.matcher(url);
    // With no name, DuckDB's is the usual URL of a database in memory.
    if (!file.matches() || url.equals("jdbc:duckdb:")) {
      return;
    }
    if (file.group(1).matches("([*%].*)?")) {
      buildsDatabasePath = true;
    } else if (database == null) {
      database = file.group(1);
    }
  }
}
