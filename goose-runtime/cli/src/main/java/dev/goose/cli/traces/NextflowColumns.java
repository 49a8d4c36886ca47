package dev.goose.cli.traces;

import dev.goose.internal.graph.format.Nextflow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells which of a row's fields belong to which column, by what each column of a trace looks like.
 * Nextflow quotes nothing, so a separator in a tag, a script or a decimal gives a row extra fields.
 */
final class NextflowColumns {
  private static final int MOST_EXTRA_FIELDS = 5_000;

  /** What a column's values look like, and the columns of which that is known. */
  private enum Shape {
    /** Any text, separators and all. Nothing reads it. */
    FREE(".*", "tag script env module queue container workdir scratch cpu_model"),
    /** A process, and perhaps a tag in brackets that is as free. */
    NAME("[^\\s(),]+(\\h\\(.*\\))?", "name"),
    PROCESS("[^\\s(),]+", "process"),
    STATUS("(?i)COMPLETED|CACHED|FAILED|ABORTED|NEW|SUBMITTED|RUNNING", "status"),
    HASH("\\p{XDigit}{2}/\\p{XDigit}+", "hash"),
    COUNT("\\d+", "task_id exit attempt cpus syscr syscw vol_ctxt inv_ctxt"),
    TIME("\\d{10,}|\\d{4}\\D[\\d :./TZ+-]+", "submit start complete"),
    AMOUNT(
        "\\d[\\d.,]*+\\h?[a-zA-Z%]*+(\\h\\d[\\d.,]*+[a-z]++)*+",
        "duration realtime time %cpu %mem memory disk rss vmem peak_rss peak_vmem rchar wchar"
            + " read_bytes write_bytes input_size"),
    OTHER(".*", "");

    private final Pattern pattern;
    private final String columns;

    Shape(String pattern, String columns) {
      this.pattern = Pattern.compile("-|" + pattern, Pattern.DOTALL);
      this.columns = columns;
    }

    static Shape of(String column) {
      for (Shape shape : values()) {
        if (List.of(shape.columns.split(" ", -1)).contains(column)) {
          return shape;
        }
      }
      return OTHER;
    }

    /** Returns whether a line of a script is unlikely to look like this. */
    boolean isDistinctive() {
      return this != FREE && this != NAME && this != PROCESS && this != OTHER;
    }

    boolean matches(String field) {
      return pattern.matcher(field.strip()).matches();
    }
  }

  private static final Pattern TAG_START = Pattern.compile("\\s*[^\\s(),]+\\h\\(");
  private static final Pattern DECIMALS = Pattern.compile("\\d\\d?\\h?[a-zA-Z%]+|\\d");

  private final List<String> columns;
  private final List<Shape> shapes;
  private final char separator;

  NextflowColumns(List<String> columns, char separator) {
    this.columns = columns;
    this.separator = separator;
    shapes = columns.stream().map(Shape::of).toList();
  }

  /** Returns whether some column has a shape that tells a row from other text. */
  boolean areDistinctive() {
    return shapes.stream().anyMatch(Shape::isDistinctive);
  }

  /** Returns whether any field looks as only its own column would, so that a damaged row does. */
  boolean resemble(List<String> fields) {
    return IntStream.range(0, Math.min(fields.size(), shapes.size()))
        .anyMatch(i -> shapes.get(i).isDistinctive() && shapes.get(i).matches(fields.get(i)));
  }

  /** Returns whether some fields can be given to the columns in any way. */
  boolean accept(List<String> fields) {
    return !new Alignment(fields).readings().isEmpty();
  }

  /**
   * Returns a cell for each column, without the free text, if there is a way to give the fields to
   * the columns. It throws if two ways give different figures.
   */
  Optional<List<String>> cellsOf(List<String> fields) {
    List<List<String>> readings = new Alignment(fields).readings();
    for (int i = 0; readings.size() > 1 && i < columns.size(); i++) {
      if (!readings.get(0).get(i).equals(readings.get(1).get(i))) {
        throw new IllegalArgumentException(
            "Nextflow does not quote a '%s' in a value, so %s could be '%s' or '%s'; set trace.sep to a character that no value has"
                .formatted(
                    separator, columns.get(i), readings.get(0).get(i), readings.get(1).get(i)));
      }
    }
    return readings.stream().findFirst();
  }

  /** The search for one row. */
  private final class Alignment {
    private final List<String> fields;
    private final Map<Long, List<List<String>>> known = new HashMap<>();

    Alignment(List<String> fields) {
      this.fields = fields;
    }

    List<List<String>> readings() {
      int extra = fields.size() - shapes.size();
      return extra < 0 || extra > MOST_EXTRA_FIELDS ? List.of() : readings(0, 0);
    }

    /** Returns up to two different readings of the columns and fields from some point on. */
    private List<List<String>> readings(int column, int field) {
      if (column == shapes.size()) {
        return field == fields.size() ? List.of(List.of()) : List.of();
      }
      long point = (long) column << Integer.SIZE | field;
      List<List<String>> found = known.get(point);
      if (found != null) {
        return found;
      }
      found = new ArrayList<>();
      Shape shape = shapes.get(column);
      int last = fields.size() - (shapes.size() - column);
      if (shape != Shape.FREE && shape != Shape.NAME) {
        last = Math.min(last, shape == Shape.AMOUNT && separator == ',' ? field + 1 : field);
      }
      for (int end = field; end <= last; end++) {
        Optional<String> cell = cell(shape, field, end);
        if (cell.isPresent()) {
          for (List<String> rest : readings(column + 1, end + 1)) {
            List<String> reading = new ArrayList<>(List.of(cell.get()));
            reading.addAll(rest);
            if (found.size() < 2 && !found.contains(reading)) {
              found.add(reading);
            }
          }
        }
      }
      known.put(point, found);
      return found;
    }

    /** Returns what is read of the fields from one to another, if they can be a column's value. */
    private Optional<String> cell(Shape shape, int first, int last) {
      String start = fields.get(first);
      String end = fields.get(last).strip();
      if (shape == Shape.FREE || shape == Shape.OTHER) {
        return Optional.of("");
      } else if (first == last) {
        return Optional.of(shape == Shape.NAME ? Nextflow.processOf(start) : start)
            .filter(unused -> shape.matches(start));
      } else if (shape == Shape.NAME) {
        return Optional.of(Nextflow.processOf(start))
            .filter(unused -> end.endsWith(")") && TAG_START.matcher(start).lookingAt());
      }
      return Optional.of(start + "," + end)
          .filter(decimal -> DECIMALS.matcher(end).matches() && shape.matches(decimal));
    }
  }
}
