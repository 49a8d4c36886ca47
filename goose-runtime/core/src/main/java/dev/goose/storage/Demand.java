package dev.goose.storage;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is still to be asked of one value, in this pass and for the outputs that are expected.
 *
 * @param name what users call the value
 * @param task what history calls the task that makes it
 * @param readers how many tasks will take it, where one that is mapped counts as two
 * @param view the names of the parts that those can see between them, or null for all
 * @param requested whether the caller gets it, and so it must outlive the run
 */
public record Demand(
    String name, String task, int readers, @Nullable Set<String> view, boolean requested) {}
