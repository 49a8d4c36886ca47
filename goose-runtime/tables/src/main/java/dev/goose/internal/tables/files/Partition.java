package dev.goose.internal.tables.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Header;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import dev.goose.tables.TableException;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Hive partition: a folder such as {@code year=2024}, whose name gives a column's value for every
 * row under it.
 */
public record Partition(Path folder, String column, String text) {
  /** The column by which DuckDB says which of a scan's files a row is from. */
  static final String FILE_INDEX = "file_index";

  public static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})++");

  /** Returns whether a folder's name is that of a partition. */
  static boolean isNamed(String folder) {
    return folder.indexOf('=') > 0;
  }

  /** Takes a folder that {@link #isNamed} as a partition. */
  static Partition named(Path folder) {
    String[] parts = String.valueOf(folder.getFileName()).split("=", 2);
    return new Partition(folder, unescaped(parts[0]), unescaped(parts[1]));
  }

  /** Returns the nearest folder above a file that gives a column. */
  static Optional<Partition> of(Path file, String column) {
    for (Path folder = file.normalize().getParent(); folder != null; folder = folder.getParent()) {
      if (isNamed(String.valueOf(folder.getFileName()))) {
        Partition partition = named(folder);
        if (Header.plain(partition.column).equals(Header.plain(column))) {
          return Optional.of(partition);
        }
      }
    }
    return Optional.empty();
  }

  /** Returns a test of whether the folders above a file give a column. */
  static Predicate<String> columnsOf(Path file) {
    return column -> of(file, column).isPresent();
  }

  /** Returns SQL for a column that the folders of a scan's files give. */
  static String column(List<Path> files, Schema schema, Term.Field field, Sql sql) {
    @Nullable String[] values = new String[files.size()];
    for (int i = 0; i < values.length; i++) {
      Partition partition = of(files.get(i), schema.nameInFiles(field)).orElseThrow();
      Object value = partition.value(field.type());
      if (value == null && !field.nullable()) {
        throw new TableException(partition.folder + ": " + schema.refusalOfNull(field));
      }
      values[i] = value == null ? null : field.type().format(value);
    }
    return "CAST(%s AS %s[])[%s::BIGINT + 1]"
        .formatted(sql.bind(values), field.type().sql, FILE_INDEX);
  }

  /** Returns the value, or throws if it is not of a type. */
  @Nullable Object value(ColumnType type) {
    if (text.equals(NULL) || (type != ColumnType.TEXT && text.isEmpty())) {
      return null;
    }
    try {
      return parse(type);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new TableException("%s: '%s' is not %s.".formatted(folder, text, type.described()), e);
    }
  }

  private Object parse(ColumnType type) {
    return switch (type.kind) {
      case BOOLEAN ->
          switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(text);
          };
      case BYTE -> new BigDecimal(text).byteValueExact();
      case SHORT -> new BigDecimal(text).shortValueExact();
      case INT -> new BigDecimal(text).intValueExact();
      case LONG -> new BigDecimal(text).longValueExact();
      case FLOAT -> (float) real();
      case DOUBLE -> real();
      case DECIMAL -> new BigDecimal(type.format(new BigDecimal(text)));
      case TEXT -> text;
      case DATE -> LocalDate.parse(text.replaceFirst(" 00:00:00(\\.0+)?$", ""));
      case TIMESTAMP ->
          LocalDateTime.parse(text.contains(":") ? text.replace(' ', 'T') : text + "T00:00");
      case INSTANT -> OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
      case MONTH -> YearMonth.parse(text.replaceFirst("(-\\d\\d)-01$", "$1"));
      case TIME -> LocalTime.parse(text);
      case ENUM -> type.constant(text).orElseThrow(IllegalArgumentException::new);
    };
  }

  private double real() {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> new BigDecimal(text).doubleValue();
    };
  }

  /** Unlike in a form, a plus is a plus, and so is a per cent sign that starts no escape. */
  private static String unescaped(String text) {
    return !text.contains("%")
        ? text
        : ESCAPES
            .matcher(text)
            .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }
}
