package dev.goose.spi;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** A driver or a worker whose messages are method calls. */
class InJvmNode implements RemoteExecutor {
  private final String address;
  private final Map<String, UnaryOperator<byte[]>> responders;
  private final List<String> listed;

  /** Takes what answers at each address and the list of workers, which the test may change. */
  InJvmNode(String address, Map<String, UnaryOperator<byte[]>> responders, List<String> listed) {
    this.address = address;
    this.responders = responders;
    this.listed = listed;
  }

  @Override
  public List<String> workers() {
    return List.copyOf(listed);
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public CompletableFuture<byte[]> send(String to, byte[] request) {
    UnaryOperator<byte[]> responder = responders.get(to);
    return responder == null
        ? CompletableFuture.failedFuture(new NodeLostException(to))
        : CompletableFuture.completedFuture(responder.apply(request));
  }

  @Override
  public void serve(UnaryOperator<byte[]> responder) {
    responders.put(address, responder);
  }

  @Override
  public void close() {}
}
