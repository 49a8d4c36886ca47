package dev.goose.internal.codec;

import dev.goose.annotations.DataFile;
import java.util.List;

/**
 * A value as bytes, which refer by position to the files that must go with them.
 *
 * @param files the value's own data files, and one for each deferred value that was saved
 */
public record Encoded(Payload bytes, List<DataFile> files) {}
