package dev.goose.spi;

/**
 * What an executor knows of why a worker has gone.
 *
 * @param detail a sentence for the user, such as one with an exit code or the heap's size; or empty
 */
public record Departure(Cause cause, String detail) {
  /** That of a worker of which nothing is known. */
  public static final Departure UNKNOWN = new Departure(Cause.CRASHED, "");

  /** The causes that a run tells apart. */
  public enum Cause {
    /** It was stopped or killed from outside, which is no fault of its calls. */
    STOPPED,

    /** Its heap was full. */
    OUT_OF_MEMORY,

    /** It ended in any other way, or in one that is not known. */
    CRASHED
  }
}
