package dev.goose.internal.graph.format;

import java.util.regex.Pattern;

/** Nextflow's names, which are the same in its traces and in WfFormat. */
public final class Nextflow {
  private static final Pattern TAG = Pattern.compile("(?s)\\h\\(.*");

  private Nextflow() {}

  /** Returns the process of a task, whose name may add a tag in brackets. */
  public static String processOf(String task) {
    return TAG.matcher(task).replaceFirst("");
  }
}
