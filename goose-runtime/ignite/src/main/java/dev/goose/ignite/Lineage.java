package dev.goose.ignite;

import dev.goose.schedule.Slice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A slice that ran, with the handles that it read and wrote. It keeps none of their values alive.
 */
final class Lineage {
  final Slice slice;
  final List<Object> inputs;

  /** By register. It is filled before any of them is handed on. */
  final Map<Integer, Object> outputs = new HashMap<>();

  /** How many have read, or are reading, any of the outputs. */
  final AtomicInteger uses = new AtomicInteger();

  Lineage(Slice slice, List<Object> inputs) {
    this.slice = slice;
    this.inputs = inputs;
  }
}
