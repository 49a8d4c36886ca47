package dev.goose.internal.csv;

import java.util.BitSet;
import java.util.List;

/**
 * One row of a delimited file.
 *
 * @param line the line on which it starts, from 1
 * @param quoted the positions of the cells that were in quotes
 */
public record CsvRow(long line, List<String> cells, BitSet quoted) {
  /** The characters of which a blank cell consists. */
  public static final String SPACES = " \t\r\n\u00A0";

  /** Returns whether a cell has nothing but spaces. */
  public static boolean isBlank(String cell) {
    for (int i = 0; i < cell.length(); i++) {
      if (SPACES.indexOf(cell.charAt(i)) < 0) {
        return false;
      }
    }
    return true;
  }

  /** Returns the number of cells, up to the last that is not blank. */
  public int filledWidth() {
    int width = cells.size();
    while (width > 0 && isBlank(cells.get(width - 1))) {
      width--;
    }
    return width;
  }

  /** Returns whether every cell is blank. */
  public boolean isBlank() {
    return filledWidth() == 0;
  }

  /** Returns whether some cell is {@code ""}, by which a writer shows that a blank row is meant. */
  public boolean hasEmptyQuotes() {
    return quoted.stream().anyMatch(position -> cells.get(position).isEmpty());
  }

  /** Returns whether this has a cell for each of a header's names, and only blanks beyond it. */
  public boolean fits(CsvRow header) {
    return cells.size() == header.cells.size()
        || (cells.size() >= header.filledWidth() && filledWidth() <= header.cells.size());
  }
}
