package dev.goose.internal.plan;

/** The dependencies among tasks or among jobs. No neighbour is listed twice. */
public record Links(Adjacency parents, Adjacency children) {
  public Links(Adjacency parents) {
    this(parents, parents.inverse(parents.rows()));
  }
}
