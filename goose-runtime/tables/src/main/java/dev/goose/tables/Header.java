package dev.goose.tables;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names of a file's columns, matched to a record's whatever their case and spacing. */
record Header(List<String> names) {
  private static final Pattern IGNORED = Pattern.compile("[\\s\\p{Z}_-]");
  private static final int MOST_SHOWN = 30;

  /** Returns how many of a record's columns are here. */
  long matches(Schema schema) {
    Set<String> present = names.stream().map(Header::plain).collect(Collectors.toSet());
    return schema.names().stream().map(Header::plain).filter(present::contains).count();
  }

  /** Returns where each of a record's columns is, or throws, starting with the place given. */
  Map<String, Integer> positions(Schema schema, String place) {

    Map<String, Integer> positions = new LinkedHashMap<>();
    for (String name : schema.names()) {
      boolean exact = names.contains(name);
      List<String> among = exact ? names : names.stream().map(Header::plain).toList();
      String sought = exact ? name : plain(name);
      if (!among.contains(sought)) {
        throw new TableException(
            "%s: there is no column '%s', which %s needs. The columns are %s%s"
                .formatted(
                    place,
                    name,
                    schema,
                    names.stream().limit(MOST_SHOWN).toList(),
                    names.size() > MOST_SHOWN ? " and more" : ""));
      }
      int first = among.indexOf(sought);
      int last = among.lastIndexOf(sought);
      if (first != last) {
        throw new TableException(
            "%s: columns %d and %d could both be '%s'. Rename one."
                .formatted(place, first + 1, last + 1, name));
      }
      positions.put(name, first);
    }
    return positions;
  }

  private static String plain(String name) {
    return IGNORED.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }
}
