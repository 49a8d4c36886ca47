package dev.goose.flow;

import dev.goose.annotations.Scratch;
import dev.goose.annotations.TaskContext;

/** What one call of a {@link Body} is given. */
public interface Arguments {
  /** Returns the argument at a position, counted in the order in which the task declared them. */
  @SuppressWarnings("TypeParameterUnusedInFormals") // The declaration fixes the type.
  <T> T get(int position);

  /** Returns how many arguments there are. */
  int size();

  /** Returns which call this is. */
  TaskContext context();

  /** Returns where to make files. The task must declare {@link TaskBuilder#writesFiles()}. */
  Scratch scratch();
}
