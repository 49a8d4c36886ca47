package dev.goose.annotations;

/** Makes files for a task to pass on. Declare a parameter of this type, under any name. */
public interface Scratch {
  /**
   * Creates an empty file that GOOSE owns.
   *
   * @param name a plain file name such as {@code "prices.parquet"}, which need not be unique
   */
  DataFile create(String name);
}
