package dev.goose.spark;

import java.io.Serializable;

/** What a driver, its workers and its Spark tasks ask of each other, and the type of the reply. */
@SuppressWarnings("ArrayRecordComponent") // Sent, never compared.
sealed interface Message<R> extends Serializable {
  /** One of the engine's own requests. The reply is the engine's too. */
  record Request(byte[] bytes) implements Message<byte[]> {}

  /** Asks whether a node is there. */
  record Ping() implements Message<Boolean> {}

  /**
   * Tells a worker that Spark has given a job a slot. The reply comes within a second, and says
   * whether the job has ended.
   */
  record Await(long job) implements Message<Boolean> {}

  /** Asks the driver for a job, whose bytes it gives once. After that it gives none. */
  record Claim(long job) implements Message<byte[]> {}

  /** Gives the driver a worker's reply to a job. */
  record Result(long job, byte[] reply) implements Message<Boolean> {}

  /** Tells a worker that its driver has closed. */
  record Stop() implements Message<Boolean> {}
}
