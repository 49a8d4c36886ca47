package dev.goose.tables;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.tables.expression.Term;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays rows out as text under their columns' names, with numbers to the right. */
final class TextTable {
  private static final int WIDEST = 40;

  private final List<Term.Field> fields;
  private final List<List<String>> lines = new ArrayList<>();

  TextTable(List<Term.Field> fields) {
    this.fields = fields;
    lines.add(fields.stream().map(Term.Field::name).toList());
  }

  void add(@Nullable Object[] values) {
    lines.add(Arrays.stream(values).map(TextTable::cell).toList());
  }

  /** Returns the header and the first rows, and a mark if there are more. */
  String first(int rows) {
    List<List<String>> shown = lines.subList(0, (int) Math.min(lines.size(), rows + 1L));
    StringJoiner format = new StringJoiner("  ");
    for (int i = 0; i < fields.size(); i++) {
      int column = i;
      int width = shown.stream().mapToInt(line -> line.get(column).length()).reduce(1, Math::max);
      format.add((fields.get(i).type().isNumber() ? "%" : "%-") + width + "s");
    }
    Stream<String> text =
        shown.stream().map(line -> format.toString().formatted(line.toArray()).stripTrailing());
    return Stream.concat(text, shown.size() < lines.size() ? Stream.of("...") : Stream.empty())
        .collect(joining(System.lineSeparator()));
  }

  private static String cell(@Nullable Object value) {
    String text =
        (value instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(value))
            .replaceAll("\\p{Cc}", " ");
    return text.length() > WIDEST ? text.substring(0, WIDEST - 3) + "..." : text;
  }
}
