package dev.goose.spark;

import java.io.Serializable;

/** What a driver, its workers and its Spark tasks ask of each other. */
@SuppressWarnings("ArrayRecordComponent") // Sent, never compared.
sealed interface Message extends Serializable {
  /** One of the engine's own requests. The reply is the engine's too. */
  record Request(byte[] bytes) implements Message {}

  /**
   * Tells a worker that Spark has given a job a slot. The reply comes within a second, and says
   * whether the job has ended.
   */
  record Await(long job) implements Message {}

  /** Asks the driver for a job. The reply is its bytes the first time, and false after that. */
  record Claim(long job) implements Message {}

  /** Gives the driver a worker's reply to a job. */
  record Result(long job, byte[] reply) implements Message {}

  /** Asks whether a worker is still there. */
  record Ping() implements Message {}

  /** Tells a worker that its driver has closed. */
  record Stop() implements Message {}
}
