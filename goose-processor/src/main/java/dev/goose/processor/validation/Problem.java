package dev.goose.processor.validation;

import dev.goose.processor.model.Site;

/** A fault, at its place in the source. */
public record Problem(Site site, Fault fault, String message) {
  /** Fills in the fault's message. */
  public static Problem at(Site site, Fault fault, Object... arguments) {
    return new Problem(site, fault, fault.message(arguments));
  }
}
