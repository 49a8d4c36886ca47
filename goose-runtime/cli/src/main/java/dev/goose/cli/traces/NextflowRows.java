package dev.goose.cli.traces;

import dev.goose.internal.csv.CsvRow;
import dev.goose.internal.csv.CsvRows.Quotes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Finds the rows of a trace as Nextflow writes it. It quotes nothing, so a script or an environment
 * runs over several lines, and any quotes in it are its own.
 */
final class NextflowRows {
  private static final List<String> MULTI_LINE = List.of("script", "env");

  private final TraceTable table;
  private final Consumer<TraceRow> reader;
  private final NextflowColumns columns;

  /** The position of the first column that may have several lines, or -1. */
  private final int multiLine;

  /** The columns that are on a row's first line. */
  private final NextflowColumns firstLine;

  private List<String> fields = new ArrayList<>();
  private long line;

  private NextflowRows(TraceTable table, Consumer<TraceRow> reader) {
    this.table = table;
    this.reader = reader;
    List<String> names = table.columns();
    columns = new NextflowColumns(names, table.separator());
    multiLine =
        IntStream.range(0, names.size())
            .filter(i -> MULTI_LINE.contains(names.get(i)))
            .findFirst()
            .orElse(-1);
    firstLine = new NextflowColumns(names.subList(0, multiLine + 1), table.separator());
  }

  static void forEach(TraceTable table, Consumer<TraceRow> reader) throws IOException {
    NextflowRows rows = new NextflowRows(table, reader);
    // A trace that a spreadsheet or a data frame has saved again has quotes where they belong.
    if (rows.multiLine < 0 || table.isRectangular()) {
      table.split(Quotes.STRICT, rows::read);
    } else {
      table.split(Quotes.NONE, rows::addLine);
      rows.endRow();
    }
  }

  private void addLine(CsvRow next) {
    List<String> cells = next.cells();
    if (fields.isEmpty() || startsRow(cells)) {
      endRow();
      line = next.line();
      fields = new ArrayList<>(cells);
    } else {
      int last = fields.size() - 1;
      fields.set(last, fields.get(last) + "\n" + cells.get(0));
      fields.addAll(cells.subList(1, cells.size()));
    }
  }

  private boolean startsRow(List<String> cells) {
    if (!firstLine.areDistinctive()) {
      return columns.accept(fields);
    }
    // After a whole row, a damaged one must be refused, and not pass for more of the script.
    return cells.size() > multiLine
        && (firstLine.accept(cells) || (firstLine.resemble(cells) && columns.accept(fields)));
  }

  private void endRow() {
    if (!fields.isEmpty()) {
      read(new CsvRow(line, fields, new BitSet()));
    }
  }

  private void read(CsvRow row) {
    table.read(row, columns::cellsOf, reader);
  }
}
