package dev.goose.ignite;

import dev.goose.graph.Needs;

/**
 * What one more worker should have.
 *
 * @param least what it must be able to hold
 * @param cores how many could be used, which may be more than one worker has
 * @param memoryPerCore the heap that the calls are expected to take
 */
record Shortage(Needs least, int cores, long memoryPerCore) {}
