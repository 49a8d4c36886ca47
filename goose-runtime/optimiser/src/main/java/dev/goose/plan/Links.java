package dev.goose.plan;

/**
 * Who depends on whom, among tasks or among jobs. No neighbour is listed twice.
 *
 * @hidden
 */
public record Links(Adjacency parents, Adjacency children) {
  Links(Adjacency parents) {
    this(parents, parents.inverse(parents.rows()));
  }
}
