package dev.goose.internal.tables.kernels;

/** An aggregate that can be put together from those of a frame's two parts. */
public enum AggregateKind {
  COUNT,
  WHOLE_SUM,
  SUM,
  MEAN,
  VARIANCE,
  DEVIATION,
  MIN,
  MAX,
  FIRST,
  LAST
}
