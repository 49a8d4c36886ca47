package dev.goose.internal.schedule;

/** Something that can go ahead once the slots that it waits for are written. */
abstract class SlotReader {
  /** How many are not yet; one more while it is still saying which. */
  int missing = 1;

  /** Goes ahead. It is called once, and never from within another reader's call. */
  abstract void ready();
}
