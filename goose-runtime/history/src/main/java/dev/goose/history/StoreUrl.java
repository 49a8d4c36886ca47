package dev.goose.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The address of a store. Drivers quote URLs in logs and exceptions, so passwords are taken out
 * here and handed over separately.
 */
public final class StoreUrl {
  static final String SQLITE = "jdbc:sqlite:";
  static final String POSTGRESQL = "jdbc:postgresql:";

  private final String address;
  private final Map<String, String> credentials = new HashMap<>();

  private StoreUrl(String url) {
    boolean plainFile = url.startsWith(SQLITE) && url.indexOf('=') < 0;
    address = plainFile || isService(url) ? url : takeUserInfo(takePasswords(url));
  }

  /** Reads a URL. One that names no kind of store fails when it is opened. */
  public static StoreUrl of(String url) {
    return new StoreUrl(url.strip());
  }

  /** Returns the store that {@code GOOSE_STORE} names, or else SQLite in {@code .goose/}. */
  public static StoreUrl byDefault() {
    String named = System.getenv("GOOSE_STORE");
    return named == null || named.isBlank()
        ? of(SQLITE.concat(Path.of(".goose", "history.db").toAbsolutePath().toString()))
        : of(named);
  }

  private String takePasswords(String url) {
    Matcher password = Pattern.compile("(?i)([?&; ])(\\w*password|pwd)=([^&]*)&?").matcher(url);
    StringBuilder rest = new StringBuilder(url);
    while (password.reset(rest).find()) {
      credentials.put(password.group(2).toLowerCase(Locale.ROOT), decode(password.group(3)));
      boolean last = password.end() == rest.length();
      rest.delete(last ? password.start() : password.end(1), password.end());
    }
    return rest.toString();
  }

  private String takeUserInfo(String url) {
    // What follows the colon is a port, not a password, if it is digits and then the path.
    Matcher user = Pattern.compile("(?<=//)([^/:\\[]*):(?!\\d+[/,][^@]*=)(.*)@").matcher(url);
    if (!user.find()) {
      return url;
    }
    credentials.put("user", decode(user.group(1)));
    credentials.put("password", decode(user.group(2).replace("+", "%2B")));
    return user.replaceFirst("");
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return text;
    }
  }

  /** Returns whether this names a TESS, and not a database. */
  public boolean isService() {
    return isService(address);
  }

  private static boolean isService(String url) {
    return url.regionMatches(true, 0, "http:", 0, 5) || url.regionMatches(true, 0, "https:", 0, 6);
  }

  /** Returns the URL without its database's passwords. */
  public String address() {
    return address;
  }

  /**
   * Returns the user and the passwords that were taken out.
   *
   * @hidden
   */
  public Properties credentials() {
    Properties properties = new Properties();
    properties.putAll(credentials);
    return properties;
  }

  /** Returns the file that holds the store, if it is SQLite's and named by a plain path. */
  public Optional<Path> file() {
    if (!address.startsWith(SQLITE)) {
      return Optional.empty();
    }
    String name = withoutOptions().substring(SQLITE.length());
    boolean plain = !name.isEmpty() && !name.startsWith(":") && !name.startsWith("file:");
    return plain ? Optional.of(Path.of(name)) : Optional.empty();
  }

  /**
   * Returns an exception that names this store and gives the reason on one line.
   *
   * @hidden
   */
  public StoreException failure(String reason) {
    return new StoreException(
        "cannot use the history at " + this + ": " + reason.strip().replaceAll("\\s*\\R\\s*", " "));
  }

  private String withoutOptions() {
    int options = address.indexOf('?');
    return options < 0 ? address : address.substring(0, options);
  }

  /** Returns a name for messages. Of an unknown kind of URL, any part might be a secret. */
  @Override
  public String toString() {
    if (address.startsWith(SQLITE)
        || address.startsWith(POSTGRESQL)
        || (isService() && !address.contains("@"))) {
      return withoutOptions();
    }
    Matcher scheme = Pattern.compile("(jdbc:)?\\w+:").matcher(address);
    return scheme.lookingAt() ? scheme.group() + "..." : withoutOptions();
  }
}
