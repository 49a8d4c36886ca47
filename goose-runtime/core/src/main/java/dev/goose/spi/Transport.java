package dev.goose.spi;

import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * Carries requests between nodes, which are a driver and its workers. Each node must be able to
 * reach every other, since values go straight from the worker that has them to the one that needs
 * them.
 *
 * <p>Requests and replies are bytes that only GOOSE reads. Values, files and jars are cut into
 * pieces of about 1 MB, but a job with many keys can be larger. <b>Whoever can send a request to a
 * node can run code there</b>, so a transport must admit nobody else.
 *
 * <p>Every method may be called from any thread, and from several at once.
 */
public interface Transport {
  /**
   * Returns the text by which other nodes reach this one. It must not block. A driver that gets a
   * new address counts as a new driver, to which all workers are new. A new worker must never take
   * the address of an earlier one.
   */
  String address();

  /**
   * Sets what answers the requests that come to this node. GOOSE calls it before it sends any.
   *
   * <p>The responder blocks, sends requests of its own, and throws nothing. Call it on a thread for
   * each request, so that none waits for another. On a worker it runs tasks on that thread, and may
   * interrupt them, but it leaves no interrupt behind.
   */
  void serve(UnaryOperator<byte[]> responder);

  /**
   * Delivers a request at most once. Requests may overtake each other. This may block: GOOSE calls
   * it on its own threads and the responder's, and does not interrupt it. The future may complete
   * on one of the transport's own threads, so what depends on it must not block.
   *
   * @return the other node's reply. Fail it with {@link NodeLostException} if that node has gone
   *     for good, even while the request was out, and the run goes on without that node. Any other
   *     failure ends the run.
   */
  CompletableFuture<byte[]> send(String address, byte[] request);

  /**
   * Delivers at most once a request whose reply nobody reads, and whose loss does no harm. Workers
   * pass each other small values this way, so a transport gains by not sending the reply. The
   * responder answers these without waiting for any other request, and so needs no new thread.
   */
  default void post(String address, byte[] request) {
    var unused = send(address, request);
  }
}
