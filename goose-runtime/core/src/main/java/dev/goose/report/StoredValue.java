package dev.goose.report;

import java.util.List;

/**
 * The life of one value of a kilobyte or more. Times are seconds since the run began.
 *
 * @param name the task or output that it is a value of
 * @param keys those of the call that made it, as text; none if it came from another worker
 * @param bytes an estimate of the heap that it takes
 * @param freed when its last reader was done, or the end of the run
 */
public record StoredValue(
    String name, List<String> keys, String worker, long bytes, double created, double freed) {}
