package dev.goose;

import dev.goose.plan.WorkerSpec;
import dev.goose.spi.NodeLostException;
import dev.goose.spi.RemoteExecutor;
import dev.goose.spi.WorkerService;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** Workers of one core each in this JVM, whose messages are method calls. */
final class InProcessCluster implements AutoCloseable {
  private static final String DRIVER = "driver";

  private final Map<String, UnaryOperator<byte[]>> responders = new ConcurrentHashMap<>();
  private final List<String> workers = new CopyOnWriteArrayList<>();
  private final List<WorkerService> services = new CopyOnWriteArrayList<>();
  private final AtomicLong bytesToDriver = new AtomicLong();
  private final AtomicLong bytesFromDriver = new AtomicLong();
  private final WorkerService.Options options;

  InProcessCluster(Path scratch, int count) {
    this(scratch, count, true);
  }

  InProcessCluster(Path scratch, int count, boolean sharesDisk) {
    options =
        new WorkerService.Options(WorkerSpec.universal(1), scratch, Long.MAX_VALUE, sharesDisk);
    start(count);
  }

  /** Cuts off every worker, and starts as many new ones. */
  void replaceWorkers() {
    List<String> lost = List.copyOf(workers);
    start(lost.size());
    workers.removeAll(lost);
    lost.forEach(responders::remove);
  }

  RemoteExecutor driver() {
    return new Node(DRIVER);
  }

  /** Returns the size of all the replies that drivers have had. */
  long bytesToDriver() {
    return bytesToDriver.get();
  }

  /** Returns the size of all the requests that drivers have sent. */
  long bytesFromDriver() {
    return bytesFromDriver.get();
  }

  @Override
  public void close() {
    services.forEach(WorkerService::close);
  }

  private void start(int count) {
    for (int i = 0; i < count; i++) {
      String address = "worker" + services.size();
      services.add(WorkerService.start(new Node(address), options));
      workers.add(address);
    }
  }

  private final class Node implements RemoteExecutor {
    private final String address;

    Node(String address) {
      this.address = address;
    }

    @Override
    public String address() {
      return address;
    }

    @Override
    public void serve(UnaryOperator<byte[]> responder) {
      responders.put(address, responder);
    }

    @Override
    public CompletableFuture<byte[]> send(String to, byte[] request) {
      UnaryOperator<byte[]> responder = responders.get(to);
      if (responder == null) {
        return CompletableFuture.failedFuture(new NodeLostException(to));
      }
      byte[] reply = responder.apply(request);
      bytesToDriver.addAndGet(address.equals(DRIVER) ? reply.length : 0);
      bytesFromDriver.addAndGet(address.equals(DRIVER) ? request.length : 0);
      return CompletableFuture.completedFuture(reply);
    }

    @Override
    public List<String> workers() {
      return List.copyOf(workers);
    }

    @Override
    public void close() {}
  }
}
