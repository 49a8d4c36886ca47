package dev.goose.internal.tables.expression;

import dev.goose.tables.TableException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The names of a file's columns, matched to a record's whatever their case and spacing. */
public record Header(List<String> names) {
  /** The characters that do not tell names apart, as a pattern that DuckDB can use too. */
  public static final String IGNORED = "[\\s\\p{Z}_-]";

  private static final Pattern IGNORED_PATTERN = Pattern.compile(IGNORED);
  private static final Pattern NUMBER = Pattern.compile("[\\d.,/:-]+");
  private static final int MOST_SHOWN = 30;

  /** Returns the form in which names are compared. */
  public static String plain(String name) {
    // This runs for every name of every file, and few have anything to take out.
    boolean simple = true;
    for (int i = 0; simple && i < name.length(); i++) {
      simple = Character.isLetterOrDigit(name.charAt(i));
    }
    return (simple ? name : IGNORED_PATTERN.matcher(name).replaceAll("")).toLowerCase(Locale.ROOT);
  }

  /** Returns those of a record's columns that are not here. */
  public List<Term.Field> missing(Schema schema) {
    List<String> present = plainNames();
    return schema.fields().stream()
        .filter(field -> !present.contains(plain(schema.nameInFiles(field))))
        .toList();
  }

  /**
   * Returns where each of a record's columns is, leaving out those that only the file's folders
   * give. If one is in neither, it throws, starting with the place given.
   */
  public Map<Term.Field, Integer> positions(
      Schema schema, Predicate<String> inFolders, String place) {
    Map<Term.Field, Integer> positions = find(schema, schema::nameInFiles, place);
    for (Term.Field field : schema.fields()) {
      String name = schema.nameInFiles(field);
      if (!positions.containsKey(field) && !inFolders.test(name)) {
        throw new TableException(
            lacks(schema, name, place)
                + (names.stream().anyMatch(NUMBER.asMatchPredicate())
                    ? ". If that is a row of data, use CsvFormat.withoutHeader."
                    : ". If it is one of them, name it with @ColumnName."));
      }
    }
    return positions;
  }

  /** Returns where each component is in a query's result, or throws as for a file. */
  public Map<String, Integer> positions(Schema schema, String place) {
    Map<String, Integer> positions = new LinkedHashMap<>();
    find(schema, Term.Field::name, place).forEach((field, at) -> positions.put(field.name(), at));
    for (String name : schema.names()) {
      if (!positions.containsKey(name)) {
        throw new TableException(lacks(schema, name, place));
      }
    }
    return positions;
  }

  private Map<Term.Field, Integer> find(
      Schema schema, Function<Term.Field, String> naming, String place) {
    Map<Term.Field, Integer> positions = new LinkedHashMap<>();
    List<String> plainNames = plainNames();
    for (Term.Field field : schema.fields()) {
      String name = naming.apply(field);
      boolean exact = names.contains(name);
      List<String> among = exact ? names : plainNames;
      String sought = exact ? name : plain(name);
      int first = among.indexOf(sought);
      int last = among.lastIndexOf(sought);
      if (first != last) {
        throw new TableException(
            "%s: columns %d and %d could both be '%s'. Rename one."
                .formatted(place, first + 1, last + 1, name));
      } else if (positions.containsValue(first)) {
        throw new TableException(
            "%s: column %d, '%s', could be either of two components of %s. Leave one out."
                .formatted(place, first + 1, names.get(first), schema));
      } else if (first >= 0) {
        positions.put(field, first);
      }
    }
    return positions;
  }

  private String lacks(Schema schema, String name, String place) {
    return "%s: there is no column '%s', which %s needs. The columns are %s%s"
        .formatted(
            place,
            name,
            schema,
            names.stream().limit(MOST_SHOWN).toList(),
            names.size() > MOST_SHOWN ? " and more" : "");
  }

  private List<String> plainNames() {
    return names.stream().map(Header::plain).toList();
  }
}
