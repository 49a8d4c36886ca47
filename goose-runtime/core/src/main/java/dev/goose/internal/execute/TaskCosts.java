package dev.goose.internal.execute;

/** What a call of each task has typically cost before, by the task's index; NaN where unknown. */
@SuppressWarnings("ArrayRecordComponent") // Sent, never compared.
public record TaskCosts(double[] seconds, double[] memoryBytes) {}
