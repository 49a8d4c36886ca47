package dev.goose.report;

import java.util.List;

/**
 * The life of one file. Times are seconds since the run began.
 *
 * @param keys those of the call that made it, as text
 * @param bytes its size when that call ended, which is counted from its creation
 * @param freed when it was deleted, or the end of the run if it never was
 * @param delivered whether it was part of a requested output, and so became the caller's
 */
public record StoredFile(
    String name,
    String task,
    List<String> keys,
    String worker,
    long bytes,
    double created,
    double freed,
    boolean delivered) {}
