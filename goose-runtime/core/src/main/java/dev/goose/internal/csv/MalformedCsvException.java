package dev.goose.internal.csv;

import java.io.IOException;

/** A row cannot be split into cells. The message gives the cause, without the place. */
public final class MalformedCsvException extends IOException {
  private static final long serialVersionUID = 1;

  private final long line;

  MalformedCsvException(long line, String message, Throwable cause) {
    super(message, cause);
    this.line = line;
  }

  /** Returns the line on which the row starts. */
  public long line() {
    return line;
  }
}
