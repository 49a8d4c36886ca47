package dev.goose.benchmarks.tables;

import java.util.Map;

/**
 * The answer that every rival must give. Each z is a multiple of a quarter, so the sums are exact.
 */
public record Sums(Map<Integer, Double> byX, Map<Integer, Double> byY) {}
